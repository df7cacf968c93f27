//! `argo-superseded-attempt`

use serde_json::json;

use super::{Argo, Work, dag, with, workload};
use crate::controllers::{apply, jobdoctor, kubelet, name};

const ATTEMPT: &str = "train.shard-0(0)";

prove!(the_workflow_succeeds on v2_8, v3_5, v3_7, v4_1);
fn the_workflow_succeeds(mut argo: Argo) {
    get_stuck(&mut argo);
    apply(&argo.cluster, "argo-superseded-attempt", &["repair"]);
    argo.assert_ends("train", "Succeeded");
}

prove!(repair_waits_for_the_end on v2_8, v3_5);
fn repair_waits_for_the_end(mut argo: Argo) {
    get_stuck(&mut argo);
    jobdoctor(&argo.cluster, &["repair", "--yes", "--wait=60s"]).exits(0);
    assert_eq!(argo.phase("train"), "Succeeded");
}

prove!(repair_gives_up_on_a_stopped_controller on v2_8);
fn repair_gives_up_on_a_stopped_controller(mut argo: Argo) {
    get_stuck(&mut argo);
    argo.controller.stop();
    let run = jobdoctor(&argo.cluster, &["repair", "--yes", "--wait=2s"]).exits(1);
    assert_eq!(run.actions(), ["applied patch Workflow/train"]);
}

prove!(the_compressed_workflow_succeeds on v2_8, v3_5, v3_7, v4_1);
fn the_compressed_workflow_succeeds(mut argo: Argo) {
    supersede_an_attempt(&mut argo, 200);
    argo.controller.stop();
    // The limit is lowered only now, so that the steps above could read and write plain nodes.
    argo.controller.command.env("MAX_WORKFLOW_SIZE", "100000").env("WORKFLOW_COMPRESSION_ALGORITHM", "zstd");
    argo.controller.start();
    finish_the_other_tasks(&argo);
    assert!(argo.cluster.get("Workflow", "train")["status"]["compressedNodes"].is_string());

    // A running controller could end the workflow on the relabelled task result alone, before the nodes are written.
    argo.controller.stop();
    apply(&argo.cluster, "argo-superseded-attempt", &["repair"]);
    argo.controller.start();
    argo.assert_ends("train", "Succeeded");
}

fn get_stuck(argo: &mut Argo) {
    supersede_an_attempt(argo, 3);
    finish_the_other_tasks(argo);
}

/// Starts a DAG of retried tasks. The first one succeeds, but its attempt 0 is left Pending with its pod gone.
fn supersede_an_attempt(argo: &mut Argo, tasks: usize) {
    let retried = json!({"retryStrategy": {"limit": 3, "retryPolicy": "Always"}});
    let retried = if argo.is_v2() { with(retried, json!({"resubmitPendingPods": true})) } else { retried };
    let template = |index| if index == 0 { "preempted" } else { "shard" };
    let shards = (0..tasks).map(|index| json!({"name": format!("shard-{index}"), "template": template(index)}));
    let all = shards.chain([json!({"name": "last", "template": "last"})]).collect();
    let (preempted, shard) = (Work::HeldAtFirst.template("preempted"), Work::Succeeds.template("shard"));
    argo.controller.start();
    argo.submit(
        "train",
        json!([dag(all), with(preempted, retried.clone()), with(shard, retried), Work::Held.template("last")]),
    );
    // In stages, since a busy machine can need more than one timeout for all of them.
    for index in (1..tasks).step_by(20) {
        argo.await_node(&format!("train.shard-{index}"), "Succeeded");
    }
    argo.await_node(ATTEMPT, "Running");

    let pod = argo.pod(ATTEMPT).unwrap();
    if argo.is_v2() {
        argo.cluster.delete("Pod", name(&pod));
        argo.await_node("train.shard-0", "Succeeded");
        kubelet::fall_back_to_pending(&argo.cluster, &pod);
        argo.nudge("train");
        argo.await_node(ATTEMPT, "Pending");
        kubelet::remove(&argo.cluster, &pod);
    } else {
        // An incomplete result can make v3.7 hold the next attempt back, so it is left incomplete only afterwards.
        workload::report_result(&argo.cluster, &pod);
        kubelet::evict(&argo.cluster, &pod);
        argo.await_node("train.shard-0", "Succeeded");
        argo.controller.stop();
        kubelet::remove(&argo.cluster, &pod);
        workload::label_result(&argo.cluster, &pod, false);
        argo.overwrite_node(ATTEMPT, json!({"phase": "Pending", "message": "ContainerCreating"}));
        argo.controller.start();
    }
}

fn finish_the_other_tasks(argo: &Argo) {
    argo.release("train.last");
    argo.run_until("every pod has succeeded", || {
        argo.cluster.list("Pod").iter().all(|pod| kubelet::phase(pod) == "Succeeded")
    });
    argo.assert_stuck("train");
}
