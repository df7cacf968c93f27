//! `argo-container-unfinished`, `argo-resubmit-stuck` and `argo-parent-unfinished`

use serde_json::json;

use super::workload::{self, container};
use super::{Argo, Work, dag, with};
use crate::controllers::{apply, jobdoctor};

prove!(a_lost_container_set_ends on v3_5, v3_7, v4_1);
fn a_lost_container_set_ends(mut argo: Argo) {
    argo.controller.start();
    let containers = json!([container("first"), with(container("main"), json!({"dependencies": ["first"]}))]);
    let set = with(Work::Held.template("set"), json!({"container": null, "containerSet": {"containers": containers}}));
    let tasks = json!([{"name": "set", "template": "set"}, {"name": "last", "template": "last"}]);
    argo.submit("train", json!([dag(tasks), set, Work::Held.template("last")]));
    argo.await_node("train.set.main", "Running");

    // With its result reported, the container is all that is left to block the workflow.
    workload::report_result(&argo.cluster, &argo.pod("train.set").unwrap());
    argo.lose_pod("train.set");
    argo.await_node("train.set", "Error");
    // v3.5.10 leaves the second container of a chain by itself. Later versions do not, but inherit such workflows.
    if argo.version != "v3_5" {
        argo.controller.stop();
        argo.overwrite_node("train.set.main", json!({"phase": "Running", "message": null, "finishedAt": null}));
        argo.controller.start();
    }
    argo.release("train.last");
    argo.assert_stuck("train");

    apply(&argo.cluster, "argo-container-unfinished", &["repair"]);
    argo.assert_ends("train", "Error");
}

prove!(a_memoized_resubmit_of_a_container_set_hangs on v3_5, v3_7, v4_1);
fn a_memoized_resubmit_of_a_container_set_hangs(mut argo: Argo) {
    argo.controller.start();
    let containers = json!({"containers": [container("main")]});
    let set = with(Work::Succeeds.template("set"), json!({"container": null, "containerSet": containers}));
    let tasks = json!([{"name": "set", "template": "set"}, {"name": "last", "template": "last", "depends": "set"}]);
    argo.submit("train", json!([dag(tasks), set, Work::Held.template("last")]));
    argo.await_node("train.last", "Running");
    workload::finish(&argo.cluster, &argo.pod("train.last").unwrap(), 1);
    argo.assert_ends("train", "Failed");

    assert!(argo.run_cli(&["resubmit", "--memoized", "train"]));
    let again = argo.cluster.names("Workflow").pop().unwrap();
    argo.release(&format!("{again}.last"));
    argo.assert_stuck(&again);
    assert_eq!(jobdoctor(&argo.cluster, &["inspect"]).exits(1).rules(), ["argo-resubmit-stuck"]);
}

prove!(a_task_group_succeeds on v2_8, v3_5);
fn a_task_group_succeeds(argo: Argo) {
    a_task_group_takes_its_members_phase(argo, 0, "Succeeded");
}

prove!(a_task_group_fails_with_its_member on v2_8, v3_5);
fn a_task_group_fails_with_its_member(argo: Argo) {
    a_task_group_takes_its_members_phase(argo, 1, "Failed");
}

/// The repaired workflow must end as a twin does that was never stuck.
fn a_task_group_takes_its_members_phase(mut argo: Argo, exit_code: i32, phase: &str) {
    argo.controller.start();
    let tasks = json!([
        {"name": "fan", "template": "held", "withItems": ["a", "b"], "continueOn": {"failed": true}},
        {"name": "join", "template": "quick", "dependencies": ["fan"]},
        {"name": "last", "template": "held"},
    ]);
    for workflow in ["train", "twin"] {
        argo.submit(
            workflow,
            json!([dag(tasks.clone()), Work::Held.template("held"), Work::Succeeds.template("quick")]),
        );
        let first = format!("{workflow}.fan(0:a)");
        argo.await_node(&first, "Running");
        workload::finish(&argo.cluster, &argo.pod(&first).unwrap(), exit_code);
        argo.release(&format!("{workflow}.fan(1:b)"));
        argo.await_node(&format!("{workflow}.join"), "Succeeded");
    }
    argo.controller.stop();
    argo.overwrite_node("train.fan", json!({"phase": "Running", "finishedAt": null}));
    argo.controller.start();
    argo.release("train.last");
    argo.release("twin.last");
    argo.assert_stuck("train");

    apply(&argo.cluster, "argo-parent-unfinished", &["repair"]);
    argo.assert_ends("train", &argo.phase("twin"));
    assert_eq!([&argo.node("train.fan")["phase"], &argo.node("twin.fan")["phase"]], [phase, phase]);
}
