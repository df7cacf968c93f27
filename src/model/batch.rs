//! The objects between a job and its pods: a JobSet, or a batch Job.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::meta::{Condition, Conditions, Meta};
use super::view::view;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Batch {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: Spec,
    status: Status,
}
view!(Batch);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    pub suspend: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Status {
    conditions: Conditions,
}

impl Batch {
    /// A Job says `Complete`, a JobSet `Completed`.
    pub fn ending(&self) -> Option<&Condition> {
        self.status.conditions.first_true(&["Complete", "Completed", "Failed"])
    }

    pub fn last_changed(&self) -> Option<Timestamp> {
        self.status.conditions.0.iter().filter_map(Condition::since).max().max(self.meta.creation_timestamp)
    }
}
