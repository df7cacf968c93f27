//! `argo-pod-missing` and `argo-task-result-incomplete`.
//! A working controller deals with a lost pod itself, so it is stopped for the repair.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Argo, Work, dag, with};
use crate::controllers::{apply, assert_nothing_to_do, jobdoctor, kubelet};

prove!(the_plan_foretells_the_end on v2_8, v3_5, v3_7, v4_1);
fn the_plan_foretells_the_end(mut argo: Argo) {
    let retry = |policy: &str, limit: u32| json!({"retryPolicy": policy, "limit": limit});
    let expired = json!({"backoff": {"duration": "1s", "factor": 1, "maxDuration": "1s"}});
    let cases = [
        ("always", retry("Always", 2), true),
        ("on-error", retry("OnError", 2), true),
        ("on-failure", retry("OnFailure", 2), false),
        ("default-policy", json!({"limit": 2}), false),
        ("no-retries-left", retry("Always", 0), false),
        ("no-time-left", with(retry("Always", 2), expired), false),
        ("no-strategy", Value::Null, false),
    ];
    let node =
        |workflow: &str, strategy: &Value| format!("{workflow}.task{}", if strategy.is_null() { "" } else { "(0)" });

    argo.controller.start();
    for (workflow, strategy, _) in &cases {
        let work = if strategy.is_null() { Work::Held } else { Work::HeldAtFirst };
        let task = with(work.template("task"), json!({"retryStrategy": strategy}));
        argo.submit(workflow, json!([dag(json!([{"name": "task", "template": "task"}])), task]));
    }
    for (workflow, strategy, _) in &cases {
        argo.await_node(&node(workflow, strategy), "Running");
    }
    argo.settle();
    argo.controller.stop();

    // From v3.7.1 Argo would create the lost pod again, so there a patch that fails the task is not made.
    let is_patched = |runs_again: bool| runs_again || matches!(argo.version, "v2_8" | "v3_5");
    for (workflow, strategy, runs_again) in &cases {
        argo.lose_pod(&node(workflow, strategy));
        if is_patched(*runs_again) {
            let run = apply(&argo.cluster, "argo-pod-missing", &["repair", "wf", workflow]);
            let forecast = match (*workflow, runs_again) {
                ("no-time-left", _) => "may run again",
                (_, true) => "will run again",
                (_, false) => "will fail",
            };
            assert!(run.json()["actions"].to_string().contains(forecast), "{run}");
        } else {
            assert_eq!(jobdoctor(&argo.cluster, &["inspect", "wf", workflow]).exits(1).rules(), ["argo-pod-missing"]);
            assert_nothing_to_do(&argo.cluster, &["repair", "wf", workflow]);
        }
    }

    argo.controller.start();
    for (workflow, strategy, runs_again) in &cases {
        if is_patched(*runs_again) {
            argo.assert_ends(workflow, if *runs_again { "Succeeded" } else { "Error" });
            assert_eq!(argo.node(&node(workflow, strategy))["message"], "pod deleted");
        } else {
            argo.release(&node(workflow, strategy));
            argo.assert_ends(workflow, "Succeeded");
        }
        assert_eq!(!argo.node(&format!("{workflow}.task(1)")).is_null(), *runs_again, "a second attempt of {workflow}");
    }
}

prove!(an_unreported_task_result_stops_blocking on v3_5, v3_7, v4_1);
fn an_unreported_task_result_stops_blocking(argo: Argo) {
    lose_the_executors_last_request(argo, |_| {});
}

prove!(a_task_result_that_the_status_does_not_show_stops_blocking on v3_7);
fn a_task_result_that_the_status_does_not_show_stops_blocking(argo: Argo) {
    // As where the result is created after the controller's last write to the workflow.
    lose_the_executors_last_request(argo, |argo| argo.overwrite_node("train.a", json!({"taskResultSynced": true})));
}

fn lose_the_executors_last_request(mut argo: Argo, before: fn(&Argo)) {
    argo.controller.start();
    let tasks = json!([{"name": "a", "template": "held"}, {"name": "b", "template": "quick", "dependencies": ["a"]}]);
    argo.submit("train", json!([dag(tasks), Work::Held.template("held"), Work::Succeeds.template("quick")]));
    argo.await_node("train.a", "Running");
    argo.settle();
    before(&argo);
    kubelet::exit(&argo.cluster, &argo.pod("train.a").unwrap(), 0);
    argo.assert_stuck("train");

    apply(&argo.cluster, "argo-task-result-incomplete", &["repair"]);
    argo.assert_ends("train", "Succeeded");
    assert_eq!(argo.node("train.b")["phase"], "Succeeded");
}

prove!(a_lost_pods_task_result_stops_blocking on v3_5);
fn a_lost_pods_task_result_stops_blocking(mut argo: Argo) {
    argo.controller.start();
    let task =
        with(Work::HeldAtFirst.template("task"), json!({"retryStrategy": {"limit": 1, "retryPolicy": "Always"}}));
    argo.submit("train", json!([dag(json!([{"name": "task", "template": "task"}])), task]));
    argo.await_node("train.task(0)", "Running");
    argo.lose_pod("train.task(0)");
    argo.await_node("train.task(0)", "Error");
    argo.assert_stuck("train");

    apply(&argo.cluster, "argo-task-result-incomplete", &["repair"]);
    argo.assert_ends("train", "Succeeded");
}

/// The kubelet kills the executor too, before it has completed its result. By a race, the controller then leaves the
/// node as it is written here, and starts no next attempt.
fn evict_an_attempt(argo: &mut Argo) {
    argo.controller.start();
    let task =
        with(Work::HeldAtFirst.template("task"), json!({"retryStrategy": {"limit": 1, "retryPolicy": "Always"}}));
    argo.submit("train", json!([dag(json!([{"name": "task", "template": "task"}])), task]));
    argo.await_node("train.task(0)", "Running");
    argo.controller.stop();
    kubelet::evict(&argo.cluster, &argo.pod("train.task(0)").unwrap());
    argo.overwrite_node("train.task(0)", json!({"phase": "Failed", "taskResultSynced": false}));
    argo.run_for(Duration::from_secs(2));
}

prove!(an_evicted_attempts_result_stops_holding_back_the_next on v3_7);
fn an_evicted_attempts_result_stops_holding_back_the_next(mut argo: Argo) {
    evict_an_attempt(&mut argo);
    let patient = argo.cluster.run(&["repair", "--yes", "--grace=1s", "-o", "json"]).exits(0);
    assert!(patient.rules().contains(&"argo-task-result-incomplete".to_owned()), "{patient}");
    assert_eq!(patient.actions(), [""; 0]);

    apply(&argo.cluster, "argo-task-result-incomplete", &["repair"]);
    argo.controller.start();
    argo.assert_ends("train", "Succeeded");
    assert!(argo.node("train.task(2)").is_null(), "the task ran once more than it had to");
}

prove!(an_evicted_attempt_is_retried_once_the_controller_looks_again on v3_7);
fn an_evicted_attempt_is_retried_once_the_controller_looks_again(mut argo: Argo) {
    evict_an_attempt(&mut argo);
    argo.controller.start();
    argo.assert_ends("train", "Succeeded");
}
