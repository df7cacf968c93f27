//! The rules about pods that should be gone.

use serde_json::json;

use super::dump::{dump, exactly, says};
use crate::objects::argo::Flow;
use crate::objects::kubeflow::*;
use crate::objects::{Json, deleted, long_ago, minutes_ago, object, pod};

const LEAKED: &str = "error pod-leaked";

#[test]
fn a_finished_job_leaks_what_its_policy_should_have_removed() {
    for job in [mpi_job("j", 3), v1_job("PyTorchJob", "j"), v1_job("TFJob", "j"), v1_job("MPIJob", "j")] {
        let job = job.with(succeeded());
        let pods = || {
            [
                worker(&job, 0, "Running"),
                worker(&job, 1, "Failed"),
                worker(&job, 2, "Running").with(deleted(&minutes_ago(0), &[])),
            ]
        };
        let under = |name| dump(pods().into_iter().chain([job.clone().with(policy(Some(name)))]));
        assert_eq!(under("Running").gives(&[LEAKED])["gpus"], 8);
        assert_eq!(under("Running").plan(&["reap"]), ["delete Pod/j-worker-0"]);
        assert_eq!(under("All").plan(&["reap"]), ["delete Pod/j-worker-0", "delete Pod/j-worker-1"]);
        assert!(under("All").plan(&["repair"]).is_empty());
    }
}

#[test]
fn only_mpijob_v1_reads_the_policy_outside_run_policy() {
    let legacy = |kind| v1_job(kind, "j").with(succeeded()).with(json!({"spec": {"cleanPodPolicy": "Running"}}));
    let (mpi, tf) = (legacy("MPIJob"), legacy("TFJob"));
    dump([worker(&mpi, 0, "Running"), mpi]).gives(&[LEAKED]);
    dump([worker(&tf, 0, "Running"), tf]).gives(&["warning job-pods-kept"]);
}

#[test]
fn a_launcher_an_ignored_pod_and_a_running_jobs_pods_are_no_leak() {
    let job = mpi_job("j", 1).with(succeeded()).with(policy(Some("All")));
    let batch = launcher(&job).with(ended("Complete"));
    dump([launcher_pod(&job, &batch, "Succeeded"), batch, worker(&job, 0, "Running").ignoring("pod-leaked"), job])
        .is_quiet();
    let job = mpi_job("j", 1);
    dump([worker(&job, 0, "Running"), job]).is_quiet();
}

#[test]
fn kept_pods_are_deleted_only_on_request_and_never_against_an_explicit_none() {
    let job = v1_job("PyTorchJob", "j").with(succeeded());
    let unset = dump([worker(&job, 0, "Running"), job.clone()]);
    says(&unset.gives(&["warning job-pods-kept"])["command"], &["--include-kept"]);
    unset.plans_nothing();
    assert_eq!(unset.plan(&["reap", "--include-kept"]), ["delete Pod/j-worker-0"]);
    let explicit = dump([worker(&job, 0, "Running"), job.clone().with(policy(Some("None")))]);
    explicit.gives(&["note job-pods-kept"]);
    assert!(explicit.plan(&["reap", "--include-kept"]).is_empty());
    dump([worker(&job, 0, "Succeeded"), job]).is_quiet();
}

#[test]
fn a_trainjobs_pod_is_deleted_only_where_its_job_would_not_replace_it() {
    let job = train_job("j").with(ended("Failed"));
    let set = job_set(&job);
    let batch = node_job(&set);
    let under = |batch| dump([node_pod(&job, &batch, "Running"), batch, set.clone(), job.clone()]);
    under(batch.clone()).gives(&[LEAKED]);
    under(batch.clone()).plans_nothing();
    assert_eq!(under(batch.clone().with(ended("Failed"))).plan(&["reap"]), ["delete Pod/j-node-0-0-abcde"]);
    dump([node_pod(&job, &batch, "Running"), job]).is_quiet();
}

#[test]
fn a_finished_workflow_leaks_its_live_pods_but_not_what_it_merely_created() {
    let (flow, task) = Flow::finished("done");
    assert_eq!(dump([flow.json(), flow.pod(&task, "Running")]).plan(&["reap"]).len(), 1);
    dump([flow.json(), flow.pod(&task, "Succeeded")]).is_quiet();
    dump([flow.json(), flow.pod(&task, "Running").with(json!({"spec": {"terminationGracePeriodSeconds": 86400}}))])
        .is_quiet();
    dump([
        flow.json(),
        flow.pod(&task, "Running")
            .with(json!({"metadata": {"labels": {"workflows.argoproj.io/component": "artifact-gc"}}})),
    ])
    .is_quiet();
    dump([flow.json(), pod("made-by-a-resource-template", "Running").owned_by(&flow.0)]).is_quiet();
    let batch = batch_job("made", &flow.0).with(ended("Complete"));
    dump([flow.json(), flow.pod(&task, "Running").owned_by(&batch), batch]).is_quiet();
}

#[test]
fn a_daemon_lives_as_long_as_its_dag_and_an_agent_as_long_as_its_workflow() {
    let (mut flow, task) = Flow::running("serves");
    let inner = flow.node("serves", ".inner", "DAG", "Running");
    let daemon = flow.node(&inner, ".db", "Pod", "Succeeded");
    flow.set(&daemon, json!({"daemoned": true}));
    let pods =
        [flow.pod(&task, "Running"), flow.pod(&daemon, "Running"), flow.pod("serves-1340600742-agent", "Running")];
    dump(pods.clone().into_iter().chain([flow.json()])).is_quiet();
    flow.set(&inner, json!({"phase": "Succeeded", "finishedAt": long_ago()}));
    assert_eq!(
        dump(pods.clone().into_iter().chain([flow.json()])).plan(&["reap"]),
        [format!("delete Pod/{}", pods[1].name())]
    );
}

#[test]
fn an_orphan_is_told_by_uid() {
    let (old, new) = (mpi_job("j", 2), mpi_job("j", 2));
    let orphaned = dump([worker(&old, 1, "Running"), worker(&new, 0, "Running"), new]);
    assert_eq!(orphaned.gives(&["error pod-orphaned"])["object"]["name"], "j-worker-1");
    assert_eq!(orphaned.plan(&["reap"]), ["delete Pod/j-worker-1"]);

    let (gone, task) = Flow::running("gone");
    let orphaned = dump([gone.pod(&task, "Running"), Flow::finished("other").0.json()]);
    assert_eq!(orphaned.plan(&["reap", "wf/gone"]).len(), 1);
    assert!(orphaned.plan(&["reap", "mpijob"]).is_empty() && orphaned.plan(&["reap", "-l", "!team"]).is_empty());
}

#[test]
fn a_pod_is_no_orphan_of_an_owner_that_is_unseen_unreadable_foreign_or_one_of_two() {
    let (job, other) = (mpi_job("j", 1), mpi_job("other", 1));
    let orphan = || worker(&job, 0, "Running");
    exactly([orphan()]).is_quiet();
    dump([orphan(), other.clone().with(json!({"metadata": {"namespace": "elsewhere"}}))]).is_quiet();
    dump([orphan().with(deleted(&minutes_ago(0), &[])), other.clone()]).is_quiet();
    dump([orphan().owned_by(&object("apps/v1", "StatefulSet", "j")), other.clone()]).is_quiet();
    let mut shared = orphan();
    shared["metadata"]["ownerReferences"]
        .as_array_mut()
        .unwrap()
        .push(json!({"apiVersion": "v1", "kind": "ConfigMap", "name": "c", "uid": "c"}));
    dump([shared, other.clone()]).is_quiet();
    let unreadable = dump([orphan(), job.clone().with(json!({"status": {"conditions": "none"}})), other]);
    unreadable.gives(&["error object-unreadable"]);
    unreadable.plans_nothing();
}

#[test]
fn a_pod_with_no_owner_is_a_warning_and_needs_a_flag() {
    let job = mpi_job("j", 1);
    let unowned = worker(&job, 0, "Running").with(json!({"metadata": {"ownerReferences": null}}));
    let left = dump([unowned.clone(), mpi_job("other", 1)]);
    left.gives(&["warning pod-orphaned"]);
    left.plans_nothing();
    assert_eq!(left.plan(&["reap", "--include-unowned"]), ["delete Pod/j-worker-0"]);
    assert!(dump([unowned, job.with(succeeded())]).plan(&["reap", "--include-unowned"]).is_empty());
}

#[test]
fn a_pod_long_terminating_names_what_holds_it_and_is_left_alone() {
    let job = mpi_job("j", 1);
    let terminating =
        |since: &str| dump([worker(&job, 0, "Running").with(deleted(since, &["kueue.x-k8s.io/managed"])), job.clone()]);
    says(&terminating(&long_ago()).gives(&["warning pod-terminating"])["message"], &["kueue.x-k8s.io/managed"]);
    terminating(&long_ago()).plans_nothing();
    terminating(&minutes_ago(-1)).is_quiet();
}

#[test]
fn a_launchers_pod_is_an_orphan_without_its_job_and_advice_without_its_mpijob() {
    let job = mpi_job("j", 1);
    let batch = launcher(&job);
    let pod = || launcher_pod(&job, &batch, "Running");
    let without_batch = |job| dump([pod(), job, launcher(&mpi_job("other", 1))]);
    assert_eq!(without_batch(job.clone()).plan(&["reap"]), ["delete Pod/j-launcher-abcde"]);
    without_batch(job.clone().with(deleted(&long_ago(), &["x/y"]))).is_quiet();
    without_batch(job.clone().with(json!({"spec": {"runPolicy": {"managedBy": "kueue.x-k8s.io/multikueue"}}})))
        .is_quiet();

    let without_mpi_job = dump([pod(), batch.clone(), mpi_job("other", 1)]);
    assert_eq!(without_mpi_job.gives(&["error pod-orphaned"])["command"], "kubectl delete job/j-launcher -n ml");
    without_mpi_job.plans_nothing();
}

#[test]
fn a_pod_long_terminating_is_found_after_its_job_has_gone() {
    let held = worker(&mpi_job("gone", 1), 0, "Running").with(deleted(&long_ago(), &["kueue.x-k8s.io/managed"]));
    assert_eq!(dump([held.clone(), mpi_job("other", 1)]).gives(&["warning pod-terminating"])["gpus"], 8);
    dump([held]).is_quiet();
}
