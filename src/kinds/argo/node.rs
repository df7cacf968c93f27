//! One node of a workflow. A namespace can hold hundreds of thousands, so it is kept small.

use std::fmt;

use compact_str::CompactString;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::templates::TemplateFacts;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
    Error,
    Skipped,
    Omitted,
    #[default]
    #[serde(other)]
    Unknown,
}

impl Phase {
    pub fn is_terminal(self) -> bool {
        !self.is_open() && self != Self::Unknown
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Running)
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeType {
    Pod,
    Container,
    Retry,
    TaskGroup,
    StepGroup,
    Steps,
    #[serde(rename = "DAG")]
    Dag,
    Suspend,
    Skipped,
    #[serde(rename = "HTTP")]
    Http,
    Plugin,
    #[default]
    #[serde(other)]
    Other,
}

impl NodeType {
    /// Whether its members are among its `children`. Other nodes' children are what follows them.
    pub fn lists_members(self) -> bool {
        matches!(self, Self::Retry | Self::TaskGroup | Self::StepGroup)
    }

    pub fn is_parent(self) -> bool {
        self.lists_members() || matches!(self, Self::Steps | Self::Dag)
    }
}

impl fmt::Display for NodeType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dag => f.write_str("DAG"),
            Self::Http => f.write_str("HTTP"),
            Self::Other => f.write_str("node"),
            _ => fmt::Debug::fmt(self, f),
        }
    }
}

/// A place in [`super::Nodes`].
pub(super) type Slot = u32;

#[derive(Clone)]
pub struct Node {
    pub id: Box<str>,
    pub name: Box<str>,
    pub kind: NodeType,
    pub phase: Phase,
    pub message: Box<str>,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    pub template: CompactString,
    pub facts: TemplateFacts,
    pub daemoned: bool,
    /// It has a `podIP`, which only a daemon gets, and keeps once it is stopped.
    pub was_daemon: bool,
    /// `taskResultSynced` is there, and false.
    pub result_unsynced: bool,
    /// It has that field at all, so the controller copies its task result's label into it.
    pub follows_result: bool,
    pub has_outputs: bool,
    /// A child's id is not among the nodes.
    pub has_unseen_child: bool,
    pub(super) hooked: bool,
    /// Where in `name` the display name starts.
    pub(super) display_from: u32,
    pub(super) boundary: Option<Slot>,
    /// The Retry, TaskGroup or StepGroup that it is a member of.
    pub(super) group: Option<Slot>,
    pub(super) next_attempt: Option<Slot>,
    pub(super) children: Box<[Slot]>,
    pub(super) rare: Option<Box<Rare>>,
}

#[derive(Clone)]
pub(super) struct Rare {
    pub awaited_lock: Option<String>,
    pub restarting_pod_uid: Option<String>,
    /// Kept only for a failure.
    pub host: Option<String>,
}

impl Node {
    pub fn display_name(&self) -> &str {
        &self.name[self.display_from as usize..]
    }

    /// Whether what follows it may start.
    pub fn is_fulfilled(&self) -> bool {
        self.phase.is_terminal() || (self.daemoned && self.phase == Phase::Running)
    }

    /// A hook or an exit handler, or a node within one.
    pub fn is_in_hook(&self) -> bool {
        self.hooked || self.name.contains(".onExit") || self.name.contains(".hooks.")
    }

    pub fn awaited_lock(&self) -> Option<&String> {
        self.rare.as_ref()?.awaited_lock.as_ref()
    }

    pub fn restarting_pod_uid(&self) -> Option<&String> {
        self.rare.as_ref()?.restarting_pod_uid.as_ref()
    }

    /// The Node that its pod failed on.
    pub fn host(&self) -> Option<&String> {
        self.rare.as_ref()?.host.as_ref()
    }

    /// The n of an attempt named `<retry>(<n>)`.
    pub(super) fn attempt_number(&self, retry: &Self) -> Option<u32> {
        let number = self.name.strip_prefix(&*retry.name)?.strip_prefix('(')?.strip_suffix(')')?;
        if self.hooked { None } else { number.parse().ok() }
    }
}
