//! A write that a rule proposes, with what must still hold when it is made. It is data: a rule never acts.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::k8s::kind::Kind;
use crate::k8s::meta::Meta;
use crate::k8s::meta::ObjectRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Patch,
    Delete,
}

impl std::fmt::Display for Verb {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(if *self == Self::Patch { "patch" } else { "delete" })
    }
}

/// One object, as it was when it was judged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub object: ObjectRef,
    pub uid: String,
    #[serde(default)]
    pub resource_version: String,
}

impl Target {
    pub fn of(meta: &Meta) -> Self {
        Self { object: meta.reference(), uid: meta.uid.clone(), resource_version: meta.resource_version.clone() }
    }

    pub fn kind(&self) -> Option<Kind> {
        self.object.kind()
    }

    /// A patch to a job is to its status, and any other is to metadata.
    pub fn status_is_subresource(&self) -> bool {
        self.kind().is_some_and(|kind| kind.is_job() && kind.info().status_subresource)
    }
}

/// A change to one field. A path is a list of keys, so no id can be mistaken for syntax.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum Edit {
    Set {
        path: Vec<String>,
        value: Value,
    },
    /// A time, which may be later when it is written than when it was confirmed.
    Stamp {
        path: Vec<String>,
        time: Timestamp,
    },
    Unset {
        path: Vec<String>,
    },
    Append {
        path: Vec<String>,
        value: Value,
    },
    /// Takes from a list the entry that is this string, or that has it as its uid.
    Remove {
        path: Vec<String>,
        entry: String,
    },
}

pub fn path(keys: &[&str]) -> Vec<String> {
    keys.iter().map(|key| (*key).to_owned()).collect()
}

impl Edit {
    pub fn path(&self) -> &[String] {
        let (Self::Set { path, .. }
        | Self::Append { path, .. }
        | Self::Stamp { path, .. }
        | Self::Unset { path }
        | Self::Remove { path, .. }) = self;
        path
    }

    pub fn has_same_effect(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stamp { path, .. }, Self::Stamp { path: other, .. }) => path == other,
            _ => self == other,
        }
    }
}

/// Edits that are made together or not at all, such as those for one node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<Absence>,
}

/// An object that a direct GET must show to be absent just before the write.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Absence {
    pub kind: Kind,
    pub name: String,
    /// Where given, a namesake with another uid does not count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
}

/// What `repair --wait` watches for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Expected {
    #[default]
    Nothing,
    /// The pods in `evicts`, or the patched pod itself, go away.
    PodsGo,
    NodesMove,
    WorkflowEnds,
}

#[derive(Clone, Debug)]
pub struct Write {
    pub verb: Verb,
    pub target: Target,
    /// Where another rule than the proposing one calls for it once the writes before it are made.
    pub rule: Option<&'static str>,
    /// What will follow from it.
    pub reason: String,
    pub parts: Vec<Part>,
    /// The pods that a controller will delete because of this patch.
    pub evicts: Vec<Target>,
    pub expected: Expected,
    /// What the user must remove, each with its command.
    pub remains: Vec<String>,
    /// Why it is not to be made, with the flag that would lift that.
    pub withheld: Option<String>,
    /// It rests on an absence that may be seconds old.
    pub undated: bool,
}

impl Write {
    fn new(verb: Verb, object: &Meta, reason: String) -> Self {
        Self {
            verb,
            target: Target::of(object),
            rule: None,
            reason,
            parts: Vec::new(),
            evicts: Vec::new(),
            expected: Expected::Nothing,
            remains: Vec::new(),
            withheld: None,
            undated: false,
        }
    }

    pub fn patch(object: &Meta, reason: impl Into<String>) -> Self {
        Self::new(Verb::Patch, object, reason.into())
    }

    pub fn delete(pod: &Meta, reason: impl Into<String>) -> Self {
        Self::new(Verb::Delete, pod, reason.into())
    }

    pub fn part(mut self, edits: Vec<Edit>, absent: Vec<Absence>) -> Self {
        self.parts.push(Part { edits, absent });
        self
    }

    pub fn expecting(self, expected: Expected) -> Self {
        Self { expected, ..self }
    }

    /// What is gone leaves no timestamp, so the controller is given time to notice before this is written.
    pub fn undated(self) -> Self {
        Self { undated: true, ..self }
    }

    /// Keeps the first reason given.
    pub fn withhold(&mut self, why: impl Into<String>) {
        self.withheld.get_or_insert_with(|| why.into());
    }

    pub fn withheld_if(mut self, condition: bool, why: impl Into<String>) -> Self {
        if condition {
            self.withhold(why);
        }
        self
    }
}
