//! Warning events: optional evidence that findings quote.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::meta::Meta;
use super::view::view;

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
}
view!(Event);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Involved {
    pub kind: String,
    pub name: String,
    pub uid: String,
}

impl Event {
    pub fn is_warning(&self) -> bool {
        self.level == "Warning"
    }

    pub fn last_seen(&self) -> Option<Timestamp> {
        self.last_timestamp.or(self.event_time).or(self.meta.creation_timestamp)
    }
}
