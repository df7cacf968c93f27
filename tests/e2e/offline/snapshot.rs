//! What a snapshot keeps. That it gives the same findings is checked by every rule's test.

use serde_json::{Value, json};

use super::dump::{Dump, dump};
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
fn a_version_2_snapshot_opens_whole() {
    let found = run(&["inspect", "-f", "tests/formats/snapshot-v2.json", "-o", "json"]).exits(1);
    let mut rules = found.rules();
    rules.sort();
    assert_eq!(rules[..2], ["argo-superseded-attempt", "mpi-evicted-unfinished"]);
    assert_eq!(rules[2..], ["pod-leaked"; 4]);
    assert_eq!(found.json()["summary"]["complete"], true);
}

#[test]
fn a_snapshot_of_a_later_format_is_refused() {
    let snapshot = dump([evicted_job("j", 1)]).run(&["snapshot"]).stdout.replace("\"version\": 2", "\"version\": 3");
    let refused = run_with_stdin(&["inspect", "-f", "-", "-o", "json"], snapshot).exits(2);
    assert!(refused.stderr.contains("version 3") && refused.rules().is_empty(), "{refused}");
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

#[test]
fn credentials_in_messages_are_masked_by_default() {
    let message = "cannot clone https://bob:SECRET@git.example/r.git?token=SECRET with Authorization: Bearer SECRET";
    let (mut flow, task) = Flow::running("w");
    flow.set(&task, json!({"message": message}));
    let pod = flow.pod(&task, "Pending").with(json!({"status": {"message": message}}));
    let snapshot = dump([flow.compressed(), warning(&pod, "Failed", message), pod]).run(&["snapshot"]).exits(0).stdout;
    assert!(!snapshot.contains("SECRET") && snapshot.matches("@git.example/r.git").count() == 3, "{snapshot}");
}

#[test]
fn dropping_messages_leaves_no_other_free_text() {
    let holding = json!({"mutex": {"holding": [{"mutex": "ml/Mutex/db", "holder": "ml/w/w.map(0:SECRET)"}]}});
    let dump = dump([
        evicted_job("a", 1).ignoring("mpi-evicted-unfinished, asked for by SECRET"),
        evicted_job("b", 1).ignoring("* SECRET"),
        mpi_job("c", 1).with(json!({"metadata": {"labels": {"SECRET": 7}}})),
        Flow::finished("w").0.with(json!({"status": {"synchronization": holding}})),
    ]);
    let snapshot = dump.run(&["snapshot", "--drop-messages"]).exits(0).stdout;
    assert!(!snapshot.contains("SECRET") && snapshot.contains("metadata.labels has"), "{snapshot}");
    dump.gives(&["error object-unreadable"]);
}

#[test]
fn both_formats_hold_the_same_snapshot() {
    let (mut flow, task) = Flow::running("w");
    flow.patch(json!({"status": {"message": "one\n  two\n\n"}}));
    let pod = flow.pod(&task, "Pending");
    let dump = dump([flow.json(), warning(&pod, "Failed", "---\nkind: List\n\n"), pod]);
    let yaml = dump.run(&["snapshot", "-o", "yaml"]).exits(0).stdout;
    assert_eq!(serde_saphyr::from_str::<Value>(&yaml).unwrap(), dump.run(&["snapshot"]).exits(0).json());
}

#[test]
fn a_snapshot_that_is_cut_at_any_line_or_lacks_an_item_is_an_error_and_calls_for_no_write() {
    let (flow, task) = Flow::running("w");
    let dump = dump([flow.json(), flow.pod(&task, "Running")]);
    let whole = dump.run(&["snapshot", "-o", "yaml"]).exits(0).stdout;
    for (end, _) in whole.trim_end().match_indices('\n') {
        let cut = Dump(whole[..=end].to_owned()).run(&["repair", "-o", "json"]).exits(2);
        assert!(cut.actions().iter().all(|action| !action.starts_with("planned")), "{cut}");
    }
    Dump(whole).is_quiet();

    let mut snapshot = dump.run(&["snapshot"]).json();
    snapshot["items"].as_array_mut().unwrap().pop();
    let lacking = Dump(snapshot.to_string()).run(&["inspect", "-o", "json"]).exits(2);
    assert!(lacking.stderr.contains("1 of the snapshot's 2") && lacking.rules() == ["not-checked"], "{lacking}");
}

#[test]
fn a_label_that_a_snapshot_has_dropped_is_refused_and_one_that_it_keeps_selects() {
    let labels = json!({"metadata": {"labels": {"team": "nlp", "workflows.argoproj.io/completed": "false"}}});
    let snapshot = Dump(dump([Flow::superseded("maps", 1).0.with(labels)]).run(&["snapshot"]).stdout);
    for command in ["inspect", "repair", "reap", "snapshot"] {
        let refused = snapshot.run(&[command, "-l", "team=nlp"]).exits(2);
        assert!(refused.stderr.contains("cannot select by `team`") && refused.stdout.is_empty(), "{refused}");
    }
    assert_eq!(snapshot.plan(&["repair", "-l", "workflows.argoproj.io/completed=false"]), ["patch Workflow/maps"]);
}

#[test]
fn kinds_of_a_later_release_are_passed_over() {
    let mut snapshot = dump([evicted_job("j", 1)]).run(&["snapshot"]).json();
    let header = &mut snapshot["items"][0];
    header["objects"] = json!(2);
    let entry = json!({"kind": "LaterJob", "namespace": "ml"});
    for (list, entry) in [("listed", &entry), ("gaps", &entry), ("notInstalled", &entry["kind"])] {
        header["coverage"][list].as_array_mut().unwrap().push(entry.clone());
    }
    snapshot["items"].as_array_mut().unwrap().push(json!({"apiVersion": "example.com/v1", "kind": "LaterJob"}));
    Dump(snapshot.to_string()).gives(&["error mpi-evicted-unfinished"]);
}
