//! `lint --live`, on a real API server.

use serde_json::json;

use crate::support::{Cluster, Proxy, Run};

fn create_job(cluster: &Cluster, name: &str, runtime: &str, team: &str) {
    cluster.create(json!({
        "kind": "TrainJob",
        "metadata": {"name": name, "labels": {"team": team}},
        "spec": {
            "runtimeRef": {"name": runtime, "kind": "TrainingRuntime"},
            "trainer": {"env": [{"name": "OMPI_MCA_plm_rsh_args", "value": "-v"}]},
        },
        "status": {"conditions": []},
    }));
}

/// Each finding as its rule and its object's name.
fn findings(run: &Run) -> Vec<String> {
    let findings = run.json()["findings"].as_array().unwrap().clone();
    assert!(findings.iter().all(|finding| finding.get("location").is_none()), "{run}");
    findings
        .iter()
        .map(|finding| format!("{} {}", finding["rule"], finding["object"]["name"]).replace('"', ""))
        .collect()
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn stored_objects_are_checked_and_a_selector_hides_no_runtime() {
    let cluster = Cluster::shared();
    cluster
        .create(json!({"kind": "TrainingRuntime", "metadata": {"name": "torch"}, "spec": {"mlPolicy": {"torch": {}}}}));
    create_job(&cluster, "broken", "mpi", "a");
    create_job(&cluster, "harmless", "torch", "a");
    create_job(&cluster, "theirs", "mpi", "b");
    create_job(&cluster.neighbour(), "elsewhere", "mpi", "a");

    let proxy = Proxy::recording(&cluster);
    let all = proxy.run(&["lint", "--live", "-o", "json"]).exits(1);
    assert_eq!(findings(&all), ["reserved-env broken", "reserved-env theirs"]);
    assert_eq!(all.json()["summary"]["objects"], 4);
    assert_eq!(findings(&proxy.run(&["lint", "--live", "-l", "team=a", "-o", "json"])), ["reserved-env broken"]);
    assert!(proxy.run(&["lint", "--live"]).stdout.contains(&format!("TrainJob {}/broken", cluster.namespace)));
    assert!(proxy.writes().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn one_namespaces_rights_are_enough_and_a_forbidden_kind_is_exit_2() {
    let cluster = Cluster::shared();
    create_job(&cluster, "broken", "mpi", "a");
    let may_list =
        |groups| cluster.kubeconfig_for(json!([{"apiGroups": groups, "resources": ["*"], "verbs": ["list"]}]));

    let run = cluster.run_with(&may_list(["*"]), &["lint", "--live", "-o", "json"]).exits(1);
    assert_eq!(findings(&run), ["reserved-env broken", "not-checked ", "not-checked "]);
    assert_eq!(run.json()["summary"]["complete"], false);

    let run = cluster.run_with(&may_list(["trainer.kubeflow.org"]), &["lint", "--live", "-o", "json"]).exits(2);
    assert_eq!(findings(&run)[0], "reserved-env broken");
    assert!(run.stderr.contains("cannot list workflows"), "{run}");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn the_other_kinds_of_job_are_checked_where_they_may_be_listed() {
    let cluster = Cluster::shared();
    let container = json!({"name": "c", "image": "a", "resources": {"limits": {"memory": "512m"}}});
    let spec = json!({"template": {"spec": {"restartPolicy": "Never", "containers": [container]}}});
    let job =
        cluster.create(json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "own"}, "spec": spec}));
    let owner = json!({"apiVersion": "batch/v1", "kind": "Job", "name": "own", "uid": job["metadata"]["uid"]});
    let metadata = json!({"name": "part", "ownerReferences": [owner]});
    cluster.create(json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}));
    assert_eq!(findings(&cluster.run(&["lint", "--live", "-o", "json"])), ["pod-unlikely-resource own"]);

    let groups = ["argoproj.io", "kubeflow.org", "trainer.kubeflow.org"];
    let kubeconfig = cluster.kubeconfig_for(json!([{"apiGroups": groups, "resources": ["*"], "verbs": ["list"]}]));
    let run = cluster.run_with(&kubeconfig, &["lint", "--live"]).exits(0);
    assert_eq!(run.stdout.matches("you may not list these kinds").count(), 1, "{run}");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn inspect_does_not_tell_a_stored_job_that_it_is_rejected() {
    let cluster = Cluster::shared();
    let spec = json!({"runtimeRef": {"name": "absent"}, "trainer": {"env": [{"name": "PET_NNODES", "value": "2"}]}});
    cluster.create(json!({"kind": "TrainJob", "metadata": {"name": "stored"}, "spec": spec}));
    let run = cluster.run(&["inspect", "--rule", "reserved-env"]).exits(1);
    assert!(run.stdout.contains("PET_NNODES") && !run.stdout.contains("webhook"), "{run}");
}
