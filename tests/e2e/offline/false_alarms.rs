//! Healthy states that come close to a rule, and findings that must name the right cause.

use serde_json::{Value, json};

use super::dump::{Dump, dump, says};
use crate::objects::argo::Flow;
use crate::objects::kubeflow::*;
use crate::objects::{Json, condition, container, long_ago, minutes_ago, warning};

#[test]
fn only_the_lock_that_a_workflow_is_trying_for_can_be_stale() {
    let done = Flow::finished("done").0;
    let (live, task) = Flow::running("live");
    let waiting = json!([{"mutex": "ml/Mutex/a", "holder": "ml/done"}, {"mutex": "ml/Mutex/ab", "holder": "ml/live"}]);
    let queued = |message: &str, spec: Value| {
        let status = json!({"phase": "Pending", "nodes": null, "message": message, "synchronization": {"mutex": {"waiting": waiting}}});
        let waiter = Flow::new("waiter").with(json!({"spec": spec, "status": status}));
        dump([waiter, done.json(), live.json(), live.pod(&task, "Running")])
    };
    queued("Waiting for ml/Mutex/a lock. Lock status: 0/1", json!({})).gives(&["error argo-lock-stale"]);
    queued("Waiting for ml/Mutex/a lock. Lock status: 0/1", json!({"suspend": true})).is_quiet();
    queued("Waiting for ml/Mutex/ab lock. Lock status: 0/1", json!({})).is_quiet();
    queued("Workflow processing has been postponed", json!({})).gives(&["note argo-postponed"]);
}

#[test]
fn a_node_behind_parallelism_is_not_trying_for_its_lock() {
    let (mut flow, busy) = Flow::running("waiter");
    let queued = flow.task("queued", "Pending");
    flow.set(&queued, json!({"synchronizationStatus": {"waiting": "ml/Mutex/a"}}));
    flow.patch(
        json!({"status": {"synchronization": {"mutex": {"waiting": [{"mutex": "ml/Mutex/a", "holder": "ml/gone"}]}}}}),
    );
    dump([flow.json(), flow.pod(&busy, "Running")]).gives(&["error argo-lock-stale"]);
    flow.patch(json!({"spec": {"parallelism": 1}}));
    dump([flow.json(), flow.pod(&busy, "Running")]).is_quiet();
    flow.set(&busy, json!({"phase": "Succeeded", "finishedAt": minutes_ago(1)}));
    dump([flow.json()]).is_quiet();
    flow.set(&busy, json!({"finishedAt": long_ago()}));
    dump([flow.json()]).gives(&["error argo-lock-stale"]);
}

#[test]
fn a_stop_waits_for_each_pods_own_grace_period() {
    let mut flow = Flow::new("stops");
    let task = flow.task("train", "Failed");
    flow.set(&task, json!({"taskResultSynced": false}));
    flow.patch(json!({"spec": {"shutdown": "Stop"}}));
    let allowed = |seconds: u32| {
        dump([
            flow.json(),
            flow.pod(&task, "Running").with(json!({"spec": {"terminationGracePeriodSeconds": seconds}})),
        ])
    };
    allowed(4 * 3600).is_quiet();
    allowed(3600).gives(&["error argo-shutdown-stuck"]);
}

#[test]
fn a_workflow_with_no_phase_may_be_retried_or_lack_its_disruption_budget() {
    let new = |status: Value| Flow::new("new").with(json!({"status": null})).with(json!({"status": status}));
    dump([new(json!({"startedAt": minutes_ago(1)}))]).is_quiet();
    says(
        &dump([new(json!({"startedAt": long_ago()}))]).gives(&["error argo-never-started"])["message"],
        &["retried 3h ago"],
    );
    let refused =
        new(json!({"artifactRepositoryRef": {"default": true}})).with(json!({"spec": {"podDisruptionBudget": {}}}));
    let finding = dump([refused]).gives(&["error argo-never-started"]);
    says(&finding["message"], &["has reached its controller"]);
    says(&finding["help"], &["PodDisruptionBudget"]);
}

#[test]
fn a_killed_pod_is_history_once_the_dag_around_it_is_retried() {
    let mut flow = Flow::new("again");
    let ids = flow.retried("inner", "Running", &["Failed"]);
    flow.set(&ids[0], json!({"type": "DAG"}));
    let task = flow.node(&ids[0], ".train", "Pod", "Failed");
    let killed = flow.pod(&task, "Failed").with(container(json!({"state": {"terminated": {"reason": "OOMKilled"}}})));
    dump([flow.json(), killed.clone()]).gives(&["warning pod-oom-killed"]);
    flow.node(&ids[1], "(1)", "DAG", "Pending");
    dump([flow.json(), killed]).is_quiet();
}

#[test]
fn a_default_does_not_stand_in_for_the_output_of_a_task_that_failed() {
    let mut flow = Flow::new("reads");
    flow.0["spec"]["templates"][0]["dag"]["tasks"] =
        json!([{"name": "a"}, {"name": "b", "depends": "a.Errored", "when": "{{tasks.a.outputs.parameters.out}}"}]);
    flow.work(json!({"outputs": {"parameters": [{"name": "out", "valueFrom": {"default": "x"}}]}}));
    flow.task("a", "Error");
    let finding = dump([flow.json()]).gives(&["error argo-unresolved-reference"]);
    assert!(!finding["help"].as_str().unwrap().contains("default"));
}

#[test]
fn a_gang_deadlocks_only_in_the_operators_own_group_and_before_it_is_placed() {
    let job = mpi_job("j", 1).with(json!({"spec": {"launcherCreationPolicy": "WaitForWorkersReady"}}));
    let in_group = |group: &str| {
        worker(&job, 0, "Pending").with(json!({"metadata": {"annotations": {"scheduling.k8s.io/group-name": group}}}))
    };
    let refused = condition("PodScheduled", "Unschedulable", &long_ago()).with(json!({"status": "False"}));
    dump([in_group("podgroup-1").with(json!({"status": {"conditions": [refused]}})), job.clone()])
        .gives(&["warning pod-unschedulable"]);
    dump([in_group("j").with(json!({"spec": {"nodeName": "gpu-1"}})), job.clone()])
        .gives(&["warning pod-not-starting"]);
}

#[test]
fn gpus_are_wasted_once_and_not_by_a_job_that_has_recovered() {
    let wasted = |objects: Vec<Value>| {
        let run = dump(objects).run(&["inspect", "-o", "json"]);
        (run.rules().len(), run.json()["namespaces"][0]["wastedGpus"].clone())
    };
    let job = evicted_job("j", 2);
    assert_eq!(wasted(vec![worker(&job, 0, "Running"), worker(&job, 1, "Running"), job.clone()]), (1, json!(0)));
    assert_eq!(wasted([workers_after_eviction(&job), vec![job]].concat()), (1, json!(8)));
}

#[test]
fn the_event_that_was_repeated_last_is_the_one_quoted() {
    let job = mpi_job("j", 1).with(json!({"status": null}));
    let series = json!({"metadata": {"name": "e"}, "lastTimestamp": null, "eventTime": long_ago(), "series": {"lastObservedTime": minutes_ago(1)}});
    let dump = dump([warning(&job, "Failed", "earlier"), warning(&job, "Failed", "current").with(series), job]);
    says(&dump.gives(&["error job-not-started"])["message"], &["current"]);
}

#[test]
fn a_crash_that_ends_a_long_run_is_no_loop_yet() {
    let job = v1_job("PyTorchJob", "j");
    let after_running = |minutes: i64| {
        let last =
            json!({"terminated": {"exitCode": 1, "startedAt": minutes_ago(minutes), "finishedAt": minutes_ago(0)}});
        let status =
            json!({"restartCount": 3, "state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": last});
        dump([worker(&job, 0, "Running").with(container(status)), job.clone()])
    };
    after_running(500).is_quiet();
    assert_eq!(after_running(1).gives(&["warning pod-crash-loop"])["since"], minutes_ago(46));
}

#[test]
fn a_mistyped_job_is_a_finding_and_another_projects_kind_is_not() {
    let (flow, task) = Flow::running("typo");
    let mistyped =
        dump([flow.with(json!({"kind": "Wrkflow"})), flow.pod(&task, "Running"), Flow::finished("other").0.json()]);
    says(&mistyped.gives(&["error object-unreadable"])["message"], &["did you mean", "kind: Workflow"]);
    mistyped.plans_nothing();
    dump([flow.with(json!({"kind": "Rollout"}))]).is_quiet();
}

#[test]
fn a_template_is_named_and_is_not_taken_for_a_clean_dump() {
    let run =
        Dump("kind: Workflow\n{{- if .Values.on }}\nspec: {}\n{{- end }}\n".to_owned()).run(&["inspect"]).exits(2);
    assert!(run.stderr.contains("as a template"), "{run}");
}
