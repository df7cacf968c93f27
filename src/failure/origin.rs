//! Weighs the pods' leads against each other. A wrong culprit is worse than none.

use std::collections::{BTreeSet, HashSet};

use jiff::{SignedDuration, Timestamp};

use super::lead::{Lead, Strength};
use super::runs::{Run, unread};
use super::{Evidence, Failure, Sight, nodes};
use crate::finding::obstacle::Blame;
use crate::k8s::kind::Kind;
use crate::k8s::pod::Pod;
use crate::k8s::view::downcast;
use crate::kinds::kubeflow::ReplicaJob;
use crate::logs::digest::{SURVIVAL, are_alike};
use crate::logs::known::{Known, Role};
use crate::logs::{Digest, Quote};
use crate::snapshot::job::Job;
use crate::text::{count, reason_and_message};

/// How far apart two nodes' clocks, and a status's whole seconds, may be.
const SKEW: SignedDuration = SignedDuration::from_secs(2);
/// A peer that is only echoing can outlast the culprit by this much, or end this much sooner.
const CLEAN_UP: SignedDuration = SignedDuration::from_mins(2);
/// A failure that was retried, with another this much later, is history.
const HISTORY: SignedDuration = SignedDuration::from_mins(10);

/// All that was seen of one job's pods.
struct Scene<'a> {
    job: &'a dyn Job,
    sight: Sight<'a>,
    pods: Vec<&'a Pod>,
    runs: Vec<Run<'a>>,
    /// When the job failed, if it has.
    end: Option<Timestamp>,
}

/// What the pods show of how the job failed, or of how one that still runs has broken.
pub fn among_pods<'a>(job: &'a dyn Job, pods: &[&'a Pod], sight: Sight<'a>) -> Failure<'a> {
    let scene = Scene::new(job, pods, sight);
    let leads = scene.leads();
    let chosen = scene.choose(&leads);
    scene.look_further_back(chosen, &leads);
    let by_pods = chosen.map(|lead| scene.conclude(lead, &leads));
    let is_strong = chosen.is_some_and(|lead| lead.strength < Strength::Hint);
    let by_job = if is_strong { None } else { scene.by_last_words() };
    let mut failure = by_job.or(by_pods).or_else(|| scene.by_bad_node()).unwrap_or_else(|| scene.by_echoes(&leads));
    scene.add_nodes_word(&mut failure);
    failure.evidence.extend(scene.folded_echoes(&failure));
    failure.not_seen = unread(&scene.runs);
    failure
}

/// The pod that hosts a rank which an MPI launcher speaks of.
pub fn place_of_rank<'a>(job: &dyn Job, pods: &[&'a Pod], launcher: &'a Pod, rank: u32) -> Option<&'a Pod> {
    match downcast::<ReplicaJob>(job)?.worker_of_rank(rank) {
        Some(worker) => pods.iter().copied().find(|pod| pod.meta.name == worker),
        None => Some(launcher),
    }
}

fn is_before(time: Option<Timestamp>, other: Option<Timestamp>, by: SignedDuration) -> bool {
    time.zip(other).is_some_and(|(time, other)| other.duration_since(time) > by)
}

impl<'a> Scene<'a> {
    fn new(job: &'a dyn Job, pods: &[&'a Pod], sight: Sight<'a>) -> Self {
        // A pod whose own Job went on to succeed was made up for.
        let is_made_up_for = |pod: &Pod| {
            let owner = sight.graph.snapshot.owner_of(&pod.meta).and_then(|owner| owner.as_job());
            owner.is_some_and(|owner| owner.stage().is_finished() && !owner.stage().is_failed())
        };
        let pods: Vec<&Pod> = pods.iter().copied().filter(|pod| !is_made_up_for(pod)).collect();
        // MPI's workers print only what sshd does.
        let has_launcher = pods.iter().any(|pod| pod.role() == "launcher");
        let may_tell =
            |pod: &&&Pod| pod.has_had_failure() || (pod.status.phase != "Succeeded" && (pod.leads() || !has_launcher));
        let runs = pods.iter().filter(may_tell).flat_map(|pod| Run::all_of(pod, sight.logs)).collect();
        let stage = job.stage();
        Self { job, sight, pods, runs, end: if stage.is_finished() { stage.since } else { None } }
    }

    fn logs(&self) -> impl Iterator<Item = (&Run<'a>, &'a Digest)> {
        self.runs.iter().filter_map(|run| Some((run, run.log.ok()?)))
    }

    fn first_echo(&self) -> Option<Timestamp> {
        self.logs().filter_map(|(_, log)| log.echoes.since).min()
    }

    fn is_gang(&self) -> bool {
        self.job.is_gang() || self.pods.len() > 1 && self.logs().any(|(_, log)| log.echoes.first.is_some())
    }

    /// Every lead that may be where it began.
    fn leads(&self) -> Vec<Lead<'a>> {
        let mut leads: Vec<Lead> = self.pods.iter().filter_map(|pod| Lead::of_pod(pod)).collect();
        leads.extend(self.runs.iter().filter_map(Lead::of_run));
        // Pods are evicted and killed long after their job has failed, too.
        leads.retain(|lead| !is_before(self.end, lead.time(), if lead.is_bare { SKEW } else { CLEAN_UP }));
        if self.is_gang() {
            let worked_until = self.logs().filter_map(|(_, log)| log.rhythm.stepped_until).max();
            leads.retain(|lead| !is_before(lead.time(), worked_until, SURVIVAL));
            let first_end = self
                .runs
                .iter()
                .filter(|run| !run.is_superseded())
                .filter_map(|run| run.failed_end()?.finished_at)
                .min();
            let first_echo = self.first_echo();
            leads.retain(|lead| {
                let came_late = is_before(first_echo, lead.time(), SKEW) || is_before(first_end, lead.time(), SKEW);
                !(lead.is_bare && lead.failure.cause.id == "killed" && came_late)
            });
            leads.extend(self.pods.iter().filter_map(|pod| self.never_started(pod)));
        }
        let latest = leads.iter().filter(|lead| lead.strength < Strength::Hint).filter_map(Lead::time).max();
        leads.retain(|lead| !(lead.is_superseded && is_before(lead.time(), latest, HISTORY)));
        leads
    }

    fn never_started(&self, pod: &'a Pod) -> Option<Lead<'a>> {
        let first_end = self.runs.iter().filter_map(|run| run.failed_end()?.finished_at).min();
        if pod.status.phase != "Pending" || !is_before(pod.meta.creation_timestamp, first_end, SKEW) {
            return None;
        }
        let text = reason_and_message("Pending", &pod.waits_for().unwrap_or_default());
        let evidence = Evidence::new(format!("status of {}", pod.meta.name), pod.meta.creation_timestamp, &text);
        Some(Lead::new(pod, Known::get("peer-never-started"), Strength::Hint, evidence))
    }

    fn choose<'b>(&self, leads: &'b [Lead<'a>]) -> Option<&'b Lead<'a>> {
        if !self.is_gang() {
            // Each pod stands alone, and the job gave up after the last.
            let last = leads.iter().max_by_key(|lead| (!lead.is_superseded, lead.time()))?;
            let of_last = leads.iter().filter(|lead| std::ptr::eq(lead.witness, last.witness));
            return of_last.min_by_key(|lead| (lead.is_superseded, lead.strength));
        }
        let strong = || leads.iter().filter(|lead| lead.strength < Strength::Hint);
        // Without timestamps there are only the containers' ends, and the culprit's may come last.
        let are_timed = strong().all(|lead| lead.failure.evidence[0].time.is_some());
        let turn = |lead: &&Lead| {
            let time = lead.time().and_then(|time| time.checked_sub(lead.strength.head_start()).ok());
            (if are_timed { None } else { Some(lead.strength) }, time, lead.strength)
        };
        strong().min_by_key(turn).or_else(|| self.choose_hint(leads))
    }

    /// An echo in words that we do not know looks like a hint, so one must stand out.
    fn choose_hint<'b>(&self, hints: &'b [Lead<'a>]) -> Option<&'b Lead<'a>> {
        let first = hints.iter().min_by_key(|hint| hint.time())?;
        let mut rivals = hints.iter().filter(|hint| !std::ptr::eq(hint.witness, first.witness));
        if is_blind(first) {
            // With its peers deleted, a pod that is left may be any of them.
            let replicas = downcast(self.job).map_or(0, ReplicaJob::replicas);
            let has_peers = self.pods.len() >= replicas as usize;
            let leads_by_far = rivals.all(|rival| is_before(first.time(), rival.time(), CLEAN_UP));
            let follows_echo = is_before(self.first_echo(), first.time(), CLEAN_UP);
            return (has_peers && leads_by_far && !follows_echo && first.witness.role() != "launcher").then_some(first);
        }
        let stands_out = rivals
            .all(|rival| is_alike(first, rival) || is_blind(rival) || is_before(first.time(), rival.time(), SKEW));
        stands_out.then_some(first)
    }

    /// Where a tail has no cause, and does not reach back to the one found, an earlier line may hold the real one.
    fn look_further_back(&self, chosen: Option<&Lead>, leads: &[Lead]) {
        let Some(logs) = self.sight.logs else { return };
        let strong = leads.iter().filter(|lead| lead.strength < Strength::Hint);
        let with_cause: BTreeSet<_> = strong.filter_map(|lead| lead.failure.log.as_ref()).collect();
        let trouble = chosen.and_then(Lead::time).into_iter().chain(self.first_echo()).min();
        let is_settled = chosen.is_some_and(|lead| lead.strength < Strength::Hint);
        for (run, log) in self.logs().filter(|(run, _)| !with_cause.contains(&run.id)) {
            // What came before a few steps was handled.
            let reaches_back = log.rhythm.steps > 2 || (is_settled && is_before(log.rhythm.first_time, trouble, SKEW));
            if !reaches_back {
                logs.look_further_back(&run.id);
            }
        }
    }

    fn conclude(&self, lead: &Lead<'a>, leads: &[Lead<'a>]) -> Failure<'a> {
        let mut failure = lead.failure.clone();
        let alike: Vec<&Lead> = leads.iter().filter(|other| is_alike(lead, other) && !is_blind(other)).collect();
        let witnesses: HashSet<&str> = alike.iter().map(|other| other.witness.meta.name.as_str()).collect();
        let failed =
            self.pods.iter().filter(|pod| pod.has_had_failure() || witnesses.contains(&*pod.meta.name)).count();
        let is_launchers = lead.witness.role() == "launcher";
        if is_launchers {
            self.place_launchers_word(lead, &mut failure);
        } else if witnesses.len() > 1 && witnesses.len() * 2 > failed {
            let subject = match witnesses.len() {
                2 if self.pods.len() == 2 => "both pods".to_owned(),
                alike if alike == self.pods.len() => format!("all {alike} pods"),
                alike => format!("{alike} of {} pods", self.pods.len()),
            };
            (failure.subject, failure.rank) = (subject, None);
            let node = &lead.witness.spec.node_name;
            if !node.is_empty() && alike.iter().all(|other| other.witness.spec.node_name == *node) {
                failure.node = Some(node.clone());
            }
        } else {
            failure.place_in(Some(lead.witness));
            if witnesses.len() > 1 {
                failure.evidence.push(Evidence::new(count(witnesses.len() - 1, "other pod"), None, "failed alike"));
            }
        }
        if failure.subject.is_empty() {
            failure.subject = match (failure.rank, failure.pod) {
                (Some(rank), _) => format!("rank {rank}"),
                (None, Some(pod)) => format!("pod {}", pod.meta.name),
                (None, None) => "a rank".to_owned(),
            };
        }
        failure
    }

    /// Every rank prints in the launcher's log.
    fn place_launchers_word(&self, lead: &Lead<'a>, failure: &mut Failure<'a>) {
        let launcher = lead.witness;
        let slots = downcast(self.job).map_or(u32::MAX, ReplicaJob::slots);
        if lead.voices > 1 && lead.voices.saturating_mul(2) > slots && lead.strength < Strength::Hint {
            (failure.subject, failure.rank) = (count(lead.voices.min(slots), "rank"), None);
            return;
        }
        let quoted = &failure.evidence[0].text;
        let is_named = |pod: &&Pod| {
            let host = if pod.spec.hostname.is_empty() { &pod.meta.name } else { pod.spec.hostname.as_str() };
            // NCCL and Open MPI start a rank's lines with `host:pid`.
            lead.host
                .as_deref()
                .map_or_else(|| quoted.trim_start_matches('[').starts_with(&format!("{host}:")), |named| named == host)
        };
        let by_host = self.pods.iter().copied().filter(|pod| pod.role() != "launcher").find(is_named);
        let pod = match (by_host, failure.rank) {
            (Some(worker), _) => Some(worker),
            (None, Some(rank)) => place_of_rank(self.job, &self.pods, launcher, rank),
            (None, None) => {
                let has_stepped = self.logs().any(|(_, log)| log.rhythm.steps > 0);
                let is_its_own = lead.strength == Strength::Status || (!has_stepped && lead.host.is_none());
                is_its_own.then_some(launcher)
            }
        };
        failure.place_in(pod);
    }

    /// The controller knows of a deadline, and a RayJob's message quotes the driver's log.
    fn by_last_words(&self) -> Option<Failure<'a>> {
        if self.job.meta().kind == Kind::Workflow {
            return None;
        }
        super::steps::by_message(self.job.meta().kind, self.end, &self.job.last_words())
    }

    fn trouble(&self) -> Option<Timestamp> {
        let ends = self.runs.iter().filter(|run| !run.is_superseded()).filter_map(|run| run.failed_end()?.finished_at);
        ends.chain(self.first_echo()).chain(self.end).min()
    }

    /// With no other lead, the one node that reported a fault in time.
    fn by_bad_node(&self) -> Option<Failure<'a>> {
        self.sight.logs?;
        let (hosts, trouble): (BTreeSet<&str>, _) =
            (self.pods.iter().map(|pod| &*pod.spec.node_name).collect(), self.trouble());
        let bad: Vec<_> =
            hosts.into_iter().filter_map(|host| Some((host, nodes::fault(self.sight.graph, host, trouble)?))).collect();
        let [(host, sign)] = &bad[..] else { return None };
        let on_it: Vec<&Pod> = self.pods.iter().copied().filter(|pod| pod.spec.node_name == *host).collect();
        let mut failure = Failure::new(Known::get("node-fault"), count(on_it.len(), "pod"));
        if let [only] = on_it[..] {
            (failure.subject, failure.pod) = (format!("pod {}", only.meta.name), Some(only));
        }
        Some(Failure { node: Some((*host).to_owned()), time: trouble, evidence: vec![sign.clone()], ..failure })
    }

    /// A node's sign decides only what the job's own evidence leaves open.
    fn add_nodes_word(&self, failure: &mut Failure) {
        let is_open = matches!(failure.blame, Blame::Unknown | Blame::Node | Blame::Network);
        if self.sight.logs.is_some()
            && is_open
            && let Some(node) = &failure.node
            && let Some(sign) = nodes::fault(self.sight.graph, node, failure.time.or(self.end))
            && !failure.evidence.contains(&sign)
        {
            failure.evidence.push(sign);
            if failure.blame == Blame::Unknown {
                failure.blame = Blame::Node;
            }
        }
    }

    fn by_echoes(&self, hints: &[Lead]) -> Failure<'a> {
        let echoes = self.logs().filter_map(|(run, log)| Some((run, log.echoes.first.as_ref()?)));
        let first = echoes.min_by_key(|(_, (known, quote))| (known.role, quote.time));
        let mut failure = Failure::new(Known::get("unknown"), "its pods");
        if let Some((run, (known, quote))) = first {
            if known.role == Role::Symptom {
                failure = Failure::new(known, "its ranks");
            }
            (failure.time, failure.log) = (quote.time, Some(run.id.clone()));
            failure.evidence.push(Evidence::quoting(&run.id, quote));
        }
        if let [only] = self.pods[..]
            && !self.job.is_gang()
        {
            failure.subject = format!("pod {}", only.meta.name);
            failure.place_in(Some(only));
        } else if failure.cause.id == "collective-timeout" {
            self.find_straggler(&mut failure);
        }
        failure.evidence.extend(hints.iter().take(3).map(|hint| hint.failure.evidence[0].clone()));
        let words = self.job.last_words();
        if !words.is_empty() {
            failure.evidence.push(Evidence::new(format!("status of the {}", self.job.meta().kind), self.end, &words));
        }
        let looked_at = format!("{} and {}", count(self.pods.len(), "pod"), count(self.logs().count(), "log"));
        let remark = if self.pods.is_empty() {
            "none of its pods is left".to_owned()
        } else {
            format!("{looked_at}, of which none names a first fault")
        };
        failure.evidence.push(Evidence::new("looked at", None, &remark));
        failure.log = failure.log.or_else(|| Some(self.runs.iter().find(|run| run.failed_end().is_some())?.id.clone()));
        failure
    }

    /// NCCL's watchdog fires only on ranks that waited. Gloo's timeout also fires on the one that they waited for.
    fn find_straggler(&self, failure: &mut Failure<'a>) {
        let current: Vec<(&Run, &Digest)> = self.logs().filter(|(run, _)| !run.is_superseded()).collect();
        let by_watchdog =
            |log: &Digest| log.echoes.first.as_ref().is_some_and(|(_, quote)| quote.text.contains("Watchdog caught"));
        if self.runs.iter().any(|run| run.log.is_err()) || !current.iter().any(|(_, log)| by_watchdog(log)) {
            return;
        }
        let most = current.iter().filter_map(|(_, log)| Some(log.echoes.least_enqueued?.0)).max();
        let lags = |log: &Digest| match log.echoes.least_enqueued {
            Some((enqueued, _)) => Some(enqueued) < most,
            None => !by_watchdog(log) && log.echoes.first.is_none(),
        };
        let stragglers: Vec<_> = current.iter().filter(|(_, log)| lags(log)).collect();
        let [(run, log)] = stragglers[..] else { return };
        failure.place_in(Some(run.pod));
        failure.rank = log.echoes.least_enqueued.and_then(|(_, rank)| rank);
        failure.subject = format!("pod {}", run.pod.meta.name);
        failure.what = "did not join a collective operation, in which its peers timed out".to_owned();
        failure.log = Some(run.id.clone());
        let text = match log.echoes.least_enqueued.zip(most) {
            Some(((own, _), most)) => format!("it had enqueued NCCL work {own}, and its peers {most}"),
            None => "it is the only pod that did not time out".to_owned(),
        };
        failure.evidence.insert(0, Evidence::new(&run.id, None, &text));
    }

    fn folded_echoes(&self, failure: &Failure) -> Option<Evidence> {
        let others = self.logs().filter(|(run, _)| Some(&run.id.pod) != failure.log.as_ref().map(|log| &log.pod));
        let echoes: Vec<(&str, &Quote)> =
            others.filter_map(|(run, log)| Some((run.id.pod.as_str(), &log.echoes.first.as_ref()?.1))).collect();
        let (_, first) = echoes.iter().min_by_key(|(_, quote)| quote.time)?;
        let pods: HashSet<&str> = echoes.iter().map(|(pod, _)| *pod).collect();
        let text = if failure.cause.role < Role::Symptom { "only lost touch with a peer" } else { "said the like" };
        Some(Evidence::new(count(pods.len(), "other pod"), first.time, text))
    }
}

/// An exit code from a pod whose log was not read. Two equal ones need not have one cause.
fn is_blind(lead: &Lead) -> bool {
    lead.is_bare && lead.strength == Strength::Hint && lead.failure.blame == Blame::Unknown
}

fn is_alike(a: &Lead, b: &Lead) -> bool {
    a.failure.cause.id == b.failure.cause.id && are_alike(&a.failure.what, &b.failure.what)
}
