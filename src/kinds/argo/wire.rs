//! A Workflow as JSON: from a cluster or a file, and to a snapshot.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::node::{Node, NodeType, Phase, Rare, Slot};
use super::templates::{TemplateFacts, Templates};
use super::{Locks, Nodes, Offload, PodGc, Unresolved, Workflow, dependants, packed, references};
use crate::k8s::meta::{Conditions, Meta};
use crate::k8s::view::{View, decode, explain_failure, without_nulls};

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireWorkflow<'a> {
    metadata: Meta,
    #[serde(borrow)]
    spec: Option<&'a RawValue>,
    status: WireStatus<'a>,
    derived: Option<Derived>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Switches {
    active_deadline_seconds: Option<i64>,
    suspend: bool,
    shutdown: String,
    pod_disruption_budget: Option<IgnoredAny>,
    #[serde(rename = "podGC")]
    pod_gc: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct WireStatus<'a> {
    phase: String,
    message: String,
    started_at: Option<Timestamp>,
    finished_at: Option<Timestamp>,
    conditions: Conditions,
    synchronization: Locks,
    #[serde(borrow)]
    nodes: WireNodes<'a>,
    compressed_nodes: String,
    offload_node_status_version: String,
    task_results_completion_status: BTreeMap<CompactString, bool>,
    stored_templates: Option<&'a RawValue>,
    stored_workflow_template_spec: Option<&'a RawValue>,
    artifact_repository_ref: Option<IgnoredAny>,
}

/// What a snapshot stores in place of the spec.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Derived {
    compressed_size: Option<usize>,
    unresolved: Vec<Unresolved>,
    awaited_groups: BTreeSet<String>,
    limits_parallelism: bool,
    least_parallelism: Option<u32>,
    postponed: bool,
    has_offloaded_nodes: bool,
    picked_up: bool,
    wants_disruption_budget: bool,
}

pub(super) type WireNodes<'a> = BTreeMap<Box<str>, Box<WireNode<'a>>>;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct WireNode<'a> {
    pub name: Box<str>,
    display_name: CompactString,
    #[serde(rename = "type")]
    pub kind: NodeType,
    pub phase: Phase,
    message: Box<str>,
    started_at: Option<Timestamp>,
    finished_at: Option<Timestamp>,
    #[serde(rename = "boundaryID")]
    pub boundary_id: CompactString,
    children: Vec<CompactString>,
    pub template_name: CompactString,
    pub template_scope: CompactString,
    pub template_ref: Option<Box<TemplateRef>>,
    daemoned: bool,
    host_node_name: CompactString,
    #[serde(rename = "podIP")]
    pod_ip: Option<IgnoredAny>,
    task_result_synced: Option<bool>,
    node_flag: NodeFlag,
    synchronization_status: LockWait,
    #[serde(rename = "restartingPodUID")]
    restarting_pod_uid: Option<String>,
    #[serde(borrow)]
    pub outputs: Option<&'a RawValue>,
    derived: Option<DerivedOfNode>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct TemplateRef {
    pub name: String,
    pub template: CompactString,
    pub cluster_scope: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NodeFlag {
    hooked: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LockWait {
    waiting: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct DerivedOfNode {
    template: TemplateFacts,
    has_outputs: bool,
    was_daemon: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ReportedOutputs {
    parameters: Vec<IgnoredAny>,
    artifacts: Vec<IgnoredAny>,
    result: Option<IgnoredAny>,
}

/// As [`decode`], for a type that borrows: `spare` holds the JSON if its nulls must be removed first.
fn decode_borrowing<'a, T: Deserialize<'a>>(json: &'a str, spare: &'a mut String) -> Result<T, String> {
    serde_json::from_str(json).or_else(move |_| {
        *spare = without_nulls(json)?;
        explain_failure(spare)
    })
}

impl Workflow {
    pub fn decode(json: &str) -> Result<Self, String> {
        let (mut spare, mut spare_for_nodes) = (String::new(), String::new());
        let unpacked;
        let WireWorkflow { metadata, spec, mut status, derived } = decode_borrowing(json, &mut spare)?;
        let (is_from_snapshot, mut derived) = (derived.is_some(), derived.unwrap_or_default());
        let switches: Switches = decode(spec.map_or("{}", RawValue::get)).map_err(|cause| format!("spec: {cause}"))?;
        // With a workflowTemplateRef, the controller runs the spec that it has stored.
        let stored: Option<Switches> = status.stored_workflow_template_spec.and_then(|spec| decode(spec.get()).ok());
        let effective = stored.as_ref().unwrap_or(&switches);
        let offload = match (status.offload_node_status_version.is_empty(), derived.has_offloaded_nodes) {
            (true, _) => Offload::No,
            (false, false) => Offload::Unread(String::new()),
            (false, true) => Offload::Read,
        };
        // As in the controller: the database wins over `nodes`, and `nodes` over `compressedNodes`.
        let mut nodes = std::mem::take(&mut status.nodes);
        if matches!(offload, Offload::Unread(_)) {
            nodes.clear();
        } else if nodes.is_empty() && !status.compressed_nodes.is_empty() {
            unpacked = packed::unpack(&status.compressed_nodes)?;
            nodes = decode_borrowing(&unpacked, &mut spare_for_nodes)
                .map_err(|cause| format!("status.compressedNodes: {cause}"))?;
            derived.compressed_size = Some(json.bytes().filter(|byte| !byte.is_ascii_whitespace()).count());
        }
        status.conditions.0.retain(|condition| condition.name == "ArtifactGCError");
        let incomplete = status.task_results_completion_status.into_iter().filter(|(_, complete)| !complete);
        let is_waiting = status.phase == "Pending" && nodes.is_empty();
        let postponed = derived.postponed || (is_waiting && status.message.contains("has been postponed"));
        let pod_gc = effective.pod_gc.as_ref().and_then(|policy| PodGc::deserialize(policy).ok());
        let mut workflow = Self {
            meta: metadata,
            suspend: switches.suspend,
            shutdown: switches.shutdown.clone(),
            active_deadline_seconds: effective.active_deadline_seconds.or(switches.active_deadline_seconds),
            phase: status.phase,
            message: status.message,
            started_at: status.started_at,
            finished_at: status.finished_at,
            conditions: status.conditions,
            locks: status.synchronization,
            nodes: Nodes::default(),
            offload,
            incomplete_results: incomplete.map(|(id, _)| id.into()).collect(),
            compressed_size: derived.compressed_size,
            unresolved: derived.unresolved,
            awaited_groups: derived.awaited_groups,
            limits_parallelism: derived.limits_parallelism,
            least_parallelism: derived.least_parallelism,
            pod_gc: pod_gc.filter(PodGc::applies_to_all),
            postponed,
            picked_up: derived.picked_up || status.artifact_repository_ref.is_some(),
            wants_disruption_budget: derived.wants_disruption_budget || effective.pod_disruption_budget.is_some(),
        };
        let effective_spec = status.stored_workflow_template_spec.or(spec);
        let has_failed = matches!(workflow.phase.as_str(), "Failed" | "Error");
        let templates =
            (workflow.is_in_progress() || has_failed).then(|| Templates::read(effective_spec, status.stored_templates));
        workflow.nodes = narrow_nodes(&nodes, &workflow, templates.as_ref());
        workflow.forget_past_waits();
        if let Some(templates) = templates
            && !is_from_snapshot
        {
            workflow.limits_parallelism = templates.limit_parallelism();
            workflow.least_parallelism = templates.least_parallelism();
            if workflow.is_idle() {
                workflow.unresolved = references::find(&nodes, &templates);
                workflow.awaited_groups = dependants::awaited_groups(&nodes, &templates);
            }
        }
        Ok(workflow)
    }
}

fn narrow_nodes(nodes: &WireNodes, workflow: &Workflow, templates: Option<&Templates>) -> Nodes {
    let ids: Vec<&str> = nodes.keys().map(|id| &**id).collect();
    let slot = |id: &str| ids.binary_search(&id).ok().map(|slot| slot as Slot);
    let narrow = |(id, node): (&str, &WireNode)| {
        let result_unsynced = node.task_result_synced == Some(false);
        let settled = node.phase == Phase::Succeeded && !result_unsynced && !workflow.incomplete_results.contains(id);
        let derived = match (node.derived, templates) {
            (Some(derived), _) => derived,
            (None, Some(templates)) if !settled => derive(node, nodes, templates),
            (None, _) => DerivedOfNode::default(),
        };
        let children: Box<[Slot]> = node.children.iter().filter_map(|id| slot(id)).collect();
        let awaited_lock = node.synchronization_status.waiting.clone().filter(|lock| !lock.is_empty());
        let restarting_pod_uid = node.restarting_pod_uid.clone().filter(|uid| !uid.is_empty());
        let has_host = node.phase.is_failure() && !node.host_node_name.is_empty();
        let host = has_host.then(|| node.host_node_name.to_string());
        let before_display =
            if node.display_name.is_empty() { None } else { node.name.strip_suffix(node.display_name.as_str()) };
        Node {
            id: id.into(),
            name: node.name.clone(),
            display_from: before_display.map_or(0, |before| before.len() as u32),
            kind: node.kind,
            phase: node.phase,
            message: node.message.clone(),
            started_at: node.started_at,
            finished_at: node.finished_at,
            template: node.template_ref.as_ref().map_or(&node.template_name, |reference| &reference.template).clone(),
            facts: derived.template,
            has_outputs: derived.has_outputs,
            daemoned: node.daemoned,
            was_daemon: derived.was_daemon || (node.kind == NodeType::Pod && node.pod_ip.is_some()),
            result_unsynced,
            follows_result: node.task_result_synced.is_some(),
            hooked: node.node_flag.hooked,
            boundary: slot(&node.boundary_id),
            group: None,
            next_attempt: None,
            has_unseen_child: children.len() < node.children.len(),
            children,
            rare: (awaited_lock.is_some() || restarting_pod_uid.is_some() || has_host)
                .then(|| Box::new(Rare { awaited_lock, restarting_pod_uid, host })),
        }
    };
    Nodes::new(nodes.iter().map(|(id, node)| narrow((id, node))).collect())
}

fn derive(node: &WireNode, nodes: &WireNodes, templates: &Templates) -> DerivedOfNode {
    let reported: ReportedOutputs =
        node.outputs.and_then(|outputs| serde_json::from_str(outputs.get()).ok()).unwrap_or_default();
    DerivedOfNode {
        template: templates.facts(node, nodes.get(node.boundary_id.as_str()).map(|boundary| &**boundary)),
        has_outputs: reported.parameters.len() + reported.artifacts.len() > 0 || reported.result.is_some(),
        was_daemon: false,
    }
}

impl View for Workflow {
    fn meta(&self) -> &Meta {
        &self.meta
    }

    fn meta_mut(&mut self) -> &mut Meta {
        &mut self.meta
    }

    fn to_json(&self) -> serde_json::Result<Value> {
        let incomplete: BTreeMap<_, _> = self.incomplete_results.iter().map(|id| (id, false)).collect();
        let derived = Derived {
            compressed_size: self.compressed_size,
            unresolved: self.unresolved.clone(),
            awaited_groups: self.awaited_groups.clone(),
            limits_parallelism: self.limits_parallelism,
            least_parallelism: self.least_parallelism,
            postponed: self.postponed,
            has_offloaded_nodes: self.offload == Offload::Read,
            picked_up: self.picked_up,
            wants_disruption_budget: self.wants_disruption_budget,
        };
        let mut workflow = json!({
            "metadata": self.meta,
            "spec": {"suspend": self.suspend, "shutdown": self.shutdown, "activeDeadlineSeconds": self.active_deadline_seconds, "podGC": self.pod_gc},
            "status": {
                "phase": self.phase,
                "message": self.message,
                "startedAt": self.started_at,
                "finishedAt": self.finished_at,
                "conditions": self.conditions,
                "synchronization": self.locks,
                "offloadNodeStatusVersion": (self.offload != Offload::No).then_some("offloaded"),
                "taskResultsCompletionStatus": incomplete,
            },
            "derived": derived,
        });
        // Put in afterwards, since the macro would copy them.
        let nodes: Map<String, Value> =
            self.nodes.iter().map(|node| (node.id.to_string(), widen(node, &self.nodes))).collect();
        workflow["status"]["nodes"] = nodes.into();
        Ok(workflow)
    }
}

fn widen(node: &Node, nodes: &Nodes) -> Value {
    let children = nodes.children(node).map(|child| &*child.id).chain(node.has_unseen_child.then_some("(unseen)"));
    let derived = DerivedOfNode { template: node.facts, has_outputs: node.has_outputs, was_daemon: node.was_daemon };
    let mut fields = json!({
        "name": node.name,
        "displayName": node.display_name(),
        "type": node.kind,
        "phase": node.phase,
        "message": node.message,
        "startedAt": node.started_at,
        "finishedAt": node.finished_at,
        "boundaryID": nodes.boundary(node).map(|boundary| &boundary.id),
        "children": children.collect::<Vec<_>>(),
        "templateName": node.template,
        "daemoned": node.daemoned.then_some(true),
        "taskResultSynced": node.follows_result.then_some(!node.result_unsynced),
        "nodeFlag": node.hooked.then(|| json!({"hooked": true})),
        "synchronizationStatus": node.awaited_lock().map(|lock| json!({"waiting": lock})),
        "hostNodeName": node.host(),
        "restartingPodUID": node.restarting_pod_uid(),
        "derived": (derived != DerivedOfNode::default()).then_some(derived),
    });
    // Most fields are absent, and a workflow may have 50,000 nodes.
    let set = fields.as_object_mut().map(std::mem::take).into_iter().flatten().filter(|(_, value)| !value.is_null());
    Value::Object(set.collect())
}
