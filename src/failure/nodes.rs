//! What a Node says of its own health, through the kubelet and the agents that watch its hardware.

use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use super::Evidence;
use crate::credentials::masked;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Condition;
use crate::k8s::node::Node;
use crate::snapshot::graph::Graph;
use crate::text::reason_and_message;

/// A node's agents report a fault within this time of its effect.
const LAG: SignedDuration = SignedDuration::from_mins(10);
/// Parts of the names of conditions that are bad when True. Those that end in Ready or Healthy are bad when not.
const BAD_WHEN_TRUE: &[&str] = &[
    "Pressure",
    "Deadlock",
    "Readonly",
    "Shutdown",
    "Error",
    "Unhealthy",
    "Unavailable",
    "Problem",
    "Gpu",
    "GPU",
    "Xid",
];
const FAULT_EVENTS: &[&str] = &["Rebooted", "TaskHung", "KernelOops"];

/// A program's own bad kernel, or its clean-up, gives these.
static APPLICATIONS_XID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)xid[ :_-]*(?:\([^)]*\): )?(?:13|31|43|45)(?:[^0-9]|$)").expect("the pattern is valid")
});

pub fn find<'a>(graph: &Graph<'a>, name: &str) -> Option<&'a Node> {
    graph.snapshot.find(Kind::Node, "", name).next()
}

/// All that is wrong with it now.
pub fn ailments(node: &Node) -> Vec<String> {
    let (healthy, all) = (node.gpus_allocatable(), node.gpu_capacity());
    let lost_gpus = (healthy < all).then(|| format!("only {healthy} of its {all} GPUs are allocatable"));
    bad_conditions(node).map(|bad| masked(&describe(bad))).chain(lost_gpus).collect()
}

fn bad_conditions(node: &Node) -> impl Iterator<Item = &Condition> {
    node.status.conditions.0.iter().filter(|condition| {
        let name = &condition.name;
        let is_bad = if name.ends_with("Ready") || name.ends_with("Healthy") {
            condition.status == "False" || (name == "Ready" && condition.status == "Unknown")
        } else {
            condition.status == "True" && BAD_WHEN_TRUE.iter().any(|part| name.contains(part))
        };
        is_bad && !APPLICATIONS_XID.is_match(&describe(condition))
    })
}

pub fn describe(condition: &Condition) -> String {
    let said = reason_and_message(&condition.reason, &condition.message);
    format!("{} is {} {said}", condition.name, condition.status).trim_end().to_owned()
}

/// A sign, from before a failure or just after it, that the node was at fault.
pub fn fault(graph: &Graph, name: &str, failed: Option<Timestamp>) -> Option<Evidence> {
    let node = find(graph, name)?;
    let after_failure = |time: Option<Timestamp>| time.zip(failed).map(|(time, failed)| time.duration_since(failed));
    let source = format!("Node {name}");
    // Pressure does its harm by eviction, which the pod's own status shows.
    let mut conditions = bad_conditions(node).filter(|condition| !condition.name.ends_with("Pressure"));
    if let Some(bad) = conditions.find(|bad| after_failure(bad.since()).is_some_and(|later| later <= LAG)) {
        return Some(Evidence::new(source, bad.since(), &describe(bad)));
    }
    let event = graph.events_about(&node.meta).into_iter().find(|event| {
        let is_near = after_failure(event.last_seen()).is_some_and(|later| later.abs() <= LAG);
        is_near && FAULT_EVENTS.contains(&event.reason.as_str())
    })?;
    Some(Evidence::new(source, event.last_seen(), &reason_and_message(&event.reason, &event.message)))
}
