//! The part of an object's metadata that rules read.

use std::collections::BTreeMap;

use compact_str::CompactString;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::finding::{IGNORE_ANNOTATION, ObjectRef, annotation_ignores};
use super::keys;
use super::kind::Kind;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Meta {
    #[serde(skip)]
    pub kind: Kind,
    /// The version part of `apiVersion`.
    #[serde(skip)]
    pub version: &'static str,
    #[serde(skip)]
    pub origin: Option<Origin>,
    pub name: String,
    pub generate_name: String,
    pub namespace: String,
    pub uid: String,
    pub resource_version: String,
    pub creation_timestamp: Option<Timestamp>,
    pub deletion_timestamp: Option<Timestamp>,
    pub labels: Pairs,
    pub annotations: Pairs,
    pub owner_references: Vec<Owner>,
    pub finalizers: Vec<String>,
    managed_fields: Vec<ManagedFields>,
}

/// Which object of which input file, for looking up a position later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub file: usize,
    pub ordinal: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Owner {
    pub api_version: CompactString,
    pub kind: CompactString,
    pub name: String,
    pub uid: String,
    pub controller: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct ManagedFields {
    time: Option<Timestamp>,
}

impl Owner {
    pub fn kind(&self) -> Option<Kind> {
        Kind::of(&self.api_version, &self.kind)
    }

    pub fn is(&self, object: &Meta) -> bool {
        self.kind() == Some(object.kind) && self.name == object.name && object.has_uid(&self.uid)
    }
}

impl Meta {
    /// Drops what no rule reads. A job keeps its labels, since `-l` selects by them.
    pub fn narrow(&mut self) {
        self.annotations.retain(|key| keys::ANNOTATIONS.contains(&key));
        if !Kind::JOBS.contains(&self.kind) {
            self.keep_known_labels();
        }
        self.managed_fields = self.last_written().map(|time| ManagedFields { time: Some(time) }).into_iter().collect();
        self.owner_references.shrink_to_fit();
    }

    pub fn keep_known_labels(&mut self) {
        self.labels.retain(|key| keys::LABELS.contains(&key));
    }

    pub fn reference(&self) -> ObjectRef {
        ObjectRef {
            api_version: self.kind.api_version(self.version),
            kind: self.kind.to_string(),
            namespace: self.namespace.clone(),
            name: if self.name.is_empty() { self.generate_name.clone() } else { self.name.clone() },
        }
    }

    /// A file written by hand may leave uids out, and then a name is all there is to go by.
    pub fn has_uid(&self, uid: &str) -> bool {
        self.uid == uid || self.uid.is_empty() || uid.is_empty()
    }

    /// When a cluster stored the object; `None` for a manifest that was never applied.
    pub fn stored_at(&self) -> Option<Timestamp> {
        self.creation_timestamp.filter(|_| !self.uid.is_empty())
    }

    pub fn last_written(&self) -> Option<Timestamp> {
        self.managed_fields.iter().filter_map(|fields| fields.time).max()
    }

    /// Any other owner only has the object collected with it.
    pub fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }

    pub fn is_controlled_by(&self, owner: &Meta) -> bool {
        self.controller().is_some_and(|controller| controller.is(owner))
    }

    pub fn is_terminating(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    pub fn has_finalizer(&self, finalizer: &str) -> bool {
        self.finalizers.iter().any(|held| held == finalizer)
    }

    pub fn ignores(&self, rule: &str) -> bool {
        self.annotations.get(IGNORE_ANNOTATION).is_some_and(|ignored| annotation_ignores(ignored, rule))
    }
}

/// Labels or annotations. A slice, because a tree map costs several hundred bytes for each object.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "BTreeMap<String, String>", into = "BTreeMap<String, String>")]
pub struct Pairs(Vec<(String, String)>);

impl Pairs {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(candidate, _)| candidate == key).map(|(_, value)| value.as_str())
    }

    pub fn add(&mut self, key: &str, value: String) {
        self.0.push((key.to_owned(), value));
    }

    fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|(key, _)| keep(key));
        self.0.shrink_to_fit();
    }
}

impl From<BTreeMap<String, String>> for Pairs {
    fn from(map: BTreeMap<String, String>) -> Self {
        Self(map.into_iter().collect())
    }
}

impl From<Pairs> for BTreeMap<String, String> {
    fn from(pairs: Pairs) -> Self {
        pairs.0.into_iter().collect()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Condition {
    #[serde(rename = "type")]
    pub name: CompactString,
    pub status: CompactString,
    pub reason: CompactString,
    pub message: String,
    pub last_transition_time: Option<Timestamp>,
    pub last_update_time: Option<Timestamp>,
}

impl Condition {
    pub fn since(&self) -> Option<Timestamp> {
        self.last_transition_time.or(self.last_update_time)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Conditions(pub Vec<Condition>);

impl Conditions {
    pub fn get(&self, name: &str) -> Option<&Condition> {
        self.0.iter().rfind(|condition| condition.name == name)
    }

    /// The first of these conditions that is True.
    pub fn first_true(&self, names: &[&str]) -> Option<&Condition> {
        names.iter().filter_map(|name| self.get(name)).find(|condition| condition.status == "True")
    }
}
