//! The rules about single nodes of a workflow.

use serde_json::json;

use super::dump::{dump, exactly, says};
use crate::objects::argo::Flow;
use crate::objects::{Json, container, deleted, long_ago, minutes_ago};

const SUPERSEDED: &str = "error argo-superseded-attempt";
const MISSING: &str = "error argo-pod-missing";
const RESULT: &str = "error argo-task-result-incomplete";

#[test]
fn a_superseded_attempt_is_named_and_only_it_is_patched() {
    let (mut flow, stale) = Flow::superseded("maps", 3);
    flow.work(json!({"resubmitPendingPods": true}));
    let dump = dump([flow.json()]);
    says(&dump.gives(&[SUPERSEDED])["message"], &["maps.t1(0)", "v2.9.0", "resubmitPendingPods", "in the input"]);
    let node = format!("status.nodes.{stale}");
    assert_eq!(dump.edits(), [format!("{node}.phase=\"Error\""), format!("{node}.message=\"pod deleted\"")]);
    says(&dump.actions(&["repair"])[0]["reason"], &["the workflow will finish"]);
    assert!(dump.plan(&["reap"]).is_empty());
}

#[test]
fn a_superseded_attempt_takes_its_containers_and_its_result_with_it() {
    let (mut flow, stale) = Flow::superseded("maps", 1);
    let inner = flow.node(&stale, ".main", "Container", "Pending");
    flow.set(&stale, json!({"taskResultSynced": false, "daemoned": true, "finishedAt": null}));
    flow.patch(json!({"status": {"taskResultsCompletionStatus": {&stale: false}}}));
    let dump = dump([flow.json(), flow.incomplete_result(&stale)]);
    dump.gives(&[SUPERSEDED]);
    assert_eq!(dump.plan(&["repair"]), [format!("patch WorkflowTaskResult/{stale}"), "patch Workflow/maps".to_owned()]);
    let edits = dump.edits();
    for edit in [
        format!("stamp status.nodes.{stale}.finishedAt"),
        format!("unset status.nodes.{stale}.daemoned"),
        format!("status.nodes.{stale}.taskResultSynced=true"),
        format!("status.taskResultsCompletionStatus.{stale}=true"),
        format!("status.nodes.{inner}.message=\"container deleted\""),
    ] {
        assert!(edits.contains(&edit), "{edit} is not in {edits:#?}");
    }
}

#[test]
fn with_pods_unknown_a_superseded_attempt_is_found_but_not_patched() {
    let dump = exactly([Flow::superseded("maps", 1).0.json()]);
    dump.gives(&[SUPERSEDED]);
    dump.plans_nothing();
}

#[test]
fn an_attempt_is_not_superseded_by_a_hook_or_while_its_pod_lives_or_within_the_grace() {
    let (flow, stale) = Flow::superseded("maps", 1);
    dump([flow.json(), flow.pod(&stale, "Running").with(deleted(&minutes_ago(1), &[]))]).is_quiet();
    let unlabelled = json!({"metadata": {"labels": null, "annotations": null, "ownerReferences": null}});
    assert!(dump([flow.json(), flow.pod(&stale, "Running").with(unlabelled)]).plan(&["repair"]).is_empty());

    let mut flow = Flow::new("hooked");
    let ids = flow.retried("a", "Running", &["Pending"]);
    flow.node(&ids[1], ".hooks.running", "Pod", "Succeeded");
    dump([flow.json()]).is_quiet();
    let next = flow.node(&ids[1], "(1)", "Pod", "Pending");
    flow.set(&next, json!({"startedAt": minutes_ago(1)}));
    dump([flow.json()]).is_quiet();
}

#[test]
fn a_running_node_without_its_pod_is_an_error_and_the_plan_says_what_follows() {
    for (strategy, attempts, outlook) in [
        (json!({"retryPolicy": "Always", "limit": "2"}), 2, "will run again"),
        (json!({"retryPolicy": "OnError"}), 1, "will run again"),
        (json!({"retryPolicy": "Always", "limit": 1}), 2, "will fail, as it has no retries left"),
        (json!({"limit": 5}), 1, "will fail, as retryPolicy OnFailure"),
        (json!({"expression": "true"}), 1, "may run again"),
        (json!({"retryPolicy": "OnTransientError"}), 1, "may run again"),
    ] {
        let mut flow = Flow::new("lost");
        flow.patch(json!({"spec": {"templateDefaults": {"retryStrategy": strategy}}}));
        flow.retried("a", "Running", &["Failed", "Running"][2 - attempts..]);
        let dump = dump([flow.json()]);
        dump.gives(&[MISSING]);
        says(&dump.actions(&["repair"])[0]["reason"], &[outlook]);
    }
    says(&dump([Flow::running("lost").0.json()]).actions(&["repair"])[0]["reason"], &["will fail"]);
}

#[test]
fn a_referenced_templates_retry_strategy_is_the_one_that_counts() {
    let mut flow = Flow::new("lost");
    let attempt = flow.retried("a", "Running", &["Running"]).remove(0);
    flow.set(&attempt, json!({"templateName": null, "templateRef": {"name": "lib", "template": "work"}}));
    flow.patch(
        json!({"status": {"storedTemplates": {"namespaced/lib/work": {"retryStrategy": {"retryPolicy": "Always"}}}}}),
    );
    says(&dump([flow.json()]).actions(&["repair"])[0]["reason"], &["will run again"]);
}

#[test]
fn a_lost_pod_that_argo_4_would_create_again_gets_no_patch() {
    let (mut flow, task) = Flow::running("lost");
    flow.set(&task, json!({"taskResultSynced": true}));
    assert_eq!(dump([flow.json()]).plan(&["repair"]), ["patch Workflow/lost"]);
    // The controller has yet to see the result, and will when it is back.
    dump([flow.json(), flow.incomplete_result(&task)]).plans_nothing();
    flow.set(&task, json!({"taskResultSynced": false}));
    let dump = dump([flow.json()]);
    dump.gives(&[MISSING]);
    dump.plans_nothing();
}

#[test]
fn a_pod_is_matched_by_the_hash_of_its_node_name_and_a_namesakes_blocks_the_patch() {
    let (flow, task) = Flow::running("old");
    let annotations = json!({"workflows.argoproj.io/node-id": null, "workflows.argoproj.io/node-name": "old.train"});
    dump([
        flow.json(),
        flow.pod(&task, "Running").with(json!({"metadata": {"name": "any", "annotations": annotations}})),
    ])
    .is_quiet();

    let dump = dump([flow.json(), Flow::running("old").0.pod(&task, "Running")]);
    dump.gives(&[MISSING, "error pod-orphaned"]);
    assert!(dump.plan(&["repair"]).is_empty());
}

#[test]
fn a_pending_node_without_a_pod_is_patched_only_once_its_dag_has_ended() {
    for healthy in [
        json!({}),
        json!({"message": "Pod auto-restarting due to ContainerCreating"}),
        json!({"phase": "Brewing"}),
        json!({"type": "HTTP", "phase": "Running"}),
    ] {
        let mut flow = Flow::new("waits");
        let task = flow.task("a", "Pending");
        flow.set(&task, healthy);
        dump([flow.json()]).is_quiet();
    }
    let (mut flow, task) = Flow::running("waits");
    exactly([flow.json()]).is_quiet();
    flow.set(&task, json!({"phase": "Pending", "message": "PodInitializing"}));
    dump([flow.with(json!({"spec": {"suspend": true}}))]).is_quiet();
    dump([flow.json()]).gives(&["warning argo-pod-missing"]);
    dump([flow.json()]).plans_nothing();
    flow.set("waits", json!({"phase": "Failed"}));
    assert_eq!(dump([flow.json()]).plan(&["repair"]), ["patch Workflow/waits"]);
}

#[test]
fn a_finished_pod_under_an_unfinished_node_is_explained_by_its_cause_and_never_patched() {
    let (mut flow, task) = Flow::running("behind");
    flow.work(json!({"outputs": {"parameters": [{"name": "out"}]}}));
    let pod = || flow.pod(&task, "Succeeded");
    for (pod, cause) in [
        (pod(), "outputs were never reported"),
        (
            pod().with(json!({"metadata": {"labels": {"workflows.argoproj.io/completed": "true"}}})),
            "labelled completed",
        ),
        (pod().with(container(json!({"name": "wait", "state": {"running": {}}}))), "wait container"),
    ] {
        let dump = dump([flow.json(), pod]);
        says(&dump.gives(&["error argo-pod-finished"])["message"], &[cause]);
        dump.plans_nothing();
    }
    dump([flow.json(), pod().with(container(json!({"state": {"terminated": {"finishedAt": minutes_ago(1)}}})))])
        .is_quiet();
    let restarting = pod();
    flow.set(&task, json!({"restartingPodUID": restarting["metadata"]["uid"]}));
    dump([flow.json(), restarting]).is_quiet();
}

#[test]
fn an_incomplete_result_is_relabelled_first_and_no_map_is_created() {
    let mut flow = Flow::new("results");
    let task = flow.task("a", "Error");
    flow.set(&task, json!({"taskResultSynced": false}));
    let stuck = dump([flow.json(), flow.incomplete_result(&task)]);
    stuck.gives(&[RESULT]);
    assert_eq!(
        stuck.plan(&["repair"]),
        [format!("patch WorkflowTaskResult/{task}"), "patch Workflow/results".to_owned()]
    );
    assert_eq!(stuck.edits(), [format!("status.nodes.{task}.taskResultSynced=true")]);
    says(&dump([flow.json()]).gives(&[RESULT])["message"], &["RBAC"]);

    dump([flow.json(), flow.incomplete_result(&task), flow.pod(&task, "Running")]).is_quiet();
    exactly([flow.json(), flow.incomplete_result(&task)]).is_quiet();
    flow.set(&task, json!({"finishedAt": minutes_ago(7)}));
    dump([flow.json()]).is_quiet();
    dump([flow.json(), flow.incomplete_result(&task)]).gives(&["warning argo-task-result-incomplete"]);
}

#[test]
fn an_incomplete_result_is_the_cause_of_a_frozen_node_and_stays_if_outputs_would_be_lost() {
    let (mut flow, task) = Flow::running("frozen");
    flow.patch(json!({"status": {"taskResultsCompletionStatus": {&task: false}}}));
    let frozen = dump([flow.json(), flow.pod(&task, "Succeeded")]);
    frozen.gives(&[RESULT, "error argo-pod-finished"]);
    assert_eq!(frozen.findings()[1]["causedBy"]["rule"], "argo-task-result-incomplete");
    assert_eq!(frozen.plan(&["repair"]), ["patch Workflow/frozen"]);
    flow.work(json!({"outputs": {"artifacts": [{"name": "model"}]}}));
    dump([flow.json(), flow.pod(&task, "Succeeded")]).plans_nothing();
}

#[test]
fn an_incomplete_result_holds_a_node_even_where_the_status_does_not_say_so() {
    let (mut flow, task) = Flow::running("frozen");
    flow.set(&task, json!({"taskResultSynced": true}));
    dump([flow.json(), flow.pod(&task, "Running"), flow.incomplete_result(&task)]).is_quiet();
    dump([flow.json(), flow.pod(&task, "Succeeded")]).gives(&["error argo-pod-finished"]);
    let frozen = dump([flow.json(), flow.pod(&task, "Succeeded"), flow.incomplete_result(&task)]);
    frozen.gives(&[RESULT, "error argo-pod-finished"]);
    assert_eq!(frozen.plan(&["repair"]), [format!("patch WorkflowTaskResult/{task}")]);
}

#[test]
fn containers_are_ended_only_after_their_pod() {
    let (mut flow, task) = Flow::running("set");
    let inner = flow.node(&task, ".main", "Container", "Pending");
    dump([flow.json(), flow.pod(&task, "Running")]).is_quiet();
    flow.set(&task, json!({"phase": "Error", "finishedAt": long_ago()}));
    exactly([flow.json()]).is_quiet();
    let dump = dump([flow.json()]);
    dump.gives(&["error argo-container-unfinished"]);
    let node = format!("status.nodes.{inner}");
    let ended = [
        format!("{node}.phase=\"Error\""),
        format!("{node}.message=\"container deleted\""),
        format!("stamp {node}.finishedAt"),
    ];
    assert_eq!(dump.edits(), ended);
}

#[test]
fn a_memoized_resubmit_waits_for_the_containers_of_a_skipped_pod() {
    let (mut flow, task) = Flow::running("again");
    flow.set(&task, json!({"type": "Skipped", "phase": "Skipped", "finishedAt": long_ago()}));
    flow.node(&task, ".main", "Container", "Pending");
    let stuck = dump([flow.json()]);
    stuck.gives(&["error argo-resubmit-stuck"]);
    stuck.plans_nothing();

    dump([flow.with(json!({"spec": {"suspend": true}}))]).is_quiet();
    dump([flow.with(json!({"status": {"startedAt": minutes_ago(1)}}))]).is_quiet();
    dump([flow.with(json!({"status": {"nodes": {"again": {"type": "Steps"}}}}))]).is_quiet();
    let next = flow.task("next", "Running");
    dump([flow.json(), flow.pod(&next, "Running")]).is_quiet();
}

#[test]
fn a_task_group_that_was_passed_by_ends_as_its_members_did() {
    for (members, phase) in [(["Succeeded", "Skipped"], "Succeeded"), (["Failed", "Succeeded"], "Failed")] {
        let mut flow = Flow::new("group");
        let group = flow.passed_by_group(&members);
        let dump = dump([flow.json()]);
        dump.gives(&["error argo-parent-unfinished"]);
        assert_eq!(
            dump.edits(),
            [format!("status.nodes.{group}.phase=\"{phase}\""), format!("stamp status.nodes.{group}.finishedAt")]
        );
    }
}

#[test]
fn any_other_idle_parent_is_advice() {
    let mut flow = Flow::new("idle");
    let group = flow.task("map", "Running");
    flow.set(&group, json!({"type": "TaskGroup"}));
    let member = flow.node(&group, "(0:a)", "Pod", "Succeeded");
    flow.node(&member, ".onExit", "Pod", "Succeeded");
    let dump = dump([flow.json()]);
    says(&dump.gives(&["warning argo-parent-unfinished"])["message"], &["idle.map"]);
    dump.plans_nothing();
}

#[test]
fn a_parent_with_a_reason_to_wait_is_quiet() {
    let mut flow = Flow::new("waits");
    flow.passed_by_group(&["Succeeded"]);
    dump([flow.with(json!({"spec": {"suspend": true}}))]).is_quiet();
    dump([flow.with(json!({"metadata": {"managedFields": [{"time": minutes_ago(1)}]}}))]).is_quiet();
    dump([flow.json(), flow.pod("waits-1", "Pending")]).is_quiet();
    for (kind, phase) in [("Suspend", "Running"), ("Pod", "Pending"), ("Steps", "Pending")] {
        let mut flow = flow.clone();
        flow.node("waits", ".other", kind, phase);
        dump([flow.json()]).is_quiet();
    }
    flow.work(json!({"retryStrategy": {"limit": 1}}));
    flow.retried("flaky", "Running", &["Failed"]);
    dump([flow.json()]).is_quiet();
}

#[test]
fn a_task_that_reads_a_skipped_tasks_output_is_the_one_finding() {
    let mut flow = Flow::new("reads");
    let arguments = json!({"parameters": [{"name": "p", "value": "{{ tasks.a.outputs.parameters.out }}"}]});
    flow.0["spec"]["templates"][0]["dag"]["tasks"] =
        json!([{"name": "a"}, {"name": "b", "depends": "a", "arguments": arguments}]);
    let producer = flow.task("a", "Skipped");
    let stuck = dump([flow.json()]);
    says(&stuck.gives(&["error argo-unresolved-reference"])["message"], &["tasks.a.outputs.parameters.out", "Skipped"]);
    stuck.plans_nothing();

    let mut with_default = flow.clone();
    with_default.work(json!({"outputs": {"parameters": [{"name": "out", "valueFrom": {"default": "x"}}]}}));
    dump([with_default.json()]).gives(&["warning argo-parent-unfinished"]);
    flow.set(&producer, json!({"phase": "Running"}));
    dump([flow.json(), flow.pod(&producer, "Running")]).is_quiet();
}

#[test]
fn a_pod_that_does_not_finish_terminating_is_a_warning_with_its_machine() {
    let (flow, task) = Flow::running("dying");
    let pod =
        |since: &str| flow.pod(&task, "Running").with(deleted(since, &[])).with(json!({"spec": {"nodeName": "gpu-7"}}));
    let dump_of = |since: &str| dump([flow.json(), pod(since)]);
    says(&dump_of(&long_ago()).gives(&["warning argo-pod-terminating"])["message"], &["gpu-7"]);
    dump_of(&long_ago()).plans_nothing();
    dump_of(&minutes_ago(-1)).is_quiet();
}

#[test]
fn unfinished_nodes_of_a_finished_workflow_are_a_note() {
    let (mut flow, _) = Flow::finished("done");
    dump([flow.json()]).is_quiet();
    flow.task("late", "Running");
    dump([flow.json()]).gives(&["note argo-completed-unfinished-nodes"]);
    dump([flow.json()]).plans_nothing();
}

#[test]
fn a_result_is_left_open_for_a_pod_that_is_restarted_and_for_an_inline_templates_outputs() {
    let (mut flow, task) = Flow::running("restarts");
    let evicted = flow.pod(&task, "Failed");
    flow.set(
        &task,
        json!({"phase": "Pending", "taskResultSynced": false, "restartingPodUID": evicted["metadata"]["uid"]}),
    );
    dump([flow.json(), evicted, flow.incomplete_result(&task)]).is_quiet();

    let (mut flow, task) = Flow::running("inline");
    flow.0["spec"]["templates"][0]["dag"]["tasks"] =
        json!([{"name": "train", "inline": {"outputs": {"parameters": [{"name": "p"}]}}}]);
    flow.set(&task, json!({"templateName": null, "taskResultSynced": false}));
    dump([flow.json(), flow.pod(&task, "Succeeded")]).plans_nothing();
}
