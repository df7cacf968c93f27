//! Takes workflows' pods through their lives, as the kubelet and Argo's executor would.

use serde_json::{Value, json};

use super::Argo;
use crate::controllers::kubelet;
use crate::support::Cluster;

const COMPLETED: &str = "workflows.argoproj.io/report-outputs-completed";

/// What the pods of a template do. It travels in a label.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Work {
    Succeeds,
    Fails,
    FailsAtFirst,
    /// Runs until the test ends it.
    Held,
    /// Attempt 0 is held, and later ones succeed.
    HeldAtFirst,
    /// Runs until the controller has ended its node, as a daemon does that gets the controller's signal.
    Serves,
}

impl Work {
    pub fn template(self, name: &str) -> Value {
        json!({"name": name, "metadata": {"labels": {"work": self}}, "container": container("main")})
    }
}

/// Without a command, the controller would ask a registry for the image's own.
pub fn container(name: &str) -> Value {
    json!({"name": name, "image": "work", "command": ["work"]})
}

pub fn node_name(pod: &Value) -> &str {
    pod["metadata"]["annotations"]["workflows.argoproj.io/node-name"].as_str().unwrap()
}

/// Moves each pod one step on. A held pod that is being deleted is left to the test.
pub fn advance(argo: &Argo) {
    let cluster = &argo.cluster;
    for pod in cluster.list("Pod").iter().filter(|pod| !kubelet::is_terminating(pod)) {
        let work = serde_json::from_value(pod["metadata"]["labels"]["work"].clone()).unwrap();
        let first_attempt = node_name(pod).ends_with("(0)");
        match (kubelet::phase(pod), work) {
            ("Pending", _) => start(cluster, pod),
            ("Running", Work::Held) => {}
            ("Running", Work::HeldAtFirst) if first_attempt => {}
            ("Running", Work::Fails) => finish(cluster, pod, 3),
            ("Running", Work::FailsAtFirst) if first_attempt => finish(cluster, pod, 1),
            ("Running", Work::Serves) if !was_told_to_stop(argo, pod) => {}
            ("Running", _) => finish(cluster, pod, 0),
            _ => {}
        }
    }
}

fn was_told_to_stop(argo: &Argo, pod: &Value) -> bool {
    if argo.is_v2() {
        pod["metadata"]["annotations"].get("workflows.argoproj.io/execution").is_some()
    } else {
        argo.node(node_name(pod))["phase"] == "Succeeded"
    }
}

pub fn start(cluster: &Cluster, pod: &Value) {
    kubelet::start(cluster, pod);
    if let Some(result) = task_result_name(pod) {
        let workflow = &pod["metadata"]["labels"]["workflows.argoproj.io/workflow"];
        let labels = json!({"workflows.argoproj.io/workflow": workflow, COMPLETED: "false"});
        let metadata = json!({"name": result, "labels": labels, "ownerReferences": pod["metadata"]["ownerReferences"]});
        // A node that runs again finds the result of its earlier run.
        let patch = json!({"metadata": {"labels": labels}});
        if cluster.request("PATCH", &cluster.path("WorkflowTaskResult", result), Some(&patch)).status == 404 {
            cluster.create(json!({"kind": "WorkflowTaskResult", "metadata": metadata}));
        }
    }
}

pub fn finish(cluster: &Cluster, pod: &Value, code: i32) {
    report_result(cluster, pod);
    kubelet::exit(cluster, pod, code);
}

pub fn report_result(cluster: &Cluster, pod: &Value) {
    label_result(cluster, pod, true);
}

pub fn label_result(cluster: &Cluster, pod: &Value, is_complete: bool) {
    if let Some(result) = task_result_name(pod) {
        // The result is gone already if the workflow has completed.
        let patch = json!({"metadata": {"labels": {COMPLETED: is_complete.to_string()}}});
        let status = cluster.request("PATCH", &cluster.path("WorkflowTaskResult", result), Some(&patch)).status;
        assert!(matches!(status, 200 | 404), "relabelling {result} gave {status}");
    }
}

/// A result is named after its node. v2 has neither results nor this annotation.
fn task_result_name(pod: &Value) -> Option<&str> {
    pod["metadata"]["annotations"]["workflows.argoproj.io/node-id"].as_str()
}
