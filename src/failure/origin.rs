//! Weighs the pods' leads against each other. A wrong culprit is worse than none.

use std::collections::HashSet;

use super::lead::Lead;
use super::runs::{Run, unread};
use super::scene::{CLEAN_UP, SKEW, Scene, is_before};
use super::{Evidence, Failure, Sight, launcher, nodes};
use crate::finding::obstacle::Blame;
use crate::k8s::pod::Pod;
use crate::k8s::view::downcast;
use crate::kinds::kubeflow::ReplicaJob;
use crate::logs::Quote;
use crate::logs::known::Role;
use crate::snapshot::job::Job;
use crate::text::count;

/// What the pods show of how the job failed, or of how one that still runs has broken.
pub fn among_pods(job: &dyn Job, pods: &[&Pod], sight: Sight) -> Failure {
    let scene = Scene::new(job, pods, sight);
    let leads = scene.leads();
    let chosen = scene.choose(&leads);
    scene.look_further_back(chosen, &leads);
    let from_outside =
        if chosen.is_some_and(Lead::is_strong) { None } else { scene.by_removal().or_else(|| scene.by_last_words()) };
    let mut failure = from_outside
        .or_else(|| Some(scene.conclude(chosen?, &leads)))
        .or_else(|| scene.by_bad_node())
        .or_else(|| scene.by_missing_pod())
        .unwrap_or_else(|| scene.by_echoes(&leads));
    scene.add_nodes_word(&mut failure);
    failure.evidence.extend(scene.folded_echoes(&failure));
    failure.not_seen = unread(&scene.runs);
    failure
}

impl<'a> Scene<'a> {
    fn choose<'b>(&self, leads: &'b [Lead<'a>]) -> Option<&'b Lead<'a>> {
        if !self.is_gang {
            // Each pod stands alone, and the job gave up after the last.
            let last = leads.iter().max_by_key(|lead| (!lead.is_superseded, lead.time()))?;
            let of_last = leads.iter().filter(|lead| std::ptr::eq(lead.witness, last.witness));
            return of_last.min_by_key(|lead| (lead.is_superseded, lead.strength));
        }
        let strong = || leads.iter().filter(|lead| lead.is_strong());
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
        let is_other = |pod: &Pod| !std::ptr::eq(pod, first.witness);
        let stands_out = if first.is_blind() {
            // With its peers deleted, a pod that is left may be any of them.
            let has_peers = self.pods.len() >= downcast(self.job).map_or(0, ReplicaJob::replicas) as usize;
            let mut other_ends = self.runs.iter().filter(|run| is_other(run.pod)).filter_map(Run::final_failure);
            let leads_by_far = other_ends.all(|end| is_before(first.time(), Some(end), CLEAN_UP));
            let follows_echo = is_before(self.first_echo, first.time(), CLEAN_UP);
            has_peers && leads_by_far && !follows_echo && first.witness.role() != "launcher"
        } else {
            let mut rivals = hints.iter().filter(|hint| is_other(hint.witness));
            rivals.all(|rival| first.is_like(rival) || rival.is_blind() || is_before(first.time(), rival.time(), SKEW))
        };
        stands_out.then_some(first)
    }

    fn conclude(&self, lead: &Lead<'a>, leads: &[Lead<'a>]) -> Failure {
        let mut failure = lead.failure.clone();
        let alike: Vec<&Lead> = leads.iter().filter(|other| lead.is_like(other) && !other.is_blind()).collect();
        let witnesses: HashSet<&str> = alike.iter().map(|other| other.witness.meta.name.as_str()).collect();
        let failed =
            self.pods.iter().filter(|pod| pod.has_had_failure() || witnesses.contains(&*pod.meta.name)).count();
        if lead.witness.role() == "launcher" {
            launcher::place(self, lead, &mut failure);
        } else if witnesses.len() > 1 && witnesses.len() * 2 > failed {
            failure.rank = None;
            failure.subject = match witnesses.len() {
                2 if self.pods.len() == 2 => "both pods".to_owned(),
                alike if alike == self.pods.len() => format!("all {alike} pods"),
                alike => format!("{alike} of {} pods", self.pods.len()),
            };
            let node = &lead.witness.spec.node_name;
            if !node.is_empty() && alike.iter().all(|other| other.witness.spec.node_name == *node) {
                failure.node = Some(node.clone());
            }
        } else {
            failure.place_in(lead.witness);
            if witnesses.len() > 1 {
                failure.evidence.push(Evidence::new(count(witnesses.len() - 1, "other pod"), None, "failed alike"));
            }
        }
        if failure.subject.is_empty() {
            failure.subject = match (failure.rank, &failure.pod) {
                (Some(rank), _) => format!("rank {rank}"),
                (None, Some(pod)) => format!("pod {pod}"),
                (None, None) => "a rank".to_owned(),
            };
        }
        failure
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
