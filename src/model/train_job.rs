//! Kubeflow Trainer's TrainJob, and the runtimes that it refers to.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::job::{Fate, Job, Stage};
use super::kind::Kind;
use super::meta::{Condition, Conditions, Meta};
use super::pod::Pod;
use super::reserved::framework_that_owns;
use super::view::view;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TrainJob {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: Spec,
    pub status: Status,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Spec {
    pub runtime_ref: RuntimeRef,
    pub suspend: bool,
    pub trainer: Trainer,
    managed_by: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RuntimeRef {
    pub name: String,
    kind: String,
    api_group: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trainer {
    pub env: Vec<Variable>,
}

/// Only a reserved name is kept, and never a value.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Variable {
    pub name: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Status {
    pub conditions: Conditions,
}

impl RuntimeRef {
    /// `None` for a runtime of some other project.
    pub fn kind(&self) -> Option<Kind> {
        let kind = match self.kind.as_str() {
            "" | "ClusterTrainingRuntime" => Kind::ClusterTrainingRuntime,
            "TrainingRuntime" => Kind::TrainingRuntime,
            _ => return None,
        };
        (self.api_group.is_empty() || self.api_group == kind.names().group).then_some(kind)
    }
}

view!(TrainJob, derive_facts);

impl TrainJob {
    fn derive_facts(&mut self) {
        let own = self.spec.trainer.env.iter_mut().filter(|variable| framework_that_owns(&variable.name).is_none());
        own.for_each(|variable| variable.name.clear());
    }
}

impl Job for TrainJob {
    fn meta(&self) -> &Meta {
        &self.meta
    }

    fn stage(&self) -> Stage<'_> {
        let conditions = &self.status.conditions;
        if let Some(ending) = conditions.first_true(&["Complete", "Failed"]) {
            return Stage { name: &ending.name, since: ending.since(), finished: true };
        }
        // Trainer has no Running condition.
        Stage {
            name: if self.spec.suspend { "Suspended" } else { "Active" },
            since: conditions.get("Suspended").and_then(Condition::since).or(self.meta.creation_timestamp),
            finished: false,
        }
    }

    fn fate(&self, pod: &Pod) -> Fate {
        let Stage { since, finished, .. } = self.stage();
        if finished && pod.is_live() { Fate::Leaked { since } } else { Fate::Stays }
    }

    fn foreign_manager(&self) -> Option<&str> {
        let own = "trainer.kubeflow.org/trainjob-controller";
        Some(self.spec.managed_by.as_str()).filter(|manager| !manager.is_empty() && *manager != own)
    }
}

/// A TrainingRuntime or a ClusterTrainingRuntime.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Runtime {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    #[serde(skip_serializing)]
    spec: RuntimeSpec,
    derived: RuntimeFacts,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct RuntimeSpec {
    ml_policy: BTreeMap<String, Option<IgnoredAny>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct RuntimeFacts {
    policies: Vec<String>,
}

view!(Runtime, derive_facts);

impl Runtime {
    fn derive_facts(&mut self) {
        let policies = std::mem::take(&mut self.spec.ml_policy).into_iter();
        self.derived.policies.extend(policies.filter_map(|(key, policy)| policy.map(|_| key)));
    }

    pub fn has_policy(&self, key: &str) -> bool {
        self.derived.policies.iter().any(|policy| policy == key)
    }
}
