//! Nodes: the machines, and not a workflow's steps.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::k8s::gpus;
use crate::k8s::meta::{Condition, Conditions, Meta, ObjectRef};
use crate::k8s::placement::{Placement, Taint};
use crate::k8s::resources::Resources;
use crate::k8s::view::view;

const CORDON: &str = "node.kubernetes.io/unschedulable";
const NOT_READY: &str = "node.kubernetes.io/not-ready";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: NodeSpec,
    pub status: NodeStatus,
    /// The unfinished pods on it, of every namespace. They are read only where an unschedulable pod could run.
    pub occupancy: Option<Occupancy>,
}
view!(Node);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeSpec {
    /// It is cordoned.
    pub unschedulable: bool,
    pub taints: Vec<Taint>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeStatus {
    pub conditions: Conditions,
    pub capacity: Resources,
    pub allocatable: Resources,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Occupancy {
    pub occupants: Vec<Occupant>,
    /// They are those of a file, which is taken to hold them all.
    pub inferred: bool,
}

/// All that is kept of a pod that merely takes up room.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Occupant {
    /// Its job, or else what controls it, or else the pod itself.
    pub owner: ObjectRef,
    pub requests: Resources,
    pub tenure: Tenure,
    /// When it started or, if it is terminating, when it was due to go.
    pub since: Option<Timestamp>,
}

/// What will end a pod.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tenure {
    /// It runs to completion.
    #[default]
    Work,
    Terminating,
    /// Its job needs all its pods at once, and some have no node.
    PartOfGang,
    /// It runs until somebody stops it.
    Service,
    /// Its job has finished.
    Leaked,
    /// It belongs to the node.
    Daemon,
}

/// What keeps a pod off a node, however empty that is.
pub enum Bar<'a> {
    Cordon,
    NotReady,
    Taint(&'a Taint),
}

impl Node {
    /// Its Ready condition, if that is False or Unknown.
    pub fn unready(&self) -> Option<&Condition> {
        self.status.conditions.get("Ready").filter(|ready| ready.status != "True")
    }

    pub fn gpu_capacity(&self) -> u32 {
        gpus::count(&self.status.capacity)
    }

    /// Below the capacity where the device plugin has found a GPU unhealthy.
    pub fn gpus_allocatable(&self) -> u32 {
        gpus::count(&self.status.allocatable)
    }

    pub fn is_large_enough_for(&self, pod: &Placement) -> bool {
        self.status.allocatable.lacks(&pod.requests).is_none()
    }

    pub fn bar_to(&self, pod: &Placement) -> Option<Bar<'_>> {
        if self.spec.unschedulable && !pod.tolerates(&Taint::no_schedule(CORDON)) {
            return Some(Bar::Cordon);
        }
        if self.unready().is_some() && !pod.tolerates(&Taint::no_schedule(NOT_READY)) {
            return Some(Bar::NotReady);
        }
        self.spec.taints.iter().find(|taint| !pod.tolerates(taint)).map(Bar::Taint)
    }

    /// Whether the pod could run here if nothing else did.
    pub fn suits(&self, pod: &Placement) -> bool {
        self.is_large_enough_for(pod) && pod.selects(&self.meta) && self.bar_to(pod).is_none()
    }
}
