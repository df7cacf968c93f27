use serde_json::{Value, json};

use crate::objects::advised::{Family, plain_job, pod_of_job};
use crate::objects::kubeflow::{v1_job, worker};
use crate::objects::queues::*;
use crate::objects::{Json, deployment, minutes_ago, warning};
use crate::offline::dump::{Dump, dump, says};

const WAITS: &str = "note queue-waiting";

/// A Volcano Job that needs 12 GPUs of queue `physics`.
fn queued(others: impl IntoIterator<Item = Value>) -> Dump {
    let job = pending_volcano_job("lattice");
    let group = volcano_group(&job, "physics", 12, "Pending");
    let refusal = warning(&group, "Unschedulable", "the queue's own words").with(json!({"type": "Normal"}));
    dump([job, group, refusal].into_iter().chain(others))
}

/// Queue `physics` with 8 of its 16 GPUs in use.
fn busy() -> [Value; 2] {
    let queue = volcano_queue("physics", 16).with(json!({"status": {"allocated": {GPU: 8}}}));
    [queue, volcano_group(&pending_volcano_job("plasma"), "physics", 8, "Running")]
}

#[track_caller]
fn gives(dump: Dump, findings: &[&str], words: &[&str]) {
    says(&dump.gives(findings)["message"], words);
}

#[test]
fn a_volcano_queue_is_too_small_or_merely_in_use() {
    gives(
        queued([volcano_queue("physics", 8)]),
        &["error queue-never-fits"],
        &["needs 12", "Queue physics is 8", "own words"],
    );
    let child = volcano_queue("physics", 16).with(json!({"spec": {"parent": "science"}}));
    gives(queued([child, volcano_queue("science", 10)]), &["error queue-never-fits"], &["Queue science is 10"]);
    gives(queued([volcano_queue("physics", 16), node("a", 8)]), &["warning queue-never-fits"], &["the Nodes have 8"]);
    gives(queued(busy()), &[WAITS], &["8 free", "Volcano Job ml/plasma"]);
    gives(queued([]), &[WAITS], &["Queue was not seen", "own words"]);
    let job = pending_volcano_job("lattice");
    gives(dump([job.clone()]), &[WAITS], &["PodGroups were not seen"]);
    dump([volcano_group(&job, "physics", 12, "Pending"), job, volcano_queue("physics", 16)])
        .gives(&["warning queue-waiting"]);
    let down = deployment("volcano-scheduler", "volcanosh/vc-scheduler:v1.13.0", 0);
    queued(busy().into_iter().chain([down])).gives(&["warning controller-down", "warning queue-waiting"]);
}

#[test]
fn a_volcano_queue_is_missing_or_closed() {
    gives(queued([volcano_queue("physic", 16)]), &["error queue-unavailable"], &["does not exist", "mean physic?"]);
    let closed = volcano_queue("physics", 16).with(json!({"status": {"state": "Closed"}}));
    gives(queued([closed]), &["warning queue-unavailable"], &["Closed"]);
}

#[test]
fn a_running_group_is_quiet_whatever_its_old_conditions_say() {
    let family = Family::volcano("lattice", &|object| object);
    let stale = untrue("Unschedulable", "NotEnoughTasks", "").with(json!({"status": "True"}));
    let group = volcano_group(&family.job, "physics", 99, "Running").with(conditions(&[stale]));
    dump(family.objects().into_iter().chain([group, volcano_queue("physics", 8)])).is_quiet();
}

#[test]
fn pods_that_volcano_refuses_follow_from_their_queue_or_from_a_short_gang() {
    let job = v1_job("PyTorchJob", "ddp");
    let scene = |group: Value| {
        let spec = gpus(8).with(json!({"schedulerName": "volcano"}));
        let member = json!({"metadata": {"annotations": {"scheduling.k8s.io/group-name": "ddp"}}});
        let pod = unschedulable(worker(&job, 0, "Pending"), spec, "pod group is not ready").with(member);
        dump([job.clone(), pod, group].into_iter().chain(busy()))
    };
    scene(volcano_group(&job, "physics", 12, "Pending")).gives(&[WAITS, "note pod-unschedulable"]);
    let let_in = volcano_group(&job, "physics", 8, "Inqueue");
    scene(let_in.clone()).gives(&["warning pod-unschedulable"]);
    let short = ["warning gang-incomplete", "warning pod-unschedulable"];
    gives(scene(let_in.clone().with(json!({"spec": {"minMember": 2}}))), &short, &["needs 2 pods, and the job has 1"]);
    gives(scene(let_in.with(json!({"metadata": {"name": "other"}}))), &short, &["PodGroup ddp, which does not exist"]);
}

#[test]
fn coscheduling_waits_for_ever_for_pods_that_the_job_never_makes() {
    let job = plain_job("shards");
    let scene = |message: &str, age: i64, members: u32| {
        let metadata =
            json!({"labels": {"scheduling.x-k8s.io/pod-group": "ring"}, "creationTimestamp": minutes_ago(age)});
        let pod = unschedulable(pod_of_job(&job), gpus(1), message).with(json!({"metadata": metadata}));
        dump([job.clone(), pod, coscheduling_group("ring", members)])
    };
    let too_few = "pre-filter pod shards-0 cannot find enough sibling pods";
    gives(scene(too_few, 60, 3), &["warning gang-incomplete", "warning pod-unschedulable"], &["ring needs 3 pods"]);
    scene(too_few, 1, 3).gives(&["warning pod-unschedulable"]);
    scene(NO_ROOM, 60, 1).gives(&["warning pod-unschedulable"]);
}
