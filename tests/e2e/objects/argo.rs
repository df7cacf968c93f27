//! Workflows, their pods and their task results.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{Json, long_ago, minutes_ago, object, pod};

const API: &str = "argoproj.io/v1alpha1";
pub const WORKFLOW_LABEL: &str = "workflows.argoproj.io/workflow";
pub const RESULT_LABEL: &str = "workflows.argoproj.io/report-outputs-completed";

/// A Running workflow whose root is a DAG. Nodes are named by their id.
#[derive(Clone)]
pub struct Flow(pub Value);

impl Flow {
    pub fn new(name: &str) -> Self {
        let templates =
            json!([{"name": "main", "dag": {"tasks": []}}, {"name": "work", "container": {"image": "example"}}]);
        let root = json!({"id": name, "name": name, "displayName": name, "type": "DAG", "templateName": "main", "phase": "Running", "startedAt": minutes_ago(600)});
        let status = json!({"phase": "Running", "startedAt": minutes_ago(600), "nodes": {name: root}});
        Self(
            object(API, "Workflow", name)
                .with(json!({"spec": {"entrypoint": "main", "templates": templates}, "status": status})),
        )
    }

    /// A DAG of retried tasks, all Succeeded at their second attempt, and the first attempt of one fallen back to Pending.
    pub fn superseded(name: &str, tasks: usize) -> (Self, String) {
        let mut flow = Self::new(name);
        flow.work(json!({"retryStrategy": {"limit": 3, "retryPolicy": "Always"}}));
        let attempts: Vec<_> =
            (0..tasks).map(|task| flow.retried(&format!("t{task}"), "Succeeded", &["Failed", "Succeeded"])).collect();
        let stale = attempts[tasks / 2][0].clone();
        flow.set(&stale, json!({"phase": "Pending", "message": "ContainerCreating"}));
        (flow, stale)
    }

    /// One Running task.
    pub fn running(name: &str) -> (Self, String) {
        let mut flow = Self::new(name);
        let task = flow.task("train", "Running");
        (flow, task)
    }

    /// Finished, with its one task.
    pub fn finished(name: &str) -> (Self, String) {
        let mut flow = Self::new(name);
        let task = flow.task("train", "Succeeded");
        flow.set(name, json!({"phase": "Succeeded", "finishedAt": long_ago()}));
        flow.patch(json!({"status": {"phase": "Succeeded", "finishedAt": long_ago()}}));
        (flow, task)
    }

    /// Adds a node under `parent`, named as that and `suffix`.
    pub fn node(&mut self, parent: &str, suffix: &str, kind: &str, phase: &str) -> String {
        let workflow = self.0.name().to_owned();
        let nodes = &mut self.0["status"]["nodes"];
        let name = format!("{}{suffix}", nodes[parent]["name"].as_str().unwrap());
        let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let id = format!("{workflow}-{hash}");
        let encloses = kind == "Container" || ["DAG", "Steps"].iter().any(|kind| nodes[parent]["type"] == *kind);
        let boundary = if encloses { parent.into() } else { nodes[parent]["boundaryID"].clone() };
        let display = suffix
            .strip_prefix('.')
            .map_or(format!("{}{suffix}", nodes[parent]["displayName"].as_str().unwrap()), str::to_owned);
        let finished = (!matches!(phase, "Pending" | "Running")).then(long_ago);
        nodes[&id] = json!({
            "id": id, "name": name, "displayName": display, "type": kind, "templateName": "work", "phase": phase,
            "boundaryID": boundary, "startedAt": minutes_ago(300), "finishedAt": finished,
        });
        self.link(parent, &id);
        id
    }

    pub fn link(&mut self, parent: &str, child: &str) {
        match &mut self.0["status"]["nodes"][parent]["children"] {
            Value::Array(children) => children.push(child.into()),
            none => *none = json!([child]),
        }
    }

    pub fn task(&mut self, name: &str, phase: &str) -> String {
        let root = self.0.name().to_owned();
        self.node(&root, &format!(".{name}"), "Pod", phase)
    }

    /// Returns the attempts, and then the Retry node.
    pub fn retried(&mut self, name: &str, phase: &str, attempts: &[&str]) -> Vec<String> {
        let retry = self.task(name, phase);
        self.set(&retry, json!({"type": "Retry"}));
        let attempts =
            attempts.iter().enumerate().map(|(number, phase)| self.node(&retry, &format!("({number})"), "Pod", phase));
        attempts.chain([retry.clone()]).collect()
    }

    /// A TaskGroup left Running, though its members have ended and the task after it has run.
    pub fn passed_by_group(&mut self, members: &[&str]) -> String {
        let group = self.task("map", "Running");
        self.set(&group, json!({"type": "TaskGroup"}));
        let after = self.task("reduce", "Succeeded");
        for (index, phase) in members.iter().enumerate() {
            let member = self.node(&group, &format!("({index}:x)"), "Pod", phase);
            self.link(&member, &after);
        }
        group
    }

    pub fn set(&mut self, id: &str, fields: Value) {
        json_patch::merge(&mut self.0["status"]["nodes"][id], &fields);
    }

    pub fn patch(&mut self, patch: Value) {
        json_patch::merge(&mut self.0, &patch);
    }

    /// Changes the template that every task runs.
    pub fn work(&mut self, fields: Value) {
        json_patch::merge(&mut self.0["spec"]["templates"][1], &fields);
    }

    pub fn with(&self, patch: Value) -> Value {
        self.0.clone().with(patch)
    }

    pub fn json(&self) -> Value {
        self.0.clone()
    }

    pub fn pod(&self, id: &str, phase: &str) -> Value {
        let name = self.0.name();
        let metadata = json!({"labels": {WORKFLOW_LABEL: name}, "annotations": {"workflows.argoproj.io/node-id": id}});
        pod(&id.replacen(name, &format!("{name}-work"), 1), phase).with(json!({"metadata": metadata})).owned_by(&self.0)
    }

    pub fn incomplete_result(&self, id: &str) -> Value {
        let labels = json!({WORKFLOW_LABEL: self.0.name(), RESULT_LABEL: "false"});
        object(API, "WorkflowTaskResult", id).with(json!({"metadata": {"labels": labels}})).owned_by(&self.0)
    }

    pub fn compressed(&self) -> Value {
        self.packed(&gzip(self.0["status"]["nodes"].to_string().as_bytes()))
    }

    pub fn packed(&self, bytes: &[u8]) -> Value {
        self.with(json!({"status": {"nodes": null, "compressedNodes": STANDARD.encode(bytes)}}))
    }

    pub fn cron(&self, name: &str) -> Value {
        let active = json!([{"kind": "Workflow", "name": self.0.name(), "uid": self.0["metadata"]["uid"]}]);
        let fields = json!({"spec": {"concurrencyPolicy": "Forbid"}, "status": {"active": active, "lastScheduledTime": minutes_ago(600)}});
        object(API, "CronWorkflow", name).with(fields)
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A workflow's nodes, whether or not they are compressed.
pub fn nodes_of(workflow: &Value) -> Value {
    let Some(packed) = workflow["status"]["compressedNodes"].as_str() else {
        return workflow["status"]["nodes"].clone();
    };
    let mut json = String::new();
    flate2::read::GzDecoder::new(&STANDARD.decode(packed).unwrap()[..]).read_to_string(&mut json).unwrap();
    serde_json::from_str(&json).unwrap()
}
