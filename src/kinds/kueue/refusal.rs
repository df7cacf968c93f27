//! What Kueue's message means. Its reasons do not tell "never" from "not yet".

use serde::{Deserialize, Serialize};

use crate::k8s::meta::Condition;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    QueueMissing,
    QueueInactive,
    Namespace,
    BadRequests,
    Uncovered,
    NoFlavor,
    /// The pod set and the flavors disagree on whether there is a topology.
    NoTopology,
    TooBig,
    /// The quota is in use.
    Turn,
    Preempting,
    /// No domain of the topology has room.
    Topology,
    /// `blockAdmission` lets nothing in until the pods of all admitted Workloads are ready.
    OthersNotReady,
    /// Another controller keeps it out of the queue.
    Withheld,
    Other,
}

/// These hold for the whole Workload.
const OVERALL: &[(&str, Refusal)] = &[
    ("doesn't exist", Refusal::QueueMissing),
    ("is inactive", Refusal::QueueInactive),
    ("doesn't match ClusterQueue selector", Refusal::Namespace),
    ("validation failed", Refusal::BadRequests),
    ("LimitRange constraints", Refusal::BadRequests),
    ("unavailable in ClusterQueue", Refusal::Uncovered),
    ("Pending the preemption of", Refusal::Preempting),
    ("to fit", Refusal::Topology),
    ("no topology domains", Refusal::Topology),
];

/// Each of these rules out one flavor, and so counts only if no other flavor is merely in use.
const BY_FLAVOR: &[(&str, Refusal)] = &[
    ("> maximum capacity", Refusal::TooBig),
    ("insufficient quota for", Refusal::TooBig),
    ("TopologyAwareScheduling", Refusal::NoTopology),
    ("does not contain the requested level", Refusal::NoTopology),
    ("untolerated taint", Refusal::NoFlavor),
    ("doesn't match node affinity", Refusal::NoFlavor),
];

impl Refusal {
    /// No other job's end would change it.
    pub fn is_for_ever(self) -> bool {
        matches!(self, Self::BadRequests | Self::Uncovered | Self::NoFlavor | Self::NoTopology | Self::TooBig)
    }

    /// From a QuotaReserved condition that is False.
    pub fn of(Condition { reason, message, .. }: &Condition) -> Self {
        let said =
            |phrases: &[(&str, Self)]| phrases.iter().find(|(words, _)| message.contains(words)).map(|row| row.1);
        match reason.as_str() {
            "Waiting" | "WaitingForPodsReady" => Self::OthersNotReady,
            "AdmissionGated" | "OnHold" => Self::Withheld,
            _ => match said(OVERALL) {
                Some(refusal) => refusal,
                None if has_flavor_in_use(message) => Self::Turn,
                None => said(BY_FLAVOR).unwrap_or(Self::Other),
            },
        }
    }
}

fn has_flavor_in_use(message: &str) -> bool {
    let flavors_after = |words: &'static str| {
        let flavors = message.split(words).skip(1).filter_map(|rest| rest.split_once(" in flavor "));
        flavors.filter_map(|(_, rest)| rest.split([',', ' ']).next())
    };
    let too_small: Vec<&str> = flavors_after("insufficient quota for").collect();
    // The last two are the words of early releases.
    let in_use = ["insufficient unused quota for", "insufficient unused quota in cohort for", "borrowing limit for"];
    in_use.into_iter().flat_map(flavors_after).any(|flavor| !too_small.contains(&flavor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flavor_that_is_too_small_counts_only_where_no_other_is_merely_in_use() {
        let of = |message: String| Refusal::of(&Condition { message, ..Condition::default() });
        let small = "insufficient quota for gpu in flavor a, request > maximum capacity (9 > 8)";
        let busy = |flavor| format!("{small}, insufficient unused quota for cpu in flavor {flavor}, 2 more needed");
        assert_eq!([of(small.into()), of(busy("a")), of(busy("b"))], [Refusal::TooBig, Refusal::TooBig, Refusal::Turn]);
    }
}
