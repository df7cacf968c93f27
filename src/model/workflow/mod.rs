//! Argo's Workflow.

mod dependants;
mod locks;
mod node;
mod nodes;
pub mod packed;
mod references;
mod templates;
mod wire;

use std::collections::BTreeSet;

use jiff::Timestamp;

pub use locks::{Holder, Lock, Locks};
pub use node::{Node, NodeType, Phase};
pub use nodes::Nodes;
pub use references::Unresolved;
pub use templates::Rerun;

use super::cue::Cue;
use super::job::{Fate, Job, Stage};
use super::keys;
use super::meta::{Conditions, Meta};
use super::pod::Pod;
use super::view::view;

#[derive(Clone, Default)]
pub struct Workflow {
    pub meta: Meta,
    pub suspend: bool,
    /// `Stop`, `Terminate` or empty.
    pub shutdown: String,
    pub active_deadline_seconds: Option<i64>,
    pub phase: String,
    pub message: String,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    pub conditions: Conditions,
    pub locks: Locks,
    /// Empty where they are offloaded.
    pub nodes: Nodes,
    pub offloaded: bool,
    /// The ids whose entry in `taskResultsCompletionStatus` is false.
    pub incomplete_results: BTreeSet<String>,
    /// The bytes that the object takes, where its nodes are compressed already.
    pub compressed_size: Option<usize>,
    pub unresolved: Vec<Unresolved>,
    /// The ids of Running TaskGroups that the controller is yet to come back to, or may be.
    pub awaited_groups: BTreeSet<String>,
    /// The workflow or one of its templates sets `parallelism`.
    pub limits_parallelism: bool,
    /// A controller has written to it, though it may have no phase yet.
    pub picked_up: bool,
    pub wants_disruption_budget: bool,
}
view!(Workflow);

/// Argo cuts what precedes the hash in a pod's name to this many bytes.
const POD_PREFIX_BYTES: usize = 242;

/// The id that Argo gives the node of this name.
pub fn node_id(workflow: &str, node_name: &str) -> String {
    if node_name == workflow {
        return workflow.to_owned();
    }
    // FNV-1a in 32 bits, which the `fnv` crate lacks.
    let hash = node_name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{workflow}-{hash}")
}

impl Workflow {
    pub fn is_finished(&self) -> bool {
        matches!(self.phase.as_str(), "Succeeded" | "Failed" | "Error")
    }

    /// Not the opposite of finished: a phase that we do not know is neither.
    pub fn is_in_progress(&self) -> bool {
        matches!(self.phase.as_str(), "" | "Pending" | "Running")
    }

    pub fn instance_id(&self) -> &str {
        self.meta.labels.get(keys::INSTANCE_ID).unwrap_or("(none)")
    }

    /// Whether the controller will start no more attempts.
    pub fn is_winding_down(&self, now: Timestamp) -> bool {
        let deadline = self.started_at.zip(self.active_deadline_seconds);
        !self.shutdown.is_empty()
            || deadline.is_some_and(|(start, allowed)| now.duration_since(start).as_secs() > allowed)
    }

    /// The locks in the controller's memory that it waits for now, and since when.
    pub fn awaited_locks(&self) -> impl Iterator<Item = (&Lock, Option<Timestamp>)> {
        self.locks.waiting().filter(|lock| self.is_in_progress() && !lock.is_in_database()).filter_map(|lock| {
            let waits =
                |node: &&Node| node.phase.is_open() && node.awaited_lock().is_some_and(|name| name == lock.name());
            let by_node = self.nodes.iter().filter(waits).map(|node| node.started_at).min();
            let holds = self.locks.holding().any(|held| held.name() == lock.name());
            let queued =
                self.phase == "Pending" || Cue::LockWait.is_in(&self.message) && self.nodes.iter().next().is_none();
            Some((lock, by_node.or((queued && !holds).then(|| self.stage().since))?))
        })
    }

    /// Its nodes that have ended, yet are listed as holding a lock in the controller's memory.
    pub fn ended_holders(&self) -> impl Iterator<Item = (&Lock, &Node)> {
        let held = self.locks.holding().filter(|lock| !lock.is_in_database());
        held.flat_map(|lock| lock.holders().map(move |holder| (lock, holder))).filter_map(|(lock, holder)| {
            let id = holder.node.or(Some(holder.name).filter(|name| *name != self.meta.name))?;
            Some((lock, self.nodes.get(id).filter(|node| node.phase.is_terminal() && !node.daemoned)?))
        })
    }

    /// An entry of `waiting` outlives the wait, and with several locks only the message tells which one is in the way.
    fn forget_past_waits(&mut self) {
        let names = |lock: &Lock| self.message.contains(&format!("{} lock", lock.name()));
        let waits_otherwise = !self.message.is_empty() && !Cue::LockWait.is_in(&self.message);
        if waits_otherwise || self.locks.waiting().any(names) {
            let by_nodes: BTreeSet<&str> =
                self.nodes.iter().filter_map(Node::awaited_lock).map(String::as_str).collect();
            self.locks.retain_waiting(|lock| names(lock) || by_nodes.contains(lock.name()));
        }
    }

    pub fn awaits_result_of(&self, node: &Node) -> bool {
        node.result_unsynced || self.incomplete_results.contains(&*node.id)
    }

    /// The ids whose task results are marked incomplete, on the node or in the map. One may come twice.
    pub fn awaited_results(&self) -> impl Iterator<Item = &str> {
        let on_nodes = self.nodes.iter().filter(|node| node.result_unsynced).map(|node| &*node.id);
        on_nodes.chain(self.incomplete_results.iter().map(String::as_str))
    }

    /// Whether only parents are unfinished: nothing runs, and nothing waits for a person, a lock or a timer.
    pub fn is_idle(&self) -> bool {
        self.phase == "Running"
            && !self.suspend
            && self.awaited_results().next().is_none()
            && self.nodes.only_parents_are_open()
    }

    /// The last time that a node started or ended, or that anybody wrote to the workflow.
    pub fn last_activity(&self) -> Option<Timestamp> {
        let of_nodes = self.nodes.iter().map(|node| node.started_at.max(node.finished_at)).max().flatten();
        of_nodes.max(self.started_at).max(self.meta.last_written()).or(self.meta.creation_timestamp)
    }

    /// The last time that the node or a parent of it started or ended, or that `argo retry` reset the workflow.
    pub fn last_life_of(&self, node: &Node) -> Option<Timestamp> {
        let around = [Some(node), self.nodes.parent(node), self.nodes.boundary(node)];
        around.into_iter().flatten().map(|node| node.started_at.max(node.finished_at)).fold(self.started_at, Ord::max)
    }

    /// Whether Argo would create the node's lost pod again, as it does from v3.7.1 while `taskResultSynced` is false.
    pub fn would_recreate_pod(&self, node: &Node, now: Timestamp) -> bool {
        let is_wanted = self.nodes.next_attempt(node).is_none() && !self.nodes.is_abandoned(node);
        let may_start = !self.is_winding_down(now) || (node.is_in_hook() && self.shutdown != "Terminate");
        node.result_unsynced && !node.facts.gets_one_pod && is_wanted && may_start
    }

    /// Whether the controller may have a reason not to create a pod that is due.
    pub fn may_hold_pods_back(&self) -> bool {
        self.suspend || self.limits_parallelism
    }

    pub fn node_of(&self, pod: &Pod) -> Option<&Node> {
        let by_name = || {
            let hash = pod.meta.name.rsplit('-').next()?;
            self.nodes.get(&format!("{}-{hash}", self.meta.name)).or(self.nodes.get(&pod.meta.name))
        };
        pod.node_id().map_or_else(by_name, |id| self.nodes.get(id)).filter(|node| node.kind == NodeType::Pod)
    }

    /// The pod's node, if the workflow still waits for it.
    pub fn open_node_of(&self, pod: &Pod) -> Option<&Node> {
        self.node_of(pod).filter(|node| self.is_in_progress() && node.phase.is_open())
    }

    /// The names that the node's pod has under either of Argo's naming schemes.
    pub fn pod_names(&self, node: &Node) -> Vec<String> {
        let workflow = &self.meta.name;
        let hash = node.id.strip_prefix(workflow.as_str()).filter(|hash| !hash.is_empty() && !node.template.is_empty());
        let with_template = hash.map(|hash| {
            let prefix = format!("{workflow}-{}", node.template);
            format!("{}{hash}", &prefix[..prefix.floor_char_boundary(POD_PREFIX_BYTES)])
        });
        with_template.into_iter().chain([node.id.to_string()]).collect()
    }

    /// Whether the controller should have stopped this node's pod.
    fn is_done_with(&self, node: &Node) -> bool {
        if node.daemoned || node.was_daemon {
            // Its own `finishedAt` is from when it became ready, so only its boundary tells when it was to stop.
            self.nodes.is_abandoned(node)
        } else {
            // An executor that has yet to report is still at work.
            node.phase.is_terminal() && !self.awaits_result_of(node)
        }
    }
}

impl Job for Workflow {
    fn meta(&self) -> &Meta {
        &self.meta
    }

    fn stage(&self) -> Stage<'_> {
        let finished = self.is_finished();
        let name = match self.phase.as_str() {
            "" => "New",
            "Running" if self.suspend => "Suspended",
            phase => phase,
        };
        let since = if finished {
            self.finished_at.or_else(|| self.last_activity())
        } else {
            self.started_at.or(self.meta.creation_timestamp)
        };
        Stage { name, since, finished }
    }

    fn fate(&self, pod: &Pod) -> Fate {
        if !pod.is_live() || pod.is_argo_component("artifact-gc") {
            return Fate::Stays;
        }
        let signalled = match self.node_of(pod) {
            _ if self.is_finished() => self.stage().since,
            Some(node) if self.is_in_progress() && self.is_done_with(node) => self.last_life_of(node),
            _ => return Fate::Stays,
        };
        // Argo stops a pod by signal, not by deleting it, so nothing on the pod shows that it is shutting down.
        Fate::Leaked { since: pod.killed_after(signalled).map(|due| due.max(pod.last_sign_of_life().unwrap_or(due))) }
    }

    fn started_at(&self) -> Option<Timestamp> {
        self.started_at
    }

    fn has_replaced(&self, pod: &Pod) -> bool {
        let Some(node) = self.node_of(pod) else { return false };
        node.restarting_pod_uid() == Some(&pod.meta.uid) || self.nodes.is_superseded(node)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn node_ids_use_the_published_fnv_1a_vectors() {
        assert_eq!(node_id("wf", "wf"), "wf");
        assert_eq!(node_id("wf", "a"), format!("wf-{}", 0xe40c_292c_u32));
        assert_eq!(node_id("wf", "foobar"), format!("wf-{}", 0xbf9c_f968_u32));
    }
}
