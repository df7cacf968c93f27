//! `why` and `snapshot --logs`, with logs that the real API server fetches from a stand-in for the kubelet.

use serde_json::{Value, json};

use crate::objects::Json;
use crate::objects::gang::*;
use crate::offline::dump::says;
use crate::support::{Cluster, LogRequest, Proxy, Reply, Response, Run, run};

const HOUR: i64 = 3600;

/// A job `j` of three pods, on one node whose kubelet is returned.
fn job_on_kubelet(
    cluster: &Cluster,
    has_failed: bool,
    serve: impl Fn(&LogRequest) -> Reply + Send + Sync + 'static,
) -> Proxy {
    let node = format!("{}-node", cluster.namespace);
    let (job_end, pod_end) = if has_failed { (failed(59), died(1, "Error", 60)) } else { (json!({}), json!({})) };
    let (_, pods) = gang("j", 3, |job| cluster.create(job.with(job_end.clone())));
    pods.into_iter().for_each(|pod| _ = cluster.create(pod.with(on(&node)).with(pod_end.clone())));
    cluster.kubelet(&node, serve)
}

/// The second pod's log is `culprit`, and the others' are echoes.
fn failed_with(cluster: &Cluster, culprit: impl Fn(&LogRequest) -> Reply + Send + Sync + 'static) -> Proxy {
    let echoes = steps(9, 61) + &stamped(HOUR + 8, &echo(0));
    job_on_kubelet(cluster, true, move |asked| {
        if asked.pod == "j-worker-1" { culprit(asked) } else { asked.tail_of(echoes.as_bytes()) }
    })
}

fn answer(run: Run) -> Value {
    run.exits(0).json()["answers"][0].take()
}

fn cause() -> String {
    stamped(HOUR + 9, &traceback(1, "KeyError: 'a' at https://hub/x?token=HIDDEN"))
}

#[test]
fn one_tail_of_each_pod_is_read_and_inspect_reads_none() {
    let cluster = Cluster::shared();
    let kubelet = failed_with(&cluster, |asked| asked.tail_of(cause().as_bytes()));
    assert_eq!(cluster.run(&["inspect", "-o", "json"]).exits(0).rules(), ["job-failed"]);
    assert!(kubelet.requests().is_empty());
    for (round, name) in (1..).zip([&["j"][..], &["pod/j-worker-2"], &["pytorchjob", "j"], &[]]) {
        let answer = answer(cluster.run(&[&["why", "-o", "json"], name].concat()));
        assert_eq!((&answer["pod"], &answer["rank"]), (&json!("j-worker-1"), &json!(1)), "{answer:#}");
        assert_eq!(kubelet.requests().len(), 3 * round);
    }
    assert!(
        kubelet
            .requests()
            .iter()
            .all(|request| request.path.contains("tailLines=300") && request.path.contains("timestamps=true"))
    );
    assert_eq!(answer(cluster.run(&["why", "j", "--no-logs", "-o", "json"]))["cause"], "unknown");
    assert_eq!(kubelet.requests().len(), 12);
    says(&cluster.run(&["why", "nosuch"]).exits(2).stderr.into(), &["nosuch", &cluster.namespace]);
}

#[test]
fn only_a_tail_with_no_cause_is_read_further_back() {
    let cluster = Cluster::shared();
    let log = cause() + &stamped(HOUR + 8, "frame #1: unwinding").repeat(2000);
    let kubelet = failed_with(&cluster, move |asked| asked.tail_of(log.as_bytes()));
    assert_eq!(answer(cluster.run(&["why", "j", "-o", "json"]))["cause"], "exception");
    let further: Vec<String> = kubelet.requests().into_iter().skip(3).map(|request| request.path).collect();
    assert!(
        matches!(&further[..], [only] if only.contains("j-worker-1") && only.contains("tailLines=10000")),
        "{further:?}"
    );
}

#[test]
fn bars_colours_stray_bytes_and_a_line_of_100_mb_give_an_answer_from_the_rest() {
    let cluster = Cluster::shared();
    let mut log = stamped(HOUR + 20, "\u{1b}[32m 10%|#   | 1/10\r 20%|##  | 2/10\0").into_bytes();
    log.extend(b"\xff\xfe\0\n");
    log.resize(100_000_000, b'x');
    log.extend(format!("\n{}", cause()).bytes());
    let _kubelet = failed_with(&cluster, move |_| Reply::Answer(Response::new(200, log.clone())));
    let answer = answer(cluster.run(&["why", "j", "--request-timeout=0", "-o", "json"]));
    assert_eq!((&answer["cause"], &answer["notSeen"]), (&json!("exception"), &json!([])), "{answer:#}");
}

#[test]
fn a_dead_kubelet_and_a_missing_right_are_not_seen_and_leave_the_exit_status_alone() {
    for (hangs, reason) in [(true, "within 3s"), (false, "could not get it")] {
        let cluster = Cluster::shared();
        let _kubelet = job_on_kubelet(&cluster, true, move |asked| match asked.pod.as_str() {
            "j-worker-0" if hangs => Reply::Hang,
            "j-worker-0" => Reply::Drop,
            "j-worker-1" => asked.tail_of(cause().as_bytes()),
            _ => asked.tail_of(stamped(HOUR + 8, &echo(2)).as_bytes()),
        });
        let timeout = if hangs { "--request-timeout=3s" } else { "--request-timeout=30s" };
        let answer = answer(cluster.run(&["why", "pytorchjob/j", timeout, "-o", "json"]));
        assert_eq!(answer["pod"], "j-worker-1");
        says(&answer["notSeen"][0], &["j-worker-0", reason]);
    }
    let cluster = Cluster::shared();
    let _kubelet = failed_with(&cluster, |asked| asked.tail_of(cause().as_bytes()));
    let rights =
        json!([{"apiGroups": ["", "kubeflow.org"], "resources": ["pods", "pytorchjobs"], "verbs": ["get", "list"]}]);
    let answer = answer(cluster.run_with(&cluster.kubeconfig_for(rights), &["why", "j", "-o", "json"]));
    assert_eq!((&answer["state"], &answer["cause"]), (&json!("failed"), &json!("unknown")));
    says(&answer["notSeen"][0], &["pods/log is forbidden"]);
}

#[test]
fn a_healthy_job_costs_one_log_and_a_silent_one_is_read_whole_before_it_is_called_hung() {
    for (minutes, state, requests) in [(1, "running", 1), (60, "hung", 4)] {
        let cluster = Cluster::shared();
        let kubelet = job_on_kubelet(&cluster, false, move |asked| {
            asked.tail_of(if asked.pod == "j-worker-0" { steps(400, minutes) } else { String::new() }.as_bytes())
        });
        assert_eq!(answer(cluster.run(&["why", "j", "-o", "json"]))["state"], state);
        assert_eq!(kubelet.requests().len(), requests);
    }
}

#[test]
fn the_previous_run_is_asked_for_after_a_restart() {
    let cluster = Cluster::shared();
    let _kubelet = job_on_kubelet(&cluster, false, |asked| match (asked.pod.as_str(), asked.previous) {
        ("j-worker-1", true) => asked.tail_of(cause().as_bytes()),
        ("j-worker-0", false) => asked.tail_of(steps(9, 61).as_bytes()),
        _ => asked.tail_of(b""),
    });
    cluster.patch_status("Pod", "j-worker-1", restarted(1, 60)["status"].clone());
    let answer = answer(cluster.run(&["why", "j", "-o", "json"]));
    assert_eq!(
        (&answer["state"], &answer["evidence"][0]["source"]),
        (&json!("hung"), &json!("previous log of j-worker-1/main"))
    );
}

#[test]
fn a_snapshot_holds_logs_only_when_asked_and_then_gives_the_same_answer() {
    let cluster = Cluster::shared();
    let kubelet = failed_with(&cluster, |asked| asked.tail_of(cause().as_bytes()));
    cluster.run(&["snapshot"]).exits(0);
    assert!(kubelet.requests().is_empty());

    let (file, logs) = (cluster.dir().join("snapshot.json"), cluster.dir().join("logs"));
    let (file, logs) = (file.to_str().unwrap(), logs.to_str().unwrap());
    std::fs::write(file, cluster.run(&["snapshot", "pytorchjob/j", "--logs", logs]).exits(0).stdout).unwrap();
    let saved = std::fs::read_to_string(format!("{logs}/{}/j-worker-1/main.log", cluster.namespace)).unwrap();
    assert!(saved.contains("KeyError") && !saved.contains("HIDDEN"), "{saved}");
    let (live, replayed) = (
        answer(cluster.run(&["why", "j", "-o", "json"])),
        answer(run(&["why", "j", "-f", file, "--logs", logs, "-o", "json"])),
    );
    for field in ["cause", "pod", "rank", "node", "evidence", "notSeen"] {
        assert_eq!(live[field], replayed[field], "{field}");
    }
}
