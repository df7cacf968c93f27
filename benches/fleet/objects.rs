//! Workflows and pods as their controller leaves them, and a control plane to put them in.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value, json};

use crate::support::{Cluster, Crds, ago, eventually};

const WRITERS: usize = 8;

pub fn control_plane() -> Cluster {
    let cluster = Cluster::private(Crds::All);
    // As in Argo's own CRD. Otherwise managedFields would list every node, and double each workflow's size.
    let atomic =
        json!({"type": "object", "x-kubernetes-map-type": "atomic", "x-kubernetes-preserve-unknown-fields": true});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": atomic, "status": atomic}}});
    let version = json!({"name": "v1alpha1", "served": true, "storage": true, "schema": schema});
    cluster.patch("CustomResourceDefinition", "workflows.argoproj.io", json!({"spec": {"versions": [version]}}));
    eventually("the schema is in force", || {
        let path = cluster.path("Workflow", "").trim_end_matches('/').to_owned() + "?dryRun=All";
        let stored = cluster.request("POST", &path, Some(&workflow("probe", 2, 1))).json();
        stored["metadata"]["managedFields"][0]["fieldsV1"]["f:status"] == json!({})
    });
    cluster
}

/// Runs `create` for each number below `count`, several at a time.
pub fn fill(what: &str, count: usize, create: impl Fn(usize) + Sync) {
    eprintln!("creating {count} {what}");
    let next = AtomicUsize::new(0);
    let numbers = || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|n| *n < count);
    std::thread::scope(|scope| (0..WRITERS).for_each(|_| _ = scope.spawn(|| numbers().for_each(&create))));
}

fn node_id(workflow: &str, task: usize) -> String {
    format!("{workflow}-{}", (task as u32 + 1).wrapping_mul(2_654_435_761))
}

/// A DAG of `running` chains of tasks. The last of each chain runs: those are the tasks numbered below `running`.
pub fn workflow(name: &str, nodes: usize, running: usize) -> Value {
    let (tasks, mut graph) = (nodes - 1, Map::new());
    for task in 0..tasks {
        let (id, started) = (node_id(name, task), 3600 + (task / running) as i64 * 30);
        let mut node = json!({
            "id": id, "name": format!("{name}.t{task}"), "displayName": format!("t{task}"), "type": "Pod",
            "templateName": "work", "boundaryID": name, "phase": "Running", "startedAt": ago(started),
        });
        if let Some(next) = task.checked_sub(running) {
            node["phase"] = json!("Succeeded");
            node["finishedAt"] = json!(ago(started - 25));
            node["children"] = json!([node_id(name, next)]);
        }
        graph.insert(id, node);
    }
    let started = ago(3600 + nodes as i64 * 30);
    let firsts: Vec<String> = (tasks - running..tasks).map(|task| node_id(name, task)).collect();
    let root = json!({
        "id": name, "name": name, "displayName": name, "type": "DAG", "templateName": "main", "phase": "Running",
        "startedAt": started, "children": firsts,
    });
    graph.insert(name.to_owned(), root);
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Workflow",
        "metadata": {"name": name, "labels": {"workflows.argoproj.io/phase": "Running"}},
        "spec": {"workflowTemplateRef": {"name": "shards"}},
        "status": {"phase": "Running", "startedAt": started, "nodes": graph, "storedWorkflowTemplateSpec": {
            "entrypoint": "main",
            "templates": [{"name": "main", "dag": {"tasks": []}}, {"name": "work", "container": container("main")}],
        }},
    })
}

fn container(name: &str) -> Value {
    json!({
        "name": name,
        "image": "registry.example/ranking/shard:1.4.2",
        "command": ["python3", "-m", "ranking.shard"],
        "resources": {"limits": {"memory": "8Gi", "nvidia.com/gpu": "1"}},
    })
}

/// A running pod, with `metadata` as given.
pub fn running_pod(metadata: Value) -> Value {
    let since = ago(3600);
    let condition = |name| json!({"type": name, "status": "True", "lastTransitionTime": since});
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": {"restartPolicy": "Never", "nodeName": "gpu-17", "containers": [container("main")]},
        "status": {
            "phase": "Running",
            "startTime": since,
            "conditions": (["PodScheduled", "Initialized", "Ready"].map(condition)),
            "containerStatuses": [{
                "name": "main", "ready": true, "restartCount": 0, "image": "registry.example/ranking/shard:1.4.2",
                "imageID": "", "state": {"running": {"startedAt": since}},
            }],
        },
    })
}

/// The pod of one of a stored workflow's running tasks.
pub fn task_pod(workflow: &Value, task: usize) -> Value {
    let name = workflow["metadata"]["name"].as_str().unwrap();
    let id = node_id(name, task);
    running_pod(json!({
        "name": id,
        "labels": {"workflows.argoproj.io/workflow": name, "workflows.argoproj.io/completed": "false"},
        "annotations": {"workflows.argoproj.io/node-id": id, "workflows.argoproj.io/node-name": format!("{name}.t{task}")},
        "ownerReferences": [owner_reference(workflow)],
    }))
}

pub fn finished_job(number: usize) -> Value {
    let condition = |name| json!({"type": name, "status": "True", "lastTransitionTime": ago(3600)});
    let conditions = ["SuccessCriteriaMet", "Complete"].map(condition);
    json!({
        "kind": "Job",
        "metadata": {"name": format!("nightly-{number}")},
        "spec": {"template": {"spec": {"restartPolicy": "Never", "containers": [container("main")]}}},
        "status": {"startTime": ago(7200), "completionTime": ago(3600), "succeeded": 1, "conditions": conditions},
    })
}

pub fn pod_of_finished(job: &Value) -> Value {
    let labels = &job["spec"]["template"]["metadata"]["labels"];
    let mut pod = running_pod(
        json!({"name": job["metadata"]["name"], "labels": labels, "ownerReferences": [owner_reference(job)]}),
    );
    pod["status"] = json!({"phase": "Succeeded"});
    pod
}

pub fn unrelated_pod(number: usize) -> Value {
    let metadata = json!({"name": format!("web-{number}"), "labels": {"app": "web"}});
    json!({"kind": "Pod", "metadata": metadata, "spec": {"containers": [container("web")]}})
}

/// The entry of `metadata.ownerReferences` that makes `owner` the controller.
pub fn owner_reference(owner: &Value) -> Value {
    let (name, uid) = (&owner["metadata"]["name"], &owner["metadata"]["uid"]);
    json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name, "uid": uid, "controller": true})
}
