//! Nodes: the machines, and not a workflow's steps.

use serde::{Deserialize, Serialize};

use crate::k8s::meta::{Condition, Conditions, Meta};
use crate::k8s::view::view;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: NodeSpec,
    pub status: NodeStatus,
}
view!(Node);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeSpec {
    /// It is cordoned.
    pub unschedulable: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeStatus {
    pub conditions: Conditions,
}

impl Node {
    /// Its Ready condition, if that is False or Unknown.
    pub fn unready(&self) -> Option<&Condition> {
        self.status.conditions.get("Ready").filter(|ready| ready.status != "True")
    }
}
