//! The PodGroups of Volcano and of the coscheduling plugin, and Volcano's Queues.

use serde::{Deserialize, Serialize};

use crate::k8s::keys;
use crate::k8s::kind::Kind;
use crate::k8s::meta::{Conditions, Meta};
use crate::k8s::pod::Pod;
use crate::k8s::resources::{Amount, Resources};
use crate::k8s::view::view;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PodGroup {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: GroupSpec,
    pub status: GroupStatus,
}
view!(PodGroup);

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct GroupSpec {
    pub min_member: usize,
    pub min_resources: Resources,
    queue: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupStatus {
    pub phase: String,
    /// Volcano never clears one, so they count only beside the phase.
    pub conditions: Conditions,
}

impl PodGroup {
    pub fn queue(&self) -> &str {
        if self.spec.queue.is_empty() { "default" } else { &self.spec.queue }
    }

    /// Volcano's Queue has yet to let it in.
    pub fn is_queued(&self) -> bool {
        self.meta.kind == Kind::VolcanoPodGroup && matches!(self.status.phase.as_str(), "" | "Pending")
    }

    /// It counts against its Queue.
    pub fn is_let_in(&self) -> bool {
        matches!(self.status.phase.as_str(), "Inqueue" | "Running" | "Unknown")
    }
}

/// The kind and name of the PodGroup that a pod says it is in.
pub fn named_by(pod: &Pod) -> Option<(Kind, &str)> {
    let volcanos = pod.meta.annotations.get(keys::VOLCANO_GROUP).map(|name| (Kind::VolcanoPodGroup, name));
    volcanos.or(pod.meta.labels.get(keys::POD_GROUP).map(|name| (Kind::PodGroup, name)))
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VolcanoQueue {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: QueueSpec,
    pub status: QueueStatus,
}
view!(VolcanoQueue);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct QueueSpec {
    capability: Resources,
    pub guarantee: Guarantee,
    pub parent: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Guarantee {
    pub resource: Resources,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct QueueStatus {
    pub state: String,
    pub allocated: Resources,
}

impl VolcanoQueue {
    /// Volcano takes 0 CPUs and 0 bytes of memory to mean no limit.
    pub fn capability(&self, resource: &str) -> Option<Amount> {
        self.spec.capability.listed(resource).filter(|limit| *limit > 0 || !matches!(resource, "cpu" | "memory"))
    }
}
