//! Finding the cluster as kubectl does, and keeping its credentials out of every message.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::stage::{ALWAYS, args};
use crate::support::{Cluster, Reply, Response, Run, free_port};

/// A copy of the test's kubeconfig, after `edit`.
fn edited(cluster: &Cluster, name: &str, edit: impl FnOnce(&mut Value)) -> PathBuf {
    let mut config = serde_saphyr::from_str(&fs::read_to_string(&cluster.kubeconfig).unwrap()).unwrap();
    edit(&mut config);
    let path = cluster.dir().join(name);
    fs::write(&path, config.to_string()).unwrap();
    path
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn kubeconfig_is_a_list_in_which_a_missing_file_is_skipped_and_the_first_value_wins() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 1);
    let later = edited(&cluster, "later", |config| config["contexts"][0]["context"]["namespace"] = "default".into());
    let list =
        std::env::join_paths([cluster.dir().join("missing"), "/dev/null".into(), cluster.kubeconfig.clone(), later])
            .unwrap();
    Run::of(cluster.command().env("KUBECONFIG", list).args(args(&["inspect"]))).exits(1);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_slip_in_naming_the_cluster_never_falls_back_to_another() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 1);
    for (flags, cause) in
        [(["--kubeconfig", "typo"], "cannot read kubeconfig typo"), (["--context", "typo"], "no context `typo`")]
    {
        assert!(cluster.run(&[&flags[..], &["repair", "--yes"]].concat()).exits(2).stderr.contains(cause));
    }
    fs::create_dir(cluster.dir().join(".kube")).unwrap();
    fs::copy(&cluster.kubeconfig, cluster.dir().join(".kube/config")).unwrap();
    Run::of(cluster.command().env("KUBECONFIG", "typo").args(["repair", "--yes"])).exits(2);
    assert!(!cluster.is_completed("bert"));
    Run::of(cluster.command().env_remove("KUBECONFIG").arg("inspect")).exits(1);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn kubectls_flags_work_before_and_after_the_subcommand() {
    let cluster = Cluster::shared();
    let other = cluster.neighbour();
    other.evict("bert", 1);
    cluster.run(&["inspect"]).exits(0);
    cluster.run(&["-n", &other.namespace, "inspect", "--request-timeout", "20"]).exits(1);
    let as_nobody = cluster.run(&["--as", "nobody", "inspect", "mpijob"]).exits(2);
    assert!(as_nobody.stderr.contains("User \"nobody\" cannot list"), "{as_nobody}");
    cluster.run(&["inspect", "--as=nobody", "--as-group=a", "--as-group=system:masters"]).exits(0);
    cluster.run(&["inspect", "-A", "mpijob/bert"]).exits(2);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn an_unreachable_cluster_is_named_once() {
    let cluster = Cluster::shared();
    let server = format!("https://127.0.0.1:{}", free_port());
    let dead = edited(&cluster, "dead", |config| {
        config["clusters"][0]["cluster"]["server"] = server.replace("//", "//me:hunter2@").into()
    });
    let failed = cluster.run_with(&dead, &args(&["inspect"])).exits(2);
    assert!(
        failed.stderr.lines().count() == 1
            && failed.stderr.contains(&server)
            && !failed.to_string().contains("hunter2"),
        "{failed}"
    );
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn no_token_reaches_any_output() {
    let cluster = Cluster::shared();
    let broken = cluster.dir().join("broken");
    fs::write(&broken, "users:\n- name: a\n  user:\n    token: hunter2\n   oops: [\n").unwrap();
    let helper = |name, script| {
        let exec =
            json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", script]});
        edited(&cluster, name, |config| config["users"][0]["user"] = json!({"exec": exec}))
    };
    for kubeconfig in
        [broken, helper("fails", "echo hunter2; exit 3"), helper("garbles", "echo '{\"status\": [hunter2'")]
    {
        let failed = cluster.run_with(&kubeconfig, &["inspect"]).exits(2);
        assert!(failed.stderr.contains("kubeconfig") && !failed.to_string().contains("hunter2"), "{failed}");
    }
    let echo = cluster.failing(
        ALWAYS,
        |_| true,
        |request| {
            let header = request.header("authorization").unwrap();
            Reply::Answer(Response::failure(401, "Unauthorized", &format!("{header} or {}", &header[7..])))
        },
    );
    let failed = echo.run(&args(&["inspect"])).exits(2);
    let token = echo.requests()[0].header("authorization").unwrap()[7..].to_owned();
    assert!(failed.stderr.contains("401") && !failed.to_string().contains(&token), "{failed}");
}
