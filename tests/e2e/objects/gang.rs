//! A training job whose pods ran together, and the states that they end up in.

use serde_json::{Value, json};

use super::kubeflow::{v1_job, worker};
use super::{Json, condition, container, minutes_ago, object};

/// A Running PyTorchJob, and its workers, each on a node of its own.
pub fn gang(name: &str, workers: u32, store: impl Fn(Value) -> Value) -> (Value, Vec<Value>) {
    let roles = json!({"spec": {"pytorchReplicaSpecs": {"Worker": {"replicas": workers}}}});
    let job = store(v1_job("PyTorchJob", name).with(roles));
    let pods =
        (0..workers).map(|index| worker(&job, index, "Running").with(on(&format!("gpu-{index}"))).with(runs(300)));
    let pods = pods.collect();
    (job, pods)
}

pub fn on(node: &str) -> Value {
    json!({"spec": {"nodeName": node}})
}

pub fn runs(since_minutes: i64) -> Value {
    container(json!({"state": {"running": {"startedAt": minutes_ago(since_minutes)}}}))
}

pub fn exit(code: i64, reason: &str, minutes: i64) -> Value {
    json!({"terminated": {"exitCode": code, "reason": reason, "startedAt": minutes_ago(300), "finishedAt": minutes_ago(minutes)}})
}

/// A patch that fails a pod.
pub fn died(code: i64, reason: &str, minutes: i64) -> Value {
    container(json!({"state": exit(code, reason, minutes)})).with(json!({"status": {"phase": "Failed"}}))
}

/// A patch that gives a pod's container an earlier run, which failed.
pub fn restarted(times: u32, minutes: i64) -> Value {
    let state = json!({"running": {"startedAt": minutes_ago(minutes)}});
    container(json!({"restartCount": times, "state": state, "lastState": exit(1, "Error", minutes)}))
}

/// A patch that fails a job.
pub fn failed(minutes: i64) -> Value {
    let policy = json!({"runPolicy": {"cleanPodPolicy": "Running"}});
    let status = json!({"conditions": [condition("Failed", "Failed", &minutes_ago(minutes))], "completionTime": minutes_ago(minutes)});
    json!({"spec": policy, "status": status})
}

pub fn unready(minutes: i64) -> Value {
    json!({"status": {"conditions": [{"type": "Ready", "status": "False", "lastTransitionTime": minutes_ago(minutes)}]}})
}

/// A Node with this one condition.
pub fn node_with(name: &str, condition: &str, status: &str, message: &str, minutes: i64) -> Value {
    let condition =
        json!({"type": condition, "status": status, "message": message, "lastTransitionTime": minutes_ago(minutes)});
    object("v1", "Node", name).with(json!({"status": {"conditions": [condition]}}))
}

/// Lines as the kubelet stamps them, a tenth of a second apart from this long ago.
pub fn stamped(seconds_ago: i64, text: &str) -> String {
    let time = |line: i64| *super::NOW - jiff::SignedDuration::from_millis(seconds_ago * 1000 - line * 100);
    (0..).zip(text.lines()).map(|(line, text)| format!("{:.9} {text}\n", time(line))).collect()
}

/// A step each minute, the last of them this long ago.
pub fn steps(count: i64, minutes_ago: i64) -> String {
    (0..count).map(|step| stamped((minutes_ago + count - 1 - step) * 60, &format!("step {step} loss 2.5"))).collect()
}

pub fn traceback(rank: u32, exception: &str) -> String {
    let lines =
        ["Traceback (most recent call last):", "  File \"train.py\", line 9, in <module>", "    step()", exception];
    lines.map(|line| format!("[rank{rank}]: {line}\n")).concat()
}

pub fn echo(rank: u32) -> String {
    traceback(rank, "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.7]:4321")
}
