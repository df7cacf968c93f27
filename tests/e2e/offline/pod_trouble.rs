//! The everyday causes, which hold for the pods of every kind of job.

use serde_json::{Value, json};

use super::dump::{Dump, dump, says};
use crate::objects::argo::Flow;
use crate::objects::kubeflow::*;
use crate::objects::{Json, condition, container, long_ago, minutes_ago, warning};

/// A job of each family with one pod in this state, and an event on that pod.
fn each_kind(phase: &str, state: Value, event: Option<(&str, &str)>) -> Vec<Dump> {
    let (flow, task) = Flow::running("j");
    let (mpi, torch, train) = (mpi_job("j", 1), v1_job("PyTorchJob", "j"), train_job("j"));
    let set = job_set(&train);
    let batch = node_job(&set);
    let families = [
        (flow.pod(&task, phase), vec![flow.json()]),
        (worker(&mpi, 0, phase), vec![mpi]),
        (worker(&torch, 0, phase), vec![torch]),
        (node_pod(&train, &batch, phase), vec![train, set, batch]),
    ];
    let dump_of = |(pod, others): (Value, Vec<Value>)| {
        let event = event.map(|(reason, message)| warning(&pod, reason, message));
        dump(others.into_iter().chain(event).chain([pod.with(state.clone())]))
    };
    families.map(dump_of).into()
}

#[track_caller]
fn all_give(dumps: Vec<Dump>, finding: &str, words: &[&str]) {
    for dump in dumps {
        says(&dump.gives(&[finding])["message"], words);
        dump.plans_nothing();
    }
}

fn all_quiet(dumps: Vec<Dump>) {
    dumps.iter().for_each(Dump::is_quiet);
}

fn waiting(reason: &str, message: &str) -> Value {
    container(json!({"state": {"waiting": {"reason": reason, "message": message}}}))
}

#[test]
fn unschedulable_quotes_the_scheduler() {
    let refused = |reason, since: String| json!({"status": {"conditions": [condition("PodScheduled", reason, &since).with(json!({"status": "False", "message": "0/9 nodes"}))]}});
    all_give(
        each_kind("Pending", refused("Unschedulable", long_ago()), None),
        "warning pod-unschedulable",
        &["0/9 nodes"],
    );
    let gated = json!({"spec": {"schedulingGates": [{"name": "example.com/gate"}]}});
    all_give(each_kind("Pending", refused("SchedulingGated", long_ago()).with(gated), None), "note pod-gated", &[]);
    all_quiet(each_kind("Pending", refused("Unschedulable", minutes_ago(1)), None));
}

#[test]
fn a_failing_pull_quotes_its_event() {
    let event = Some(("Failed", "manifest unknown"));
    all_give(
        each_kind("Pending", waiting("ImagePullBackOff", ""), event),
        "warning pod-image-pull",
        &["manifest unknown"],
    );
    all_quiet(each_kind("Pending", waiting("ContainerCreating", ""), event));
}

#[test]
fn a_missing_secret_shows_in_the_status_or_in_an_event() {
    let missing = "secret \"keys\" not found";
    all_give(
        each_kind("Pending", waiting("CreateContainerConfigError", missing), None),
        "warning pod-config-missing",
        &[missing],
    );
    all_give(
        each_kind("Pending", waiting("ContainerCreating", ""), Some(("FailedMount", missing))),
        "warning pod-config-missing",
        &[missing],
    );
    all_quiet(each_kind("Running", json!({}), Some(("FailedMount", missing))));
}

#[test]
fn a_crash_loop_and_an_oom_loop_are_told_apart_and_a_recovery_is_quiet() {
    let after = |reason, state: Value| {
        container(
            json!({"restartCount": 9, "state": state, "lastState": {"terminated": {"reason": reason, "exitCode": 3}}}),
        )
    };
    let looping = || json!({"waiting": {"reason": "CrashLoopBackOff"}});
    all_give(
        each_kind("Running", after("Error", looping()), None),
        "warning pod-crash-loop",
        &["9 restarts", "exit code 3"],
    );
    all_give(each_kind("Running", after("OOMKilled", looping()), None), "warning pod-oom-killed", &["OOMKilled"]);
    all_quiet(each_kind("Running", after("OOMKilled", json!({"running": {}})), None));
}

#[test]
fn a_killed_pod_is_quiet_once_an_attempt_or_a_pod_has_taken_over() {
    let killed = || container(json!({"state": {"terminated": {"reason": "OOMKilled"}}}));
    let mut flow = Flow::new("j");
    let ids = flow.retried("a", "Running", &["Failed", "Running"]);
    dump([flow.json(), flow.pod(&ids[0], "Failed").with(killed()), flow.pod(&ids[1], "Running")]).is_quiet();
    let job = mpi_job("j", 1);
    let batch = launcher(&job);
    let next = launcher_pod(&job, &batch, "Running")
        .with(json!({"metadata": {"name": "next", "creationTimestamp": long_ago()}}));
    dump([launcher_pod(&job, &batch, "Failed").with(killed()), next, batch, job]).is_quiet();
}

#[test]
fn a_wait_for_quota_is_explained_and_never_patched() {
    let refusal = "pods \"x\" is forbidden: exceeded quota: gpus";
    let (mut flow, task) = Flow::running("j");
    flow.set(&task, json!({"phase": "Pending", "message": refusal}));
    let train = train_job("j");
    let set = job_set(&train);
    let batch = node_job(&set);
    let refused = [warning(&batch, "FailedCreate", refusal), train.clone(), set, batch.clone()];
    all_give(vec![dump([flow.json()]), dump(refused.clone())], "warning job-quota-exceeded", &["exceeded quota: gpus"]);
    let created_since =
        node_pod(&train, &batch, "Running").with(json!({"metadata": {"creationTimestamp": minutes_ago(1)}}));
    dump(refused.into_iter().chain([created_since]))
        .run(&["inspect", "--grace", "0s", "--fail-on", "warning"])
        .exits(0);
}

#[test]
fn a_disruption_is_a_note_on_an_unfinished_job() {
    let disrupted =
        json!({"status": {"conditions": [condition("DisruptionTarget", "DeletionByTaintManager", &long_ago())]}});
    all_give(each_kind("Running", disrupted.clone(), None), "note pod-disrupted", &["DeletionByTaintManager"]);
    let job = mpi_job("j", 1).with(succeeded());
    dump([worker(&job, 0, "Failed").with(disrupted), job]).is_quiet();
}

#[test]
fn a_first_crash_a_moment_ago_is_no_loop_yet() {
    let last = json!({"terminated": {"finishedAt": minutes_ago(1)}});
    let crashed =
        container(json!({"restartCount": 1, "state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": last}));
    all_quiet(each_kind("Running", crashed, None));
}
