//! All that was seen of one job's pods, and the leads that may be where its failure began.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::lead::{Lead, Strength};
use super::runs::Run;
use super::{Evidence, Sight};
use crate::k8s::pod::Pod;
use crate::logs::Digest;
use crate::logs::digest::SURVIVAL;
use crate::logs::known::Known;
use crate::snapshot::job::Job;
use crate::text::reason_and_message;

/// How far apart two nodes' clocks, and a status's whole seconds, may be.
pub const SKEW: SignedDuration = SignedDuration::from_secs(2);
/// A peer that is only echoing can outlast the culprit by this much, or end this much sooner.
pub const CLEAN_UP: SignedDuration = SignedDuration::from_mins(2);
/// A failure that was retried, with another this much later, is history.
const HISTORY: SignedDuration = SignedDuration::from_mins(10);

pub struct Scene<'a> {
    pub job: &'a dyn Job,
    pub sight: Sight<'a>,
    pub pods: Vec<&'a Pod>,
    pub runs: Vec<Run<'a>>,
    /// When the job failed, if it has.
    pub end: Option<Timestamp>,
    pub first_echo: Option<Timestamp>,
    /// When a container first failed that has not run again.
    first_end: Option<Timestamp>,
    /// Its kind says so, or its pods echo each other.
    pub is_gang: bool,
}

/// False where either time is unknown.
pub fn is_before(time: Option<Timestamp>, other: Option<Timestamp>, by: SignedDuration) -> bool {
    time.zip(other).is_some_and(|(time, other)| other.duration_since(time) > by)
}

impl<'a> Scene<'a> {
    pub fn new(job: &'a dyn Job, pods: &[&'a Pod], sight: Sight<'a>) -> Self {
        let is_made_up_for = |pod: &Pod| {
            let owner = sight.graph.snapshot.owner_of(&pod.meta).and_then(|owner| owner.as_job());
            owner.is_some_and(|owner| owner.stage().is_finished() && !owner.stage().is_failed())
        };
        let pods: Vec<&Pod> = pods.iter().copied().filter(|pod| !is_made_up_for(pod)).collect();
        // MPI's workers print only what sshd does.
        let has_launcher = pods.iter().any(|pod| pod.role() == "launcher");
        let may_tell =
            |pod: &&&Pod| pod.has_had_failure() || (pod.status.phase != "Succeeded" && (pod.leads() || !has_launcher));
        let runs: Vec<Run> = pods.iter().filter(may_tell).flat_map(|pod| Run::all_of(pod, sight.logs)).collect();
        let echoes = || runs.iter().filter_map(|run| Some(&run.log.ok()?.echoes));
        let stage = job.stage();
        Self {
            job,
            sight,
            end: if stage.is_finished() { stage.since } else { None },
            first_echo: echoes().filter_map(|echoes| echoes.since).min(),
            first_end: runs.iter().filter_map(Run::final_failure).min(),
            is_gang: job.is_gang() || (pods.len() > 1 && echoes().any(|echoes| echoes.first.is_some())),
            pods,
            runs,
        }
    }

    pub fn logs(&self) -> impl Iterator<Item = (&Run<'a>, &'a Digest)> {
        self.runs.iter().filter_map(|run| Some((run, run.log.ok()?)))
    }

    /// When anything first went wrong.
    pub fn trouble(&self) -> Option<Timestamp> {
        [self.first_end, self.first_echo, self.end].into_iter().flatten().min()
    }

    pub fn leads(&self) -> Vec<Lead<'a>> {
        let mut leads: Vec<Lead> = self.pods.iter().filter_map(|pod| Lead::of_pod(pod)).collect();
        leads.extend(self.runs.iter().filter_map(Lead::of_run));
        // Pods are evicted and killed long after their job has failed, too.
        leads.retain(|lead| !is_before(self.end, lead.time(), if lead.is_bare { SKEW } else { CLEAN_UP }));
        if self.is_gang {
            let worked_until = self.logs().filter_map(|(_, log)| log.rhythm.stepped_until).max();
            let was_killed_in_clean_up = |lead: &Lead| {
                lead.is_bare && lead.failure.cause.id == "killed" && is_before(self.trouble(), lead.time(), SKEW)
            };
            leads.retain(|lead| !is_before(lead.time(), worked_until, SURVIVAL) && !was_killed_in_clean_up(lead));
            leads.extend(self.pods.iter().filter_map(|pod| self.never_started(pod)));
        }
        let latest = leads.iter().filter(|lead| lead.is_strong()).filter_map(Lead::time).max();
        leads.retain(|lead| !(lead.is_superseded && is_before(lead.time(), latest, HISTORY)));
        leads
    }

    fn never_started(&self, pod: &'a Pod) -> Option<Lead<'a>> {
        if pod.status.phase != "Pending" || !is_before(pod.meta.creation_timestamp, self.first_end, SKEW) {
            return None;
        }
        let text = reason_and_message("Pending", &pod.waits_for().unwrap_or_default());
        let evidence = Evidence::new(format!("status of {}", pod.meta.name), pod.meta.creation_timestamp, &text);
        Some(Lead::new(pod, Known::get("peer-never-started"), Strength::Hint, evidence))
    }

    /// Where a tail has no cause, and does not reach back to the one found, an earlier line may hold the real one.
    pub fn look_further_back(&self, chosen: Option<&Lead>, leads: &[Lead]) {
        let Some(logs) = self.sight.logs else { return };
        let strong = leads.iter().filter(|lead| lead.is_strong());
        let with_cause: BTreeSet<_> = strong.filter_map(|lead| lead.failure.log.as_ref()).collect();
        let trouble = chosen.and_then(Lead::time).into_iter().chain(self.first_echo).min();
        let is_settled = chosen.is_some_and(Lead::is_strong);
        for (run, log) in self.logs().filter(|(run, _)| !with_cause.contains(&run.id)) {
            // What came before a few steps was handled.
            let reaches_back = log.rhythm.steps > 2 || (is_settled && is_before(log.rhythm.first_time, trouble, SKEW));
            if !reaches_back {
                logs.look_further_back(&run.id);
            }
        }
    }
}
