//! `spec.podGC`: when the controller deletes a workflow's finished pods.

use jiff::{SignedDuration, Timestamp};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::Workflow;
use crate::k8s::pod::Pod;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PodGc {
    pub strategy: String,
    delete_delay_duration: String,
    #[serde(skip_serializing)]
    label_selector: Option<IgnoredAny>,
}

impl PodGc {
    /// Pods' labels are not kept, so one with a selector is not judged.
    pub(super) fn applies_to_all(&self) -> bool {
        self.label_selector.is_none()
    }

    /// When it should have deleted the pod, if it should.
    pub fn due(&self, workflow: &Workflow, pod: &Pod) -> Option<Timestamp> {
        let ended = match self.strategy.as_str() {
            _ if !pod.is_finished() || pod.meta.is_terminating() || pod.node_id().is_none() => None,
            "OnPodCompletion" => pod.last_changed(),
            "OnPodSuccess" if pod.status.phase == "Succeeded" => pod.last_changed(),
            "OnWorkflowCompletion" if workflow.is_finished() => workflow.finished_at,
            "OnWorkflowSuccess" if workflow.phase == "Succeeded" => workflow.finished_at,
            _ => None,
        };
        let delay = &self.delete_delay_duration;
        // A negative delay turns it off.
        let delay: SignedDuration = if delay.is_empty() { SignedDuration::ZERO } else { delay.parse().ok()? };
        if delay.is_negative() { None } else { ended?.checked_add(delay).ok() }
    }
}
