//! The ways in which a workflow waits or stalls that no patch mends.

use serde_json::{Value, json};

use crate::objects::argo::Flow;
use crate::objects::gang::{exit, unready};
use crate::objects::{Json, condition, container, deleted, long_ago, minutes_ago, object, warning};
use crate::offline::dump::{dump, says};

/// A workflow that holds one mutex as a whole, and has a task that waits for another, which `holder` has.
fn locking(name: &str, held: &str, wanted: &str, holder: &str) -> Flow {
    let (held, wanted) = (format!("ml/Mutex/{held}"), format!("ml/Mutex/{wanted}"));
    let mut flow = Flow::new(name);
    let task = flow.task("write", "Pending");
    flow.set(&task, json!({"synchronizationStatus": {"waiting": wanted}}));
    let entry = |lock: &str, holder: &str| json!([{"mutex": lock, "holder": format!("ml/{holder}")}]);
    let mutex = json!({"holding": entry(&held, name), "waiting": entry(&wanted, holder)});
    flow.patch(json!({"status": {"synchronization": {"mutex": mutex}}}));
    flow
}

#[test]
fn a_lock_is_a_deadlock_only_where_its_holder_waits_in_turn() {
    says(
        &dump([locking("j", "a", "a", "j").json()]).gives_only(&["error argo-lock-deadlock"])["message"],
        &["holds itself"],
    );
    let (j, k) = (locking("j", "a", "b", "k"), locking("k", "b", "a", "j"));
    dump([j.json(), k.json()]).gives_only(&["error argo-lock-deadlock"; 2]);

    let (mut busy, task) = Flow::running("k");
    busy.patch(
        json!({"status": {"synchronization": {"mutex": {"holding": [{"mutex": "ml/Mutex/b", "holder": "ml/k"}]}}}}),
    );
    let finding = dump([j.json(), busy.json(), busy.pod(&task, "Running")]).gives_only(&["note argo-lock-wait"]);
    says(&finding["message"], &["held by ml/k"]);
}

#[test]
fn a_daemon_deadlocks_a_workflow_only_if_it_fills_the_parallelism() {
    let with_limit = |limit: u32, next: bool| {
        let (mut flow, daemon) = Flow::running("j");
        flow.set(&daemon, json!({"daemoned": true}));
        flow.patch(json!({"spec": {"parallelism": limit}}));
        let next = next.then(|| flow.task("run", "Running")).map(|task| flow.pod(&task, "Running"));
        dump([flow.json(), flow.pod(&daemon, "Running")].into_iter().chain(next))
    };
    with_limit(1, false).gives_only(&["error argo-daemon-deadlock"]);
    with_limit(2, false).gives_only(&["warning argo-parent-unfinished"]);
    with_limit(2, true).gives_only(&[]);
}

#[test]
fn a_daemon_that_never_becomes_ready_holds_its_node_pending() {
    let mut flow = Flow::new("j");
    let daemon = flow.task("db", "Pending");
    dump([flow.json(), flow.pod(&daemon, "Running").with(unready(60))]).gives_only(&["warning pod-not-ready"]);
    flow.set(&daemon, json!({"phase": "Running"}));
    dump([flow.json(), flow.pod(&daemon, "Running").with(unready(60))]).gives_only(&[]);
}

#[test]
fn a_sidecar_is_to_blame_only_once_the_outputs_are_saved() {
    let (flow, task) = Flow::running("j");
    let with_wait = |wait: Value| {
        let states = [("main", exit(0, "Completed", 60)), ("wait", wait), ("istio-proxy", json!({"running": {}}))];
        let statuses = states.map(|(name, state)| json!({"name": name, "state": state}));
        dump([flow.json(), flow.pod(&task, "Running").with(json!({"status": {"containerStatuses": statuses}}))])
    };
    with_wait(exit(0, "Completed", 59)).gives_only(&["warning pod-sidecar-running"]);
    with_wait(json!({"running": {}})).gives_only(&[]);
}

#[test]
fn an_http_step_that_is_never_answered_points_to_the_agents_rights() {
    let since = |minutes, phase: &str| {
        let mut flow = Flow::new("j");
        let call = flow.task("ping", phase);
        flow.set(&call, json!({"type": "HTTP", "startedAt": minutes_ago(minutes)}));
        let agent = json!({"metadata": {"annotations": null, "labels": {"workflows.argoproj.io/component": "agent"}}});
        dump([flow.json(), flow.pod("j-agent", "Running").with(agent)])
    };
    says(&since(60, "Pending").gives_only(&["warning argo-agent-silent"])["help"], &["workflowtasksets/status"]);
    since(1, "Pending").gives_only(&[]);
    since(60, "Running").gives_only(&[]);
}

#[test]
fn a_postponed_workflow_is_a_note_only_while_others_run() {
    let message = "Workflow processing has been postponed because too many workflows are already running";
    let postponed = Flow::new("j").with(json!({"status": {"phase": "Pending", "nodes": null, "message": message}}));
    says(&dump([postponed.clone()]).gives_only(&["warning argo-postponed"])["help"], &["namespaceParallelism"]);
    let (other, task) = Flow::running("busy");
    let finding = dump([postponed, other.json(), other.pod(&task, "Running")]).gives_only(&["note argo-postponed"]);
    says(&finding["message"], &["ml/busy"]);
}

#[test]
fn a_back_off_and_a_suspend_step_are_notes_and_any_other_message_is_quoted() {
    let mut flow = Flow::new("j");
    flow.work(json!({"retryStrategy": {"limit": 3}}));
    let ids = flow.retried("a", "Running", &["Failed"]);
    flow.set(&ids[1], json!({"message": "Backoff for 4 hours 0 minutes"}));
    dump([flow.json()]).gives_only(&["note argo-retry-wait"]);

    let mut flow = Flow::new("j");
    let gate = flow.task("approve", "Running");
    flow.set(&gate, json!({"type": "Suspend"}));
    says(&dump([flow.json()]).gives_only(&["note job-suspended"])["message"], &["approve"]);

    let message = "Waiting for a PVC to be created. persistentvolumeclaims is forbidden";
    let waiting = flow.with(json!({"status": {"phase": "Pending", "nodes": null, "message": message}}));
    says(&dump([waiting]).gives_only(&["warning job-stalled"])["message"], &["Waiting for a PVC"]);
}

#[test]
fn a_cron_workflow_is_silent_when_it_errs_or_is_overdue() {
    let cron = |spec: Value, status: Value| {
        dump([object("argoproj.io/v1alpha1", "CronWorkflow", "j").with(json!({"spec": spec, "status": status}))])
    };
    let often = || json!({"schedules": ["*/15 * * * *"]});
    let error = condition("SpecError", "", &long_ago()).with(json!({"message": "template x not found"}));
    let recent = json!({"lastScheduledTime": minutes_ago(10)});
    says(
        &cron(often(), recent.clone().with(json!({"conditions": [error]}))).gives_only(&["warning argo-cron-silent"])["message"],
        &["template x"],
    );
    says(&cron(often(), json!({})).gives_only(&["warning argo-cron-silent"])["message"], &["never run"]);

    cron(often(), recent).gives_only(&[]);
    for spec in [
        json!({"schedule": "CRON_TZ=UTC 0 3 * * *"}),
        often().with(json!({"suspend": true})),
        often().with(json!({"when": "false"})),
    ] {
        cron(spec, json!({})).gives_only(&[]);
    }
}

#[test]
fn pods_that_pod_gc_should_have_deleted_are_advice() {
    let with = |policy: Value, phase: &str| {
        let (mut flow, task) = Flow::finished("j");
        flow.patch(json!({"spec": {"podGC": policy}}));
        dump([flow.json(), flow.pod(&task, phase)])
    };
    let left = with(json!({"strategy": "OnPodCompletion"}), "Succeeded");
    says(&left.gives_only(&["warning pod-leaked"])["message"], &["OnPodCompletion"]);
    left.plans_nothing();
    with(json!({"strategy": "OnPodSuccess"}), "Failed").gives_only(&[]);
    for more in
        [json!({"deleteDelayDuration": "24h"}), json!({"deleteDelayDuration": "-1s"}), json!({"labelSelector": {}})]
    {
        with(json!({"strategy": "OnPodCompletion"}).with(more), "Succeeded").gives_only(&[]);
    }
}

#[test]
fn a_gc_pod_that_cannot_start_does_not_count_as_at_work() {
    let (mut flow, _) = Flow::finished("j");
    flow.patch(deleted(&long_ago(), &["workflows.argoproj.io/artifact-gc"]));
    let labels =
        json!({"metadata": {"annotations": null, "labels": {"workflows.argoproj.io/component": "artifact-gc"}}});
    let collector = flow
        .pod("j-artgc", "Pending")
        .with(labels)
        .with(container(json!({"state": {"waiting": {"reason": "ImagePullBackOff"}}})));
    let pull = warning(&collector, "Failed", "manifest unknown");
    let finding = dump([flow.json(), collector, pull]).gives_only(&["error argo-finalizer-stuck"]);
    says(&finding["message"], &["cannot start", "manifest unknown"]);
}

#[test]
fn a_dag_that_stays_pending_while_it_runs_is_judged_and_gets_no_patch() {
    let mut flow = Flow::new("j");
    flow.passed_by_group(&["Succeeded"]);
    flow.set("j", json!({"phase": "Pending"}));
    dump([flow.json()]).gives_only(&["warning argo-parent-unfinished"]);
    dump([flow.json()]).plans_nothing();
}

#[test]
fn a_finished_pod_under_an_open_node_quotes_the_init_container_that_failed() {
    let (flow, task) = Flow::running("j");
    let mut end = exit(2, "Error", 60);
    end["terminated"]["message"] = "no such bucket".into();
    let pod =
        flow.pod(&task, "Failed").with(json!({"status": {"initContainerStatuses": [{"name": "fetch", "state": end}]}}));
    says(&dump([flow.json(), pod]).gives_only(&["error argo-pod-finished"])["message"], &["fetch", "no such bucket"]);
}
