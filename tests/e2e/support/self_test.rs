//! The safety tests count on these fixtures to refuse and to record, so that is checked here with kubectl.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::{Cluster, Proxy, Reply, Response, Run, asset};

fn kubectl(cluster: &Cluster, kubeconfig: &Path, args: &[&str]) -> Run {
    let mut kubectl = Command::new(asset("kubectl"));
    Run::of(kubectl.env_clear().env("HOME", cluster.dir()).env("KUBECONFIG", kubeconfig).args(args))
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_restricted_user_has_only_the_rights_given() {
    let cluster = Cluster::shared();
    cluster.create(json!({"kind": "MPIJob", "metadata": {"name": "bert"}, "status": {"note": "kept"}}));
    let user = cluster.kubeconfig_for(json!([{"apiGroups": ["kubeflow.org"], "resources": ["*"], "verbs": ["get"]}]));

    let read = kubectl(&cluster, &user, &["get", "mpijob/bert", "-o", "json"]).exits(0);
    assert_eq!(read.json()["status"]["note"], "kept");
    assert!(kubectl(&cluster, &user, &["get", "pods"]).exits(1).stderr.contains("Forbidden"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn the_proxy_records_writes_and_forwards_only_what_it_is_told_to() {
    let cluster = Cluster::shared();
    let proxy = Proxy::start(&cluster, |request| match request.path.rsplit('/').next().unwrap() {
        "refused" => Reply::Answer(Response::failure(403, "Forbidden", "not today")),
        "dropped" => Reply::Drop,
        "unanswered" => {
            request.forward();
            Reply::Drop
        }
        _ => Reply::Pass,
    });

    for (name, code) in [("passed", 0), ("refused", 1), ("dropped", 1), ("unanswered", 1)] {
        cluster.create(json!({"kind": "Workflow", "metadata": {"name": name}}));
        kubectl(&cluster, &proxy.kubeconfig, &["delete", "wf", name, "--wait=false"]).exits(code);
    }
    assert_eq!(cluster.names("Workflow"), ["dropped", "refused"]);
    assert_eq!(proxy.writes().len(), 4);
}
