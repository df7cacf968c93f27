//! States that look stuck, and in which a write would harm a healthy job. Each stands beside its twin that is stuck.

use serde_json::{Value, json};

use super::dump::{Dump, dump, says};
use crate::objects::argo::{Flow, WORKFLOW_LABEL};
use crate::objects::kubeflow::*;
use crate::objects::{Json, condition, container, deleted, long_ago, minutes_ago, pod};

fn created(minutes: i64) -> Value {
    json!({"metadata": {"creationTimestamp": minutes_ago(minutes)}})
}

fn exited(minutes: i64) -> Value {
    container(json!({"state": {"terminated": {"exitCode": 1, "finishedAt": minutes_ago(minutes)}}}))
}

#[test]
fn a_daemons_shutdown_is_timed_from_the_end_of_its_dag_and_its_own_grace_period() {
    let stopped = |minutes: Option<i64>, seconds: u32, more: Value| {
        let (mut flow, task) = Flow::running("serves");
        let inner = flow.node("serves", ".inner", "DAG", "Running");
        let daemon = flow.node(&inner, ".db", "Pod", "Succeeded");
        flow.set(&daemon, json!({"podIP": "192.0.2.1"}));
        if let Some(minutes) = minutes {
            flow.set(&inner, json!({"phase": "Succeeded", "finishedAt": minutes_ago(minutes)}));
        }
        let pod = flow.pod(&daemon, "Running").with(json!({"spec": {"terminationGracePeriodSeconds": seconds}}));
        dump([flow.json(), flow.pod(&task, "Running"), pod.with(more)])
    };
    stopped(None, 30, json!({})).is_quiet();
    stopped(Some(1), 30, json!({})).is_quiet();
    stopped(Some(20), 1800, json!({})).is_quiet();
    // Its work has only just exited, and the executor is saving the outputs.
    stopped(Some(20), 30, exited(1)).is_quiet();
    assert_eq!(stopped(Some(20), 30, json!({})).plan(&["reap"]).len(), 1);
}

#[test]
fn no_remedy_touches_a_workflow_within_the_grace_of_its_retry() {
    let mut result = Flow::new("j");
    let killed = result.task("a", "Error");
    result.set(&killed, json!({"taskResultSynced": false}));
    let mut set = Flow::new("j");
    let lost = set.task("a", "Error");
    set.node(&lost, ".main", "Container", "Running");
    let mut group = Flow::new("j");
    group.passed_by_group(&["Succeeded"]);
    for flow in [Flow::superseded("j", 1).0, Flow::running("j").0, result, set, group] {
        assert_eq!(dump([flow.json()]).plan(&["repair"]), ["patch Workflow/j"]);
        dump([flow.with(json!({"status": {"startedAt": minutes_ago(1)}}))]).is_quiet();
    }
}

#[test]
fn a_task_group_is_ended_only_if_no_task_leads_the_controller_back_to_it() {
    let with_dag = |dag: Value| {
        let mut flow = Flow::new("fan");
        flow.passed_by_group(&["Succeeded"]);
        flow.0["spec"]["templates"][0]["dag"] = dag;
        let dump = dump([flow.json()]);
        assert_eq!(dump.findings().len(), 1);
        dump.plan(&["repair"]).len()
    };
    let tasks = |more: Value| json!({"tasks": [{"name": "map"}, {"name": "reduce", "depends": "map"}, more]});
    assert_eq!(with_dag(tasks(json!({"name": "merge", "depends": "reduce && map-2"}))), 1);
    assert_eq!(with_dag(tasks(json!({"name": "merge", "depends": "reduce&&!(map.Failed)"}))), 0);
    assert_eq!(with_dag(tasks(json!({"name": "merge", "dependencies": ["map"]}))), 0);
    assert_eq!(with_dag(tasks(json!({})).with(json!({"target": "reduce map"}))), 0);
    assert_eq!(with_dag(Value::Null), 0);
}

#[test]
fn a_pod_without_the_controllers_marks_is_never_deleted() {
    let (flow, task) = Flow::finished("done");
    let labelled =
        pod("made", "Running").with(json!({"metadata": {"labels": {WORKFLOW_LABEL: "done"}}})).owned_by(&flow.0);
    let relabelled = flow.pod(&task, "Running").with(json!({"metadata": {"labels": {WORKFLOW_LABEL: "kept"}}}));
    for pod in [labelled, relabelled] {
        dump([flow.json(), pod.clone()]).is_quiet();
        dump([Flow::finished("other").0.json(), pod]).is_quiet();
    }

    let job = v1_job("PyTorchJob", "j").with(succeeded()).with(policy(Some("All")));
    let own = || worker(&job, 0, "Running");
    let mut plainly_owned = own();
    plainly_owned["metadata"]["ownerReferences"][0]["controller"] = false.into();
    let without =
        |label: &str| own().with(json!({"metadata": {"labels": {format!("training.kubeflow.org/{label}"): null}}}));
    for pod in [plainly_owned, without("operator-name"), without("job-name")] {
        dump([job.clone(), pod]).is_quiet();
    }
    assert_eq!(dump([job.clone(), own()]).plan(&["reap"]), ["delete Pod/j-worker-0"]);
}

#[test]
fn a_result_that_another_task_reads_is_not_completed_without_it() {
    let patches = |reads: &str, outputs: Value| {
        let mut flow = Flow::new("pick");
        let task = flow.task("choose-1", "Running");
        flow.set(&task, json!({"taskResultSynced": false, "outputs": outputs}));
        flow.0["spec"]["templates"][0]["dag"]["tasks"] = json!([{"name": "choose-1"}, {"name": "use", "when": reads}]);
        let dump = dump([flow.json(), flow.pod(&task, "Succeeded")]);
        assert_eq!(dump.findings()[0]["rule"], "argo-task-result-incomplete");
        dump.plan(&["repair"]).len()
    };
    for reads in [
        "{{tasks.choose-1.outputs.result}}",
        "{{=tasks['choose-1'].outputs.result}}",
        r#"{{=tasks["choose-1"].outputs.result}}"#,
    ] {
        assert_eq!(
            [patches(reads, json!({"exitCode": "0"})), patches(reads, json!({"result": ""}))],
            [0, 1],
            "{reads}"
        );
    }
    assert_eq!(patches("{{tasks.other-choose-1.outputs.result}}", Value::Null), 1);
}

#[test]
fn a_result_is_left_to_the_controller_that_will_complete_it_or_run_its_node_again() {
    let mut flow = Flow::new("j");
    let task = flow.task("a", "Error");
    flow.set(&task, json!({"taskResultSynced": false}));
    let result = flow.incomplete_result(&task);
    for held_back in [json!({"suspend": true}), json!({"parallelism": 1})] {
        dump([flow.with(json!({"spec": held_back})), result.clone()]).plans_nothing();
    }
    flow.set(&task, json!({"finishedAt": minutes_ago(7)}));
    let early = dump([flow.json(), result]);
    early.plans_nothing();
    assert_eq!(early.plan(&["repair", "--grace=0s"]).len(), 2);

    let mut retried = Flow::new("j");
    retried.patch(json!({"status": {"taskResultsCompletionStatus": {"j-1": false}}}));
    retried.task("queued", "Pending");
    dump([retried.json(), retried.incomplete_result("j-1")]).is_quiet();
}

#[test]
fn a_lost_pod_is_judged_by_the_template_that_the_controller_runs() {
    let lost = |template: Value, patch: Value| {
        let mut flow = Flow::new("lost");
        flow.work(template);
        let attempt = flow.retried("a", "Running", &["Failed", "Running"]).remove(1);
        flow.set(&attempt, json!({"taskResultSynced": false}));
        flow.patch(patch);
        let dump = dump([flow.json()]);
        dump.gives(&["error argo-pod-missing"]);
        dump.actions(&["repair"]).pop().map(|action| action["reason"].clone())
    };
    let always = || json!({"retryStrategy": {"retryPolicy": "Always"}});
    let once = || json!({"retryStrategy": {"limit": 1}});
    assert_eq!(lost(always(), json!({"spec": {"templateDefaults": once()}})), None);
    says(&lost(always(), json!({"spec": once()})).unwrap(), &["will run again"]);
    says(&lost(once().with(json!({"container": null, "script": {}})), json!({})).unwrap(), &["will fail"]);
    let stored = json!({"activeDeadlineSeconds": 60, "templates": [always().with(json!({"name": "work"}))]});
    says(&lost(json!({}), json!({"status": {"storedWorkflowTemplateSpec": stored}})).unwrap(), &["will fail"]);
}

#[test]
fn a_cron_whose_when_counts_runs_keeps_a_finished_one() {
    let done = Flow::finished("run").0;
    let with_when = |when: &str| dump([done.cron("nightly").with(json!({"spec": {"when": when}})), done.json()]);
    with_when("{{cronworkflow.failed}} < 1").gives(&["error argo-cron-blocked"]);
    with_when("{{cronworkflow.failed}} < 1").plans_nothing();
    assert_eq!(with_when("{{= cronworkflow.lastScheduledTime == nil }}").edits(), ["remove status.active"]);
}

#[test]
fn an_attempt_copied_by_a_memoized_resubmit_counts_only_when_nothing_else_can_move() {
    let mut flow = Flow::new("copy");
    let ids = flow.retried("load", "Pending", &["Pending", "Running"]);
    flow.set(&ids[0], json!({"startedAt": null}));
    dump([flow.json(), flow.pod(&ids[1], "Running")]).is_quiet();
    flow.set(&ids[1], json!({"phase": "Succeeded"}));
    dump([flow.json()]).gives(&["error argo-superseded-attempt"]);
}

/// An evicted job with one of its two workers left, and a launcher Job.
fn evicted(job: Value, batch: Value, launchers: &[(&str, Value)]) -> Dump {
    let job = evicted_job("j", 2).with(job);
    let batch = launcher(&job).with(batch);
    let launchers = launchers.iter().map(|(phase, patch)| launcher_pod(&job, &batch, phase).with(patch.clone()));
    dump(workers_after_eviction(&job).into_iter().chain(launchers).chain([job.clone(), batch.clone()]))
}

#[test]
fn an_old_eviction_waits_for_the_grace_after_any_sign_of_life() {
    let none = || json!({});
    let failed = || condition("Failed", "MPIJobEvicted", &long_ago());
    let resumed = condition("Suspended", "MPIJobResumed", &minutes_ago(1)).with(json!({"status": "False"}));
    for alive in [
        evicted(none(), none(), &[("Pending", created(1))]),
        evicted(none(), ended("Failed"), &[("Failed", exited(1))]),
        evicted(none(), none(), &[("Running", deleted(&minutes_ago(1), &[]))]),
        evicted(none(), created(1), &[]),
        evicted(json!({"status": {"conditions": [failed(), resumed]}}), none(), &[]),
        evicted(json!({"metadata": {"managedFields": [{"time": minutes_ago(1)}]}}), none(), &[]),
    ] {
        says(&alive.gives(&["warning mpi-evicted-unfinished"])["message"], &["--grace counts from then"]);
        alive.plans_nothing();
        assert_eq!(alive.plan(&["repair", "--grace=30s"]), ["patch MPIJob/j"]);
    }
    assert_eq!(evicted(none(), none(), &[("Pending", created(300))]).plan(&["repair"]), ["patch MPIJob/j"]);
}

#[test]
fn an_evicted_job_that_may_carry_on_needs_the_flag_and_one_that_will_is_never_patched() {
    let none = || json!({});
    let template = json!({"spec": {"containers": [{"command": ["/etc/mpi/discover_hosts.sh"]}]}});
    let elastic = || json!({"spec": {"mpiReplicaSpecs": {"Launcher": {"template": template}}}});
    let job = evicted_job("j", 2);
    let forced = |dump: &Dump| dump.plan(&["repair", "mpijob/j", "--even-if-running"]).len();
    for doubtful in [
        evicted(elastic(), none(), &[("Pending", created(300))]),
        evicted(none(), none(), &[("Failed", exited(7))]),
        dump([worker(&job, 0, "Running"), launcher(&job), job.clone()]),
    ] {
        doubtful.plans_nothing();
        assert_eq!(forced(&doubtful), 1);
    }
    let conditions = json!([job["status"]["conditions"][0], condition("Suspended", "", &long_ago())]);
    for healthy in [
        evicted(none(), ended("Complete"), &[]),
        evicted(none(), none(), &[("Succeeded", none())]),
        evicted(json!({"status": {"conditions": conditions}}), none(), &[]),
    ] {
        healthy.gives(&["warning mpi-evicted-unfinished"]);
        assert_eq!(forced(&healthy), 0);
    }
    evicted(elastic(), none(), &[("Running", none())]).gives(&["warning mpi-evicted-unfinished"]);
    assert_eq!(evicted(elastic(), ended("Failed"), &[]).plan(&["repair"]), ["patch MPIJob/j"]);
}

#[test]
fn a_pod_that_is_new_is_not_reaped_however_old_the_end_of_its_job() {
    let job = v1_job("TFJob", "j").with(succeeded()).with(policy(Some("Running")));
    let dump = dump([worker(&job, 0, "Running"), worker(&job, 1, "Running").with(created(1)), job]);
    dump.gives(&["error pod-leaked"]);
    assert_eq!(dump.plan(&["reap"]), ["delete Pod/j-worker-0"]);
}

#[test]
fn a_job_whose_later_reading_is_unreadable_is_not_judged_by_the_earlier_one() {
    let job = train_job("j");
    let unreadable = job.clone().with(json!({"status": {"conditions": "x"}}));
    dump([job_set(&job).with(ended("Completed")), job, unreadable]).plans_nothing();
}
