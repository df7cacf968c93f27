//! A training job's failure, where the machines at hand cannot produce it: GPUs, nodes and the cluster's own doing.

use serde_json::{Value, json};

use super::{Case, case, quotes, says};
use crate::objects::advised::{Family, plain_job, pod_of_job};
use crate::objects::gang::*;
use crate::objects::kubeflow::{launcher, launcher_pod, mpi_job, worker};
use crate::objects::{Json, condition, container, minutes_ago};

const HOUR: i64 = 3600;

/// Three workers that exited with 1 an hour ago, the second of them after this patch.
fn three(second: Value, others: impl IntoIterator<Item = Value>) -> Case {
    let (job, pods) = gang("j", 3, |job| job);
    let mut pods: Vec<Value> = pods.into_iter().map(|pod| pod.with(died(1, "Error", 60))).collect();
    pods[1] = pods[1].clone().with(second);
    let case = case(job.with(failed(59)), pods.into_iter().chain(others));
    case.log("j-worker-0", steps(9, 61) + &stamped(HOUR + 8, &echo(0))).log("j-worker-2", stamped(HOUR + 8, &echo(2)))
}

fn second_says(text: &str) -> Case {
    three(json!({}), []).log("j-worker-1", stamped(HOUR + 9, text))
}

#[test]
fn a_known_cause_names_its_rank_pod_and_node_and_the_echoes_are_one_line() {
    let case = second_says(&traceback(1, "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB"));
    let fields = json!({
        "state": "failed", "cause": "gpu-out-of-memory", "blame": "user", "retry": "no",
        "pod": "j-worker-1", "rank": 1, "node": "gpu-1", "notSeen": [],
    });
    let answer = case.answers(fields);
    let sources: Vec<&Value> = answer["evidence"].as_array().unwrap().iter().map(|piece| &piece["source"]).collect();
    assert_eq!(sources, ["log of j-worker-1/main", "2 other pods"]);
    says(&answer["help"], &["batch size", "kubectl logs pod/j-worker-1 -c main"]);
}

#[test]
fn a_cause_wins_over_an_echo_that_another_clock_stamped_earlier() {
    let late = stamped(HOUR + 7, &traceback(1, "RuntimeError: CUDA error: uncorrectable ECC error encountered"));
    let answer = three(json!({}), []).log("j-worker-1", late).answers(json!({"pod": "j-worker-1", "blame": "node"}));
    assert_eq!(answer["command"], "kubectl cordon gpu-1");
}

#[test]
fn echoes_alone_name_nobody_and_say_what_was_looked_at() {
    let answer = second_says(&echo(1)).answers(json!({"cause": "unknown", "blame": "unknown", "pod": null}));
    quotes(&answer, &["3 pods and 3 logs", "Connection closed by peer"]);
}

#[test]
fn an_error_that_work_came_after_or_that_is_only_in_the_source_is_no_cause() {
    let caught = stamped(3 * HOUR, "RuntimeError: CUDA out of memory, so this batch is skipped");
    let source = "[rank1]: Traceback (most recent call last):\n[rank1]:     if 'CUDA out of memory' in text:\n[rank1]: KeyError: 'a'";
    let case = three(json!({}), []).log("j-worker-2", caught + &stamped(HOUR + 8, &echo(2)));
    let answer = case.log("j-worker-1", stamped(HOUR + 9, source)).answers(json!({"cause": "exception", "rank": 1}));
    quotes(&answer, &["KeyError"]);
}

#[test]
fn output_that_is_flushed_after_the_traceback_does_not_make_it_handled() {
    let burst = stamped(HOUR + 8, "step 1 loss 2").repeat(50);
    let log = stamped(HOUR + 9, "Traceback (most recent call last):\n  File \"a\"\nValueError: bad row") + &burst;
    three(json!({}), []).log("j-worker-1", log).answers(json!({"cause": "exception", "pod": "j-worker-1"}));
}

#[test]
fn other_languages_last_words_are_quoted() {
    for last_words in [
        "panic: runtime error: index out of range [3]",
        "Exception in thread \"main\" java.lang.IllegalStateException: closed",
        "thread 'main' panicked at src/main.rs:4:5:",
        "/app/run.sh: line 7: DATA: unbound variable",
        "  what():  vector::_M_range_check",
    ] {
        let answer = second_says(last_words).answers(json!({"cause": "exception", "pod": "j-worker-1"}));
        assert_eq!(answer["evidence"][0]["text"], last_words.trim());
    }
}

#[test]
fn a_pods_status_outranks_the_logs_and_needs_none() {
    let limits = json!({"spec": {"containers": [{"name": "main", "resources": {"limits": {"memory": "4Gi"}}}]}});
    let killed = three(died(137, "OOMKilled", 60).with(limits), []);
    quotes(&killed.answers(json!({"cause": "out-of-memory", "pod": "j-worker-1"})), &["limit of 4Gi"]);

    let preempted =
        json!({"status": {"conditions": [condition("DisruptionTarget", "PreemptionByScheduler", &minutes_ago(60))]}});
    three(preempted, [])
        .answers(json!({"cause": "disrupted", "blame": "platform", "retry": "yes", "pod": "j-worker-1"}));
    let greedy = json!({"status": {"reason": "Evicted", "message": "Pod ephemeral local storage usage exceeds the total limit"}});
    three(greedy, []).answers(json!({"cause": "ephemeral-storage-exceeded", "blame": "user"}));
}

#[test]
fn what_befell_a_pod_after_the_job_had_failed_is_no_cause() {
    for later in [died(137, "Error", 20), died(137, "Error", 20).with(json!({"status": {"reason": "Evicted"}}))] {
        three(later, []).log("j-worker-1", "").answers(json!({"cause": "unknown", "pod": null}));
    }
}

#[test]
fn a_node_is_blamed_for_a_sign_in_time_and_never_for_the_programs_own_fault() {
    let with_node = |message: &str, minutes, exception: &str| {
        let node = node_with("gpu-1", "SysLogsXIDError", "True", message, minutes);
        three(json!({}), [node]).log("j-worker-1", stamped(HOUR + 9, &traceback(1, exception)))
    };
    let vague = "RuntimeError: CUDA error: unspecified launch failure";
    quotes(&with_node("Xid 79", 58, vague).answers(json!({"blame": "node", "retry": "elsewhere"})), &["Xid 79"]);
    with_node("Xid 79", 5, vague).answers(json!({"blame": "unknown"}));
    with_node("Xid 31", 58, vague).answers(json!({"blame": "unknown"}));
    with_node("Xid 79", 58, "KeyError: 'a'").answers(json!({"blame": "user"}));

    let lost = three(
        json!({"status": {"phase": "Running"}}).with(runs(300)).with(unready(59)),
        [node_with("gpu-1", "Ready", "Unknown", "", 59)],
    );
    lost.answers(json!({"cause": "node-fault", "pod": "j-worker-1", "node": "gpu-1"}));
}

#[test]
fn nccls_watchdog_points_to_the_one_pod_that_did_not_wait() {
    let waited = |rank| {
        format!("[rank{rank}]:[E ProcessGroupNCCL.cpp:616] Watchdog caught collective operation timeout: SeqNum=7")
    };
    let case = three(died(143, "Error", 59), []).log("j-worker-0", stamped(HOUR, &waited(0)));
    let case = case.log("j-worker-2", stamped(HOUR, &waited(2)));
    let case = case.log("j-worker-1", stamped(2 * HOUR, "reading shard"));
    case.answers(json!({"cause": "collective-timeout", "pod": "j-worker-1"}));
    case.log("j-worker-1", stamped(HOUR, &waited(1))).answers(json!({"cause": "collective-timeout", "pod": null}));
}

#[test]
fn without_logs_the_first_pod_to_end_is_named_only_if_it_is_far_ahead() {
    let pod_of = |minutes| {
        let report = three(died(1, "Error", minutes), []).run(&["j", "--no-logs", "-o", "json"]).exits(0).json();
        says(&report["answers"][0]["notSeen"][0], &["--no-logs"]);
        assert_eq!(report["summary"]["complete"], false);
        report["answers"][0]["pod"].clone()
    };
    assert_eq!([pod_of(61), pod_of(70)], [Value::Null, json!("j-worker-1")]);
}

#[test]
fn a_log_gives_the_same_answer_however_it_was_saved() {
    let log = stamped(HOUR + 9, &traceback(1, "KeyError: 'caf\u{e9}'"));
    let utf16: Vec<u8> = format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let prefixed: String = log.lines().map(|line| format!("[pod/j-worker-1/main] {line}\n")).collect();
    let unstamped = traceback(1, "KeyError: 'caf\u{e9}'");
    for saved in
        [format!("\u{feff}{log}").into(), log.replace('\n', "\r\n").into(), utf16, prefixed.into(), unstamped.into()]
    {
        let answer = three(json!({}), []).log("j-worker-1", saved).answers(json!({"pod": "j-worker-1", "rank": 1}));
        assert_eq!(answer["evidence"][0]["text"], "KeyError: 'caf\u{e9}'");
    }
}

#[test]
fn what_is_quoted_has_no_credential_and_no_escape_sequence() {
    let case =
        second_says(&traceback(1, "\u{1b}[31mOSError: https://bob:HIDDEN@hub/x?token=HIDDEN \u{1b}]0;x\u{7}\u{202e}"));
    for format in ["table", "json", "yaml"] {
        let printed = case.run(&["j", "-o", format]).exits(0).stdout;
        assert!(
            printed.contains("(masked)") && !printed.contains("HIDDEN") && !printed.contains(['\u{1b}', '\u{202e}']),
            "{printed}"
        );
    }
}

#[test]
fn a_termination_message_serves_where_the_log_is_gone_and_a_snapshot_keeps_only_its_fragment() {
    let mut end = exit(1, "Error", 60);
    end["terminated"]["message"] =
        "loading customer 17\nRuntimeError: CUDA error: uncorrectable ECC error encountered".into();
    let case = three(container(json!({"state": end})), []);
    case.answers(json!({"cause": "gpu-ecc-error", "pod": "j-worker-1"}));
    let note = case.dump.gives_only(&["note job-failed"]);
    says(&note["message"], &["uncorrectable error in GPU memory"]);
    assert_eq!(note["command"], "kubectl jobdoctor why pytorchjob/j -n ml");
    let snapshot = case.dump.run(&["snapshot"]).exits(0).stdout;
    assert!(snapshot.contains("uncorrectable ECC error") && !snapshot.contains("customer"), "{snapshot}");
}

#[test]
fn a_launchers_lines_are_mapped_to_the_worker_of_their_rank() {
    let with_log = |spec: Value, log: &str| {
        let job = mpi_job("j", 3).with(json!({"spec": spec})).with(failed(59));
        let batch = launcher(&job);
        let mut objects = vec![launcher_pod(&job, &batch, "Failed").with(died(1, "Error", 60)), batch];
        objects.extend((0..3).map(|index| worker(&job, index, "Running")));
        case(job, objects).log("j-launcher-abcde", steps(5, 61) + &stamped(HOUR, log))
    };
    let log = "[1,5]<stderr>:KeyError: 'a'\n[1,0]<stderr>:HorovodInternalError: Horovod has been shut down";
    with_log(json!({"slotsPerWorker": 2}), log).answers(json!({"rank": 5, "pod": "j-worker-2"}));
    with_log(json!({"slotsPerWorker": 2, "runLauncherAsWorker": true}), log).answers(json!({"pod": "j-worker-1"}));
    let rank = |rank, host, signal| {
        format!("=   RANK {rank} PID 7 RUNNING AT {host}.j.ml.svc\n=   KILLED BY SIGNAL: {signal}\n")
    };
    let hydra = rank(0, "j-worker-0", 9) + &rank(1, "j-worker-1", 11) + &rank(2, "j-worker-2", 9);
    with_log(json!({}), &hydra).answers(json!({"cause": "crash", "rank": 1, "pod": "j-worker-1"}));
    with_log(json!({}), "KeyError: 'a'").answers(json!({"cause": "exception", "pod": null}));
}

#[test]
fn a_plain_job_fails_of_its_last_attempt_or_of_its_deadline() {
    let ending = |reason| json!({"status": {"conditions": [condition("Failed", reason, &minutes_ago(59))]}});
    let job = plain_job("j").with(ending("BackoffLimitExceeded"));
    let attempt = |name: &str, patch| pod_of_job(&job).with(json!({"metadata": {"name": name}})).with(patch);
    let attempts = [attempt("j-a", died(137, "OOMKilled", 70)), attempt("j-b", died(2, "Error", 60))];
    let retried = case(job.clone(), attempts).log("j-b", stamped(HOUR + 1, "ERROR: no such table: users"));
    quotes(&retried.answers(json!({"cause": "exit-code", "pod": "j-b"})), &["code 2", "no such table"]);
    case(plain_job("j").with(ending("DeadlineExceeded")), [])
        .answers(json!({"cause": "deadline-exceeded", "pod": null}));
}

#[test]
fn a_ray_jobs_message_quotes_its_driver() {
    let message = "Job entrypoint command failed with exit code 1, last available logs:\nModuleNotFoundError: No module named 'secret'";
    let status =
        json!({"jobDeploymentStatus": "Failed", "reason": "AppFailed", "message": message, "endTime": minutes_ago(60)});
    let case = case(Family::ray("j", &|object| object).job.with(json!({"status": status})), []);
    case.answers(json!({"state": "failed", "cause": "import-failed"}));
    assert!(!case.dump.run(&["snapshot"]).exits(0).stdout.contains("secret"));
}
