//! Where a pod stands with its scheduler.

use jiff::Timestamp;

use crate::k8s::keys;
use crate::k8s::meta::Condition;
use crate::k8s::placement::Placement;
use crate::k8s::pod::Pod;

impl Pod {
    /// It is Pending, and has no node.
    pub fn is_unplaced(&self) -> bool {
        // Only a kubelet reports on containers or sets a start time, so a file that has those may leave the node out.
        let has_met_kubelet = self.status.start_time.is_some() || self.containers().next().is_some();
        let is_waiting = self.status.phase == "Pending" && self.spec.node_name.is_empty() && self.is_live();
        is_waiting && (self.scheduling().is_some() || !has_met_kubelet)
    }

    /// Its PodScheduled condition, which is kept only while it is not True.
    pub fn scheduling(&self) -> Option<&Condition> {
        self.status.conditions.get("PodScheduled")
    }

    /// The scheduler's word that it found no node.
    pub fn refusal(&self) -> Option<&Condition> {
        self.scheduling().filter(|scheduled| self.is_live() && scheduled.reason == "Unschedulable")
    }

    pub fn placement(&self) -> Option<&Placement> {
        self.derived.placement.as_deref()
    }

    pub fn gates(&self) -> &[String] {
        self.placement().map_or(&[], |placement| &placement.gates)
    }

    /// The condition stays for a moment after the last gate has gone, so the spec has the last word.
    pub fn is_gated(&self) -> bool {
        let says_so = self.scheduling().is_some_and(|scheduled| scheduled.reason == "SchedulingGated");
        self.is_unplaced() && self.placement().map_or(says_so, |placement| !placement.gates.is_empty())
    }

    pub fn awaits_kueue(&self) -> bool {
        self.is_live() && self.gates().iter().any(|gate| gate == keys::KUEUE_GATE)
    }

    pub fn unplaced_since(&self) -> Option<Timestamp> {
        self.scheduling().and_then(Condition::since).or(self.started_at())
    }
}

/// A scheduler's message, less its account of what preemption would not achieve.
pub fn gist(message: &str) -> &str {
    let tails = [" no new claims to deallocate", " preemption:"];
    let end = tails.iter().filter_map(|tail| message.find(tail)).min().unwrap_or(message.len());
    message[..end].trim_end_matches([',', '.'])
}

/// The 13 of "0/13 nodes are available".
pub fn nodes_counted(message: &str) -> Option<usize> {
    message.strip_prefix("0/")?.split_once(" nodes are ")?.0.parse().ok()
}
