//! Runs the rules over a snapshot.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::context::{Consulted, Context, JudgeOptions};
use super::{Diagnosis, JobCheck, PodCheck, Rule, guards, run, stall};
use crate::finding::obstacle::{Obstacle, Outlook};
use crate::finding::remedy::{Target, Write};
use crate::finding::{Finding, Severity};
use crate::k8s::key_path::KeyPath;
use crate::k8s::kind::Kind;
use crate::k8s::meta::{JobId, Meta, Origin};
use crate::snapshot::coverage::Basis;
use crate::snapshot::graph::Claim;
use crate::snapshot::job::{Job, MULTIKUEUE};
use crate::snapshot::world::World;

pub struct Judgement {
    /// The worst first.
    pub verdicts: Vec<Verdict>,
    /// Whether nothing that a rule needed was unseen.
    pub complete: bool,
}

pub struct Verdict {
    pub finding: Finding,
    pub writes: Vec<Write>,
    /// The job as it was judged, for a finding on a job.
    pub judged: Option<Target>,
    pub place: Option<Place>,
    /// Where its writes come among those for its job.
    pub turn: usize,
}

/// Where in the input a finding points.
pub struct Place {
    pub origin: Origin,
    pub path: KeyPath,
    pub shows_excerpt: bool,
}

impl Verdict {
    /// A finding with no remedy, on an object that may have come from a file.
    pub(super) fn plain(finding: Finding, origin: Option<Origin>) -> Self {
        let place =
            origin.map(|origin| Place { origin, path: KeyPath::of(&["metadata", "name"]), shows_excerpt: false });
        Self { finding, writes: Vec::new(), judged: None, place, turn: 0 }
    }
}

pub fn judge(world: &World, options: &JudgeOptions) -> Judgement {
    let mut judge =
        Judge { context: Context::new(&world.graph, options), verdicts: Vec::new(), unseen: BTreeSet::new() };
    let claims: Vec<&Claim> = world.graph.claims().iter().filter(|claim| world.selects(&claim.job)).collect();
    let rules: Vec<&Rule> =
        if world.selection.for_remedies { super::specific().collect() } else { super::all().collect() };
    let looks_for_stalls = !world.selection.for_remedies && options.filter.allows(stall::unexplained::RULE.id);
    for (turn, rule) in rules.into_iter().enumerate() {
        let is_wanted = options.filter.allows(rule.id);
        // A stall that a rule explains is not unexplained, even if that rule is left out.
        if let Some(check) = rule.check.job
            && (is_wanted || looks_for_stalls)
        {
            world.selected.iter().for_each(|job| judge.check_job(turn, rule, *job, check));
        }
        if let Some(check) = rule.check.pod
            && is_wanted
        {
            claims.iter().for_each(|claim| judge.check_pod(turn, rule, claim, check));
        }
    }
    let Judge { context, mut verdicts, unseen } = judge;
    let gaps = run::gaps(world, unseen);
    let complete = gaps.is_empty();
    let about_run =
        gaps.into_iter().chain(run::forbidden_kinds(world)).chain(run::controller_down::check(&context, world));
    verdicts.extend(about_run.filter(|verdict| options.filter.allows(verdict.finding.rule)));
    // A cause ranks as high as the worst that follows from it.
    let mut ranks: HashMap<(Option<JobId>, &str), Severity> = HashMap::new();
    for Verdict { finding, .. } in &verdicts {
        if let Some(cause) = &finding.caused_by {
            let rank = ranks.entry((finding.job.clone(), cause.rule)).or_insert(finding.severity);
            *rank = finding.severity.max(*rank);
        }
    }
    verdicts.sort_by_cached_key(|Verdict { finding, .. }| {
        let explains_others = finding.rule == run::controller_down::PAGE.id;
        let rank = ranks.get(&(finding.job.clone(), finding.rule)).copied().max(Some(finding.severity));
        (!explains_others, Reverse(rank), finding.job.clone(), finding.caused_by.is_some(), finding.rule)
    });
    Judgement { verdicts, complete }
}

struct Judge<'a> {
    context: Context<'a>,
    verdicts: Vec<Verdict>,
    unseen: BTreeSet<(Kind, String)>,
}

impl Judge<'_> {
    fn check_job(&mut self, turn: usize, rule: &Rule, job: &dyn Job, check: JobCheck) {
        let meta = job.meta();
        // Under MultiKueue the pods are in another cluster, so only its queue says anything about the job.
        if job.foreign_manager() == Some(MULTIKUEUE) && !rule.id.starts_with("queue-") {
            return;
        }
        let mut diagnosis = check(&self.context, job);
        if let Some(found) = &mut diagnosis {
            if let Some(blame) = rule.check.blocks
                && found.severity.unwrap_or(rule.severity) > Severity::Note
            {
                found.obstacle.get_or_insert(Obstacle { outlook: Outlook::Blocked, blame });
            }
            if found.obstacle.is_some() {
                self.context.note_obstacle(meta, rule.id);
            }
        }
        if meta.ignores(rule.id) || !self.context.options.filter.allows(rule.id) {
            self.context.take_consulted();
            return;
        }
        let Some(mut verdict) = self.conclude(turn, rule, meta, JobId::of(meta), diagnosis) else { return };
        verdict.judged = Some(Target::of(meta));
        for write in &mut verdict.writes {
            if meta.is_terminating() {
                write.withhold("the job is being deleted");
            } else if job.foreign_manager().is_some() {
                write.withhold("the job's managedBy names another controller");
            }
        }
        self.verdicts.push(verdict);
    }

    fn check_pod(&mut self, turn: usize, rule: &Rule, claim: &Claim, check: PodCheck) {
        let Claim { pod, job, .. } = claim;
        let jobs = self.context.snapshot.named(job.kind, &job.namespace, &job.name);
        if jobs.chain([&pod.meta]).any(|meta| meta.ignores(rule.id)) {
            return;
        }
        let diagnosis = check(&self.context, claim);
        let verdict = self.conclude(turn, rule, &pod.meta, job.clone(), diagnosis);
        self.verdicts.extend(verdict);
    }

    /// Turns a diagnosis into a verdict, and accounts for the absences that the rule asked about.
    fn conclude(
        &mut self,
        turn: usize,
        rule: &Rule,
        object: &Meta,
        job: JobId,
        diagnosis: Option<Diagnosis>,
    ) -> Option<Verdict> {
        let mut assumptions = Vec::new();
        for Consulted { kind, namespace, basis } in self.context.take_consulted() {
            match basis {
                Some(Basis::Listed) => {}
                Some(Basis::Inferred) => {
                    assumptions.push(format!("this takes the {kind}s in the input to be all that there are"))
                }
                None => _ = self.unseen.insert((kind, namespace)),
            }
        }
        let mut diagnosis = diagnosis?;
        guards::apply(&self.context, &job, self.context.snapshot.job(&job), &mut diagnosis);
        let help = match &diagnosis.command {
            Some(command) => format!("{}: {command}", diagnosis.advice),
            None => diagnosis.advice,
        };
        let severity = diagnosis.severity.unwrap_or(rule.severity);
        let mut finding = Finding {
            command: diagnosis.command,
            since: diagnosis.since,
            pods: diagnosis.held.map(|held| held.pods),
            gpus: diagnosis.held.map(|held| held.gpus),
            wasted: diagnosis.wasted,
            caused_by: diagnosis.caused_by,
            items: diagnosis.items,
            job: Some(job),
            obstacle: diagnosis.obstacle,
            first_pod: diagnosis.first_pod,
            ..Finding::new(rule.id, severity, object.reference(), diagnosis.headline, help)
        };
        finding.message.evidence = [diagnosis.evidence, assumptions].concat();
        let mut verdict = Verdict { writes: diagnosis.writes, turn, ..Verdict::plain(finding, object.origin) };
        if let Some((place, path)) = verdict.place.as_mut().zip(diagnosis.path) {
            (place.path, place.shows_excerpt) = (path, diagnosis.shows_excerpt);
        }
        Some(verdict)
    }
}
