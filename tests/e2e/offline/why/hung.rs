//! Jobs whose pods run: those that hang, and the healthy ones that look like them.

use serde_json::{Value, json};

use super::{Case, case, quotes, says};
use crate::objects::Json;
use crate::objects::gang::*;

/// Two workers, the second after this patch. Only the first prints.
fn two(second: Value, log: String) -> Case {
    let (job, mut pods) = gang("j", 2, |job| job);
    pods[1] = pods[1].clone().with(second);
    case(job, pods).log("j-worker-0", log).log("j-worker-1", stamped(300 * 60, "rank 1 is up"))
}

fn printing(log: String) -> Case {
    two(json!({}), log)
}

fn healthy() -> Value {
    json!({"state": "running", "cause": null, "pod": null})
}

#[test]
fn silence_for_many_times_the_logs_own_rhythm_is_a_hang_that_names_nobody() {
    let answer =
        printing(steps(30, 40)).answers(json!({"state": "hung", "cause": "silent", "blame": "unknown", "pod": null}));
    quotes(&answer, &["hung for 40m", "step 29"]);
    printing(steps(30, 10)).answers(healthy());
}

#[test]
fn a_checkpoint_a_compile_and_a_pause_with_a_precedent_are_healthy() {
    for slow in ["saving checkpoint at step 30", "Compiling the model"] {
        printing(steps(30, 151) + &stamped(150 * 60, slow)).answers(healthy());
    }
    printing(steps(30, 151) + &stamped(150 * 60, "saved checkpoint")).answers(json!({"state": "hung"}));
    printing(steps(10, 100) + &steps(10, 60)).answers(healthy());
}

#[test]
fn a_job_that_hardly_prints_has_no_rhythm_to_judge_by() {
    let answer = printing(stamped(290 * 60, "loading\nready\ntraining")).answers(healthy());
    says(&answer["summary"], &["too little"]);
}

#[test]
fn a_caught_exception_is_healthy_and_an_uncaught_one_explains_the_silence_after_it() {
    let caught = stamped(20 * 60, "Traceback (most recent call last):\n  File \"a\"\nOSError: upload failed");
    printing(steps(9, 21) + &caught + &steps(9, 1)).answers(healthy());
    let case = printing(steps(30, 40)).log("j-worker-1", stamped(40 * 60 - 5, &traceback(1, "KeyError: 'a'")));
    case.answers(json!({"state": "hung", "cause": "exception", "pod": "j-worker-1", "rank": 1}));
}

#[test]
fn a_log_that_was_not_read_or_has_no_times_is_not_silence() {
    let (job, pods) = gang("j", 2, |job| job);
    let answer = case(job, pods).log("j-worker-0", steps(30, 120)).answers(healthy());
    says(&answer["notSeen"][0], &["j-worker-1"]);
    let removed = "unable to retrieve container logs for containerd://0123";
    printing(steps(30, 120)).log("j-worker-1", removed).answers(healthy());
    printing("step 1 loss 2\n".repeat(30)).log("j-worker-1", "up").answers(healthy());
}

#[test]
fn lines_about_waiting_are_no_progress() {
    let waits: String =
        (0..24).map(|round| stamped((120 - round * 5) * 60, &format!("waiting for peers, round {round}"))).collect();
    quotes(&printing(stamped(200 * 60, "up") + &waits).answers(json!({"state": "hung"})), &["round 23"]);
}

#[test]
fn horovod_names_the_rank_that_it_misses_again_and_again() {
    let warning = |minutes: i64| stamped(minutes * 60, "Missing ranks:\n1: [allreduce.bias]");
    printing(steps(9, 30) + &warning(20) + &warning(10))
        .answers(json!({"state": "hung", "cause": "rank-stalled", "rank": 1, "pod": "j-worker-1"}));
    printing(steps(9, 12) + &warning(10)).answers(healthy());
    printing(steps(9, 30) + &warning(20) + &warning(10) + &steps(2, 1)).answers(healthy());
}

#[test]
fn a_pod_that_restarted_alone_hangs_the_job_unless_steps_follow() {
    let with_steps = |until| {
        let case = two(restarted(1, 60), steps(9, until)).log("j-worker-1", stamped(59 * 60, "rank 1 is up"));
        case.file(
            "j-worker-1",
            "main.previous.log",
            stamped(3601, &traceback(1, "RuntimeError: uncorrectable ECC error")),
        )
    };
    with_steps(61).answers(json!({"state": "hung", "cause": "gpu-ecc-error", "pod": "j-worker-1"}));
    with_steps(1).answers(healthy());
}

#[test]
fn a_dead_or_lost_peer_is_a_hang_unless_the_others_go_on() {
    let dead = |until| {
        two(died(1, "Error", 60), steps(9, until)).log("j-worker-1", stamped(3601, &traceback(1, "KeyError: 'a'")))
    };
    dead(61).answers(json!({"state": "hung", "cause": "exception", "pod": "j-worker-1"}));
    dead(1).answers(json!({"state": "running", "cause": "job-peer-dead"}));

    let (job, mut pods) = gang("j", 2, |job| job);
    pods[1] = pods[1].clone().with(unready(60));
    pods.push(node_with("gpu-1", "Ready", "Unknown", "Kubelet stopped posting node status.", 60));
    case(job, pods).answers(
        json!({"state": "hung", "cause": "pod-node-lost", "blame": "node", "pod": "j-worker-1", "node": "gpu-1"}),
    );
}
