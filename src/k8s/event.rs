//! Warning events: optional evidence that findings quote.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::k8s::meta::Meta;
use crate::k8s::view::view;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Event {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    #[serde(rename = "type")]
    level: String,
    pub reason: String,
    pub message: String,
    pub involved_object: Involved,
    last_timestamp: Option<Timestamp>,
    event_time: Option<Timestamp>,
    series: Option<Series>,
}
view!(Event);

/// Where writers that use `events.k8s.io`, such as the scheduler, record repeats.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Series {
    last_observed_time: Option<Timestamp>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Involved {
    pub api_version: String,
    pub kind: String,
    pub name: String,
    pub uid: String,
}

impl Event {
    pub fn is_warning(&self) -> bool {
        self.level == "Warning"
    }

    pub fn last_seen(&self) -> Option<Timestamp> {
        let repeated = self.series.as_ref().and_then(|series| series.last_observed_time);
        repeated.max(self.last_timestamp).max(self.event_time).or(self.meta.creation_timestamp)
    }
}
