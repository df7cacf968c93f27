//! Variations of a test's kubeconfig, and the real kubectl's verdict on them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::stage::args;
use crate::support::{Cluster, Run, asset};

pub fn read(kubeconfig: &Path) -> Value {
    serde_json::from_slice(&fs::read(kubeconfig).unwrap()).unwrap()
}

pub fn server_of(kubeconfig: &Path) -> String {
    read(kubeconfig)["clusters"][0]["cluster"]["server"].as_str().unwrap().to_owned()
}

/// A copy of the test's kubeconfig, after `edit`.
pub fn edited(cluster: &Cluster, name: &str, edit: impl FnOnce(&mut Value)) -> PathBuf {
    let mut config = read(&cluster.kubeconfig);
    edit(&mut config);
    let path = cluster.dir().join(name);
    fs::write(&path, config.to_string()).unwrap();
    path
}

pub fn with_user(cluster: &Cluster, name: &str, user: Value) -> PathBuf {
    edited(cluster, name, |config| config["users"][0]["user"] = user)
}

pub fn certificate(name: &str) -> String {
    format!("{}/tests/e2e/live/certificates/{name}", env!("CARGO_MANIFEST_DIR"))
}

impl Cluster {
    pub fn with_a_stuck_job() -> Self {
        let cluster = Self::shared();
        cluster.evict("bert", 1);
        cluster
    }

    pub fn url(&self) -> String {
        server_of(&self.kubeconfig)
    }

    pub fn token(&self) -> String {
        read(&self.kubeconfig)["users"][0]["user"]["token"].as_str().unwrap().to_owned()
    }

    /// Has kubectl list the MPIJobs.
    pub fn kubectl(&self, kubeconfig: &Path, flags: &[&str], env: &[(&str, &str)]) -> Run {
        let mut kubectl = Command::new(asset("kubectl"));
        kubectl.env_clear().env("HOME", self.dir()).env("KUBECONFIG", kubeconfig).envs(env.iter().copied());
        Run::of(kubectl.args(["get", "mpijobs", "--no-headers"]).args(flags))
    }

    /// Asserts that the binary finds the stuck job.
    #[track_caller]
    pub fn connects(&self, kubeconfig: &Path, flags: &[&str], env: &[(&str, &str)]) -> Run {
        let mut command = self.command();
        command.env("KUBECONFIG", kubeconfig).envs(env.iter().copied()).args(args(&["inspect"])).args(flags);
        let run = Run::of(&mut command).exits(1);
        assert_eq!(run.rules(), ["mpi-evicted-unfinished"]);
        run
    }

    /// Asserts that kubectl finds it too.
    #[track_caller]
    pub fn both_connect(&self, kubeconfig: &Path, flags: &[&str], env: &[(&str, &str)]) -> Run {
        let theirs = self.kubectl(kubeconfig, flags, env).exits(0);
        assert!(theirs.stdout.starts_with("bert"), "{theirs}");
        self.connects(kubeconfig, flags, env)
    }
}
