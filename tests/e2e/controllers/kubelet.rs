//! What a scheduler and a kubelet would report about a pod. Nothing is run, and no Node exists.

use serde_json::{Value, json};

use super::name;
use crate::support::{Cluster, ago};

pub fn phase(pod: &Value) -> &str {
    pod["status"]["phase"].as_str().unwrap()
}

pub fn is_terminating(pod: &Value) -> bool {
    !pod["metadata"]["deletionTimestamp"].is_null()
}

fn bind(cluster: &Cluster, pod: &Value) {
    let binding = json!({"metadata": {"name": name(pod)}, "target": {"name": "machine"}});
    send(cluster, "POST", pod, "/binding", binding);
}

pub fn pull_image(cluster: &Cluster, pod: &Value) {
    bind(cluster, pod);
    fall_back_to_pending(cluster, pod);
}

pub fn start(cluster: &Cluster, pod: &Value) {
    bind(cluster, pod);
    let state = json!({"running": {"startedAt": ago(0)}});
    report(cluster, pod, json!({"phase": "Running", "startTime": ago(0), "podIP": "192.0.2.1"}), state);
}

pub fn exit(cluster: &Cluster, pod: &Value, code: i32) {
    let (phase, reason) = if code == 0 { ("Succeeded", "Completed") } else { ("Failed", "Error") };
    report(cluster, pod, json!({"phase": phase}), terminated(pod, code, reason));
}

/// Eviction under node pressure, which leaves the pod object in place.
pub fn evict(cluster: &Cluster, pod: &Value) {
    let status = json!({"phase": "Failed", "reason": "Evicted", "message": "The node was low on resource: memory."});
    report(cluster, pod, status, terminated(pod, 137, "Error"));
}

/// What kubelets before 1.22 could report of a dying pod once its containers had been removed.
pub fn fall_back_to_pending(cluster: &Cluster, pod: &Value) {
    report(cluster, pod, json!({"phase": "Pending"}), json!({"waiting": {"reason": "ContainerCreating"}}));
}

/// Evicts the pod as `kubectl drain` does, and says whether it was still there.
pub fn drain(cluster: &Cluster, pod: &Value) -> bool {
    let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name(pod)}});
    cluster.request("POST", &(cluster.path("Pod", name(pod)) + "/eviction"), Some(&eviction)).status < 300
}

/// Ends the deletion of a terminating pod.
pub fn remove(cluster: &Cluster, pod: &Value) {
    let options = json!({"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}});
    send(cluster, "DELETE", pod, "", options);
}

fn terminated(pod: &Value, code: i32, reason: &str) -> Value {
    let started = &pod["status"]["startTime"];
    json!({"terminated": {"exitCode": code, "reason": reason, "startedAt": started, "finishedAt": ago(0)}})
}

fn report(cluster: &Cluster, pod: &Value, mut status: Value, state: Value) {
    let ready = status["phase"] == "Running";
    let containers = pod["spec"]["containers"].as_array().unwrap().iter().map(|container| {
        let mut state = state.clone();
        // Argo's sidecar exits well when it is the work that failed.
        if container["name"] == "wait" && status["reason"].is_null() && state.get("terminated").is_some() {
            state = terminated(pod, 0, "Completed");
        }
        json!({"name": container["name"], "image": container["image"], "ready": ready, "state": state})
    });
    status["containerStatuses"] = containers.collect();
    let ready = if ready { "True" } else { "False" };
    status["conditions"] = json!([{"type": "Ready", "status": ready, "lastTransitionTime": ago(0)}]);
    send(cluster, "PATCH", pod, "/status", json!({"metadata": {"uid": pod["metadata"]["uid"]}, "status": status}));
}

/// A controller may delete the pod at any moment, which is no fault of the test.
fn send(cluster: &Cluster, method: &str, pod: &Value, subresource: &str, body: Value) {
    let response = cluster.request(method, &(cluster.path("Pod", name(pod)) + subresource), Some(&body));
    let answer = String::from_utf8_lossy(&response.body);
    assert!(matches!(response.status, 200..300 | 404 | 409) || answer.contains("metadata.uid"), "{answer}");
}
