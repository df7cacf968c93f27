//! Each remedy, under the real controllers. docs/proof.md names the variables that give their paths.

mod agreement;
mod argo;
mod batch;
mod healthy;
mod kubelet;
mod kueue;
mod mpi;
mod scheduler;
mod soak;
mod trainer;

use std::process::Command;

use serde_json::Value;

use crate::support::{Cluster, Process, Run};

/// A real controller that a test can stop and start. Its log is printed if the test fails.
struct Controller {
    command: Command,
    log: std::path::PathBuf,
    process: Option<Process>,
}

impl Controller {
    /// The program whose path is in `variable`.
    fn program(variable: &str) -> std::path::PathBuf {
        let path = std::env::var_os(variable).filter(|path| !path.is_empty());
        std::path::absolute(path.unwrap_or_else(|| panic!("{variable} is not set; see docs/proof.md"))).unwrap()
    }

    /// It inherits no variable, so it finds no cloud credentials, no telemetry endpoint and no other cluster.
    fn new(program: &std::path::Path, cluster: &Cluster) -> Self {
        let mut command = Command::new(program);
        command.env_clear().current_dir(cluster.dir());
        command.env("HOME", cluster.dir()).env("TMPDIR", cluster.dir()).env("KUBECONFIG", &cluster.kubeconfig);
        command.env("AWS_EC2_METADATA_DISABLED", "true");
        let log = cluster.dir().join(program.file_name().unwrap()).with_added_extension("log");
        Self { command, log, process: None }
    }

    /// A running kube-controller-manager with only its Job controller, which acts on every namespace.
    fn for_jobs(program: &std::path::Path, cluster: &Cluster) -> Self {
        let mut manager = Self::new(program, cluster);
        manager.command.args(["--controllers=job", "--leader-elect=false", "--secure-port=0", "--kubeconfig"]);
        manager.command.arg(&cluster.kubeconfig);
        manager.start();
        manager
    }

    fn start(&mut self) {
        self.process = Some(Process::start(&mut self.command, &self.log));
    }

    fn stop(&mut self) {
        self.process = None;
    }
}

impl Drop for Controller {
    fn drop(&mut self) {
        if let Some(process) = self.process.as_ref().filter(|_| std::thread::panicking()) {
            eprintln!("--- {}\n{}", self.log.display(), process.log_tail());
        }
    }
}

/// Runs the binary on a cluster whose faults are only seconds old.
fn jobdoctor(cluster: &Cluster, args: &[&str]) -> Run {
    cluster.run(&[args, &["--grace", "0s", "-o", "json"]].concat())
}

/// Asserts that `repair` or `reap` with `args` applies a remedy of `rule`, and that a second run has nothing to do.
#[track_caller]
fn apply(cluster: &Cluster, rule: &str, args: &[&str]) -> Run {
    let run = jobdoctor(cluster, &[args, &["--yes"]].concat()).exits(0);
    let is_applied = |action: &Value| action["rule"] == rule && action["outcome"] == "applied";
    assert!(run.json()["actions"].as_array().unwrap().iter().any(is_applied), "{run}");
    assert_nothing_to_do(cluster, args);
    run
}

#[track_caller]
fn assert_nothing_to_do(cluster: &Cluster, args: &[&str]) {
    let run = jobdoctor(cluster, &[args, &["--dry-run=client"]].concat());
    assert!(!run.actions().iter().any(|action| action.starts_with("planned")), "{run}");
}

fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}

/// The condition of this type, if it is true.
fn condition(object: &Value, kind: &str) -> Option<Value> {
    let conditions = object["status"]["conditions"].as_array()?;
    conditions.iter().find(|condition| condition["type"] == kind && condition["status"] == "True").cloned()
}
