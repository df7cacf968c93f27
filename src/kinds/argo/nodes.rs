//! A workflow's node graph. It may hold cycles and dangling ids, so nothing here recurses.

use std::collections::HashSet;

use super::node::{Node, NodeType, Phase, Slot};
use super::templates::Rerun;
use crate::k8s::phrase::Phrase;

/// Argo's own limit on templates within templates.
pub(super) const DEEPEST_NESTING: usize = 100;

/// Sorted by id.
#[derive(Clone, Default)]
pub struct Nodes(Vec<Node>);

impl Nodes {
    /// Takes nodes sorted by id, and links each to its group and to the attempt after it.
    pub(super) fn new(mut nodes: Vec<Node>) -> Self {
        for slot in 0..nodes.len() {
            let group = &nodes[slot];
            if !group.kind.lists_members() {
                continue;
            }
            let child = |slot: &Slot| &nodes[*slot as usize];
            let mut members: Vec<Slot> =
                group.children.iter().copied().filter(|slot| is_member(group, child(slot))).collect();
            let is_retry = group.kind == NodeType::Retry;
            if is_retry {
                members.sort_by_key(|slot| child(slot).attempt_number(group));
                members.dedup_by_key(|slot| child(slot).attempt_number(group));
            }
            for (index, member) in members.iter().enumerate() {
                let member = &mut nodes[*member as usize];
                member.group = Some(slot as Slot);
                if is_retry {
                    member.next_attempt = members.get(index + 1).copied();
                }
            }
        }
        Self(nodes)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Node> {
        self.0.iter()
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        let texts = |node: &Node| node.id.len() + node.name.len() + node.message.len() + node.template.len();
        self.iter().map(|node| size_of::<Node>() + texts(node) + size_of_val(&*node.children)).sum()
    }

    pub fn get(&self, id: &str) -> Option<&Node> {
        self.0.binary_search_by(|node| (*node.id).cmp(id)).ok().map(|slot| &self.0[slot])
    }

    fn at(&self, slot: Option<Slot>) -> Option<&Node> {
        self.0.get(slot? as usize)
    }

    pub fn children<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        node.children.iter().map(|slot| &self.0[*slot as usize])
    }

    /// The enclosing DAG or Steps node or, for a Container node, its Pod node.
    pub fn boundary(&self, node: &Node) -> Option<&Node> {
        self.at(node.boundary)
    }

    /// The node that contains this one most closely.
    pub fn parent(&self, node: &Node) -> Option<&Node> {
        self.at(node.group.or(node.boundary))
    }

    pub fn members<'a>(&'a self, group: &'a Node) -> impl Iterator<Item = &'a Node> {
        self.children(group).filter(move |child| self.at(child.group).is_some_and(|found| std::ptr::eq(found, group)))
    }

    pub fn next_attempt(&self, node: &Node) -> Option<&Node> {
        self.at(node.next_attempt)
    }

    /// Whether the DAG or steps around it have ended.
    pub fn is_abandoned(&self, node: &Node) -> bool {
        self.boundary(node).is_some_and(|boundary| boundary.phase.is_terminal())
    }

    /// Whether a later attempt has taken over from it, or from a DAG or steps around it.
    pub fn is_superseded(&self, node: &Node) -> bool {
        let outwards = std::iter::successors(Some(node), |node| self.boundary(node));
        outwards.take(DEEPEST_NESTING).any(|node| node.next_attempt.is_some())
    }

    /// Whether an unfinished node has had a pod. One that is Pending for any other reason is yet to get one.
    pub fn expects_pod(&self, node: &Node) -> bool {
        let had_one =
            node.phase == Phase::Running || Phrase::FromPod.is_in(&node.message) || node.next_attempt.is_some();
        node.kind == NodeType::Pod && node.phase.is_open() && had_one
    }

    pub fn retry_of(&self, attempt: &Node) -> Option<&Node> {
        self.at(attempt.group).filter(|group| group.kind == NodeType::Retry)
    }

    /// Whether the task would run again if this node ended in `phase`.
    pub fn rerun_after(&self, node: &Node, phase: Phase) -> Rerun {
        match self.retry_of(node) {
            Some(retry) => node.facts.rerun_after(phase, self.members(retry).count()),
            None => Rerun::No("it has no retryStrategy"),
        }
    }

    /// Whether a task that depends on this group has a node already.
    pub fn has_dependants(&self, group: &Node) -> bool {
        let is_own =
            |node: &Node| node.name.strip_prefix(&*group.name).is_some_and(|rest| rest.starts_with(['(', '.']));
        let mut seen: HashSet<Slot> = group.children.iter().copied().collect();
        let mut queue = group.children.to_vec();
        while let Some(node) = self.at(queue.pop()) {
            if is_own(node) {
                queue.extend(node.children.iter().filter(|slot| seen.insert(**slot)));
            } else if node.boundary == group.boundary && !node.is_in_hook() {
                return true;
            }
        }
        false
    }

    /// Whether every unfinished node is a parent with no reason of its own to wait.
    pub fn only_parents_are_open(&self) -> bool {
        let waits_for_nothing = |node: &Node| {
            // A DAG or steps that is memoized, or first waited for a lock, stays Pending while it runs.
            let has_started =
                node.phase == Phase::Running || (node.phase == Phase::Pending && !node.children.is_empty());
            let parent = node.kind.is_parent() && has_started && node.awaited_lock().is_none();
            parent && !self.may_retry(node)
        };
        !self.0.is_empty() && self.iter().all(|node| node.is_fulfilled() || waits_for_nothing(node))
    }

    /// Whether this is a Retry node in backoff, or due another attempt.
    pub fn may_retry(&self, node: &Node) -> bool {
        if node.kind != NodeType::Retry {
            return false;
        }
        let last = self.members(node).find(|attempt| attempt.next_attempt.is_none());
        let in_backoff = Phrase::Backoff.is_in(&node.message);
        last.is_none_or(|last| {
            last.phase.is_failure() && (in_backoff || !matches!(self.rerun_after(last, last.phase), Rerun::No(_)))
        })
    }

    /// Sets aside the nodes that a later reading of the same workflow shows to have changed.
    pub fn forget_changed(&mut self, later: &Self) {
        for node in &mut self.0 {
            match later.get(&node.id) {
                Some(later) if later.phase == node.phase => {}
                // It is on the move, and what was read with it says nothing about it now.
                _ => node.phase = Phase::Unknown,
            }
        }
    }
}

fn is_member(group: &Node, child: &Node) -> bool {
    let rest = child.name.strip_prefix(&*group.name).unwrap_or_default();
    match group.kind {
        NodeType::Retry => child.attempt_number(group).is_some(),
        NodeType::TaskGroup => rest.starts_with('('),
        _ => rest.starts_with('.'),
    }
}
