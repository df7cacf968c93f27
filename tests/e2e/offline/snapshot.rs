//! What a snapshot keeps. That it gives the same findings is checked by every rule's test.

use serde_json::json;

use super::dump::dump;
use crate::objects::argo::Flow;
use crate::objects::kubeflow::*;
use crate::objects::{Json, container, deployment, warning};
use crate::support::{run, run_with_stdin};

#[test]
fn no_users_data_survives_not_even_inside_compressed_nodes() {
    let foreign = json!({"metadata": {"labels": {"team": "SECRET"}, "annotations": {"note": "SECRET"}}});
    let parameters = json!({"parameters": [{"name": "p", "value": "SECRET"}], "result": "SECRET"});
    let spec = json!({"containers": [{"name": "main", "image": "SECRET", "args": ["SECRET"], "env": [{"name": "SECRET", "value": "SECRET"}]}]});
    let mut flow = Flow::new("w");
    flow.work(json!({"script": {"source": "SECRET"}}));
    let ids = flow.retried("map(0:SECRET (x).SECRET)", "Succeeded", &["Pending", "Succeeded"]);
    flow.set(
        &ids[1],
        json!({"inputs": parameters, "outputs": parameters, "message": "map(0:SECRET (x).SECRET) ended"}),
    );
    flow.set(&ids[2], json!({"message": "when 'SECRET == prod' evaluated false"}));
    let pod = flow
        .pod(&ids[1], "Succeeded")
        .with(json!({"spec": spec, "metadata": {"annotations": {"workflows.argoproj.io/node-name": "SECRET"}}}));
    let env = json!([{"name": "SECRET", "value": "SECRET"}, {"name": "PET_NNODES", "value": "SECRET"}]);
    let objects = [
        flow.compressed().with(json!({"spec": {"arguments": parameters}, "status": {"outputs": parameters}})),
        pod.with(container(json!({"state": {"terminated": {"message": "SECRET"}}}))),
        flow.incomplete_result(&ids[0]).with(json!({"outputs": parameters})),
        mpi_job("m", 1).with(json!({"spec": {"mpiReplicaSpecs": {"Worker": {"template": {"spec": spec}}}}})),
        mpi_job("unreadable", 1).with(json!({"status": {"conditions": "SECRET"}})),
        train_job("t").with(json!({"spec": {"trainer": {"env": env}}})),
        deployment("argo", "SECRET/workflow-controller:v4", 1),
    ];
    let dump = dump(objects.map(|object| object.with(foreign.clone())));
    let snapshot = dump.run(&["snapshot"]).exits(0).stdout;
    assert!(!snapshot.contains("SECRET") && !snapshot.contains("compressedNodes"), "{snapshot}");
    dump.gives(&["error argo-superseded-attempt", "error object-unreadable", "error reserved-env"]);
}

#[test]
fn messages_stay_unless_they_are_dropped() {
    let job = mpi_job("j", 1).with(json!({"status": null}));
    let dump = dump([warning(&job, "ValidationError", "PRIVATE"), job]);
    assert!(dump.run(&["snapshot", "-o", "yaml"]).stdout.contains("PRIVATE"));
    assert!(!dump.run(&["snapshot", "--drop-messages"]).stdout.contains("PRIVATE"));
}

#[test]
fn a_snapshot_is_judged_at_its_own_time_and_knows_that_there_were_no_pods() {
    let found = run(&["inspect", "-f", "tests/formats/snapshot-v1.json", "-o", "json"]).exits(1);
    assert_eq!(found.rules(), ["argo-pod-missing", "mpi-evicted-unfinished"]);
    let report = found.json();
    assert_eq!((&report["now"], &report["summary"]["complete"]), (&json!("2026-03-02T12:00:00Z"), &json!(true)));
    assert!(report["findings"][0]["help"].as_str().unwrap().contains("will run again"), "{found}");
}

#[test]
fn a_snapshot_of_a_later_format_is_refused() {
    let snapshot = dump([evicted_job("j", 1)]).run(&["snapshot"]).stdout.replace("\"version\": 1", "\"version\": 2");
    let refused = run_with_stdin(&["inspect", "-f", "-", "-o", "json"], snapshot).exits(2);
    assert!(refused.stderr.contains("version 2") && refused.rules().is_empty(), "{refused}");
}

#[test]
fn a_snapshot_of_one_job_names_nothing_else_in_the_dump() {
    let elsewhere = mpi_job("OTHER", 1).with(json!({"metadata": {"namespace": "OTHER"}}));
    let neighbour = mpi_job("OTHER", 1);
    let others = [
        worker(&neighbour, 0, "Running"),
        launcher(&neighbour),
        warning(&neighbour, "Failed", "x"),
        neighbour,
        elsewhere,
    ];
    let snapshot = dump(others.into_iter().chain([evicted_job("j", 1)])).run(&["snapshot", "mpijob/j"]).exits(0).stdout;
    assert!(snapshot.contains("MPIJobEvicted") && !snapshot.contains("OTHER"), "{snapshot}");
}
