//! Runs the rules over a snapshot.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::context::{Consulted, Context, Terms};
use super::{Check, Diagnosis, Rule, guards, run};
use crate::model::coverage::Basis;
use crate::model::finding::Finding;
use crate::model::job::{Job, MULTIKUEUE};
use crate::model::key_path::KeyPath;
use crate::model::kind::Kind;
use crate::model::meta::{Meta, Origin};
use crate::model::pod::Pod;
use crate::model::remedy::{Target, Write};
use crate::model::selection::{JobId, Selection};
use crate::model::snapshot::Snapshot;
use crate::model::store::Store;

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

pub fn judge(snapshot: &Snapshot, selection: &Selection, terms: &Terms) -> Judgement {
    let mut bench =
        Bench { context: Context::new(snapshot, terms), selection, verdicts: Vec::new(), unseen: BTreeSet::new() };
    for (turn, rule) in super::all().enumerate().filter(|(_, rule)| terms.filter.allows(rule.id)) {
        bench.run(turn, rule);
    }
    let selected: Vec<&dyn Job> = snapshot.jobs().filter(|job| selection.includes(snapshot, job.meta())).collect();
    let Bench { context, mut verdicts, unseen, .. } = bench;
    let gaps = run::gaps(&context, selection, &selected, unseen);
    let complete = gaps.is_empty();
    let about_run = gaps.into_iter().chain(run::controller_down::check(&context, &selected));
    verdicts.extend(about_run.filter(|verdict| terms.filter.allows(verdict.finding.rule)));
    verdicts.sort_by_cached_key(|Verdict { finding, .. }| {
        let explains_others = finding.rule == run::controller_down::PAGE.id;
        (!explains_others, Reverse(finding.severity), finding.job.clone(), finding.caused_by.is_some(), finding.rule)
    });
    Judgement { verdicts, complete }
}

struct Bench<'a> {
    context: Context<'a>,
    selection: &'a Selection,
    verdicts: Vec<Verdict>,
    unseen: BTreeSet<(Kind, String)>,
}

impl<'a> Bench<'a> {
    fn run(&mut self, turn: usize, rule: &Rule) {
        let snapshot = self.context.snapshot;
        match rule.check {
            Check::Workflow(check) => self.each(turn, rule, &snapshot.workflows, check),
            Check::Cron(check) => self.each(turn, rule, &snapshot.crons, check),
            Check::ReplicaJob(check) => self.each(turn, rule, &snapshot.replica_jobs, check),
            Check::TrainJob(check) => self.each(turn, rule, &snapshot.train_jobs, check),
            Check::AnyJob(check) => {
                snapshot.jobs().for_each(|job| self.one(turn, rule, job, |context| check(context, job)))
            }
            Check::Pod(check) => snapshot.pods.iter().for_each(|pod| self.one_pod(turn, rule, pod, check)),
        }
    }

    fn each<T: Job>(
        &mut self,
        turn: usize,
        rule: &Rule,
        jobs: &Store<T>,
        check: fn(&Context, &T) -> Option<Diagnosis>,
    ) {
        jobs.iter().for_each(|job| self.one(turn, rule, job, |context| check(context, job)));
    }

    fn one(&mut self, turn: usize, rule: &Rule, job: &dyn Job, check: impl FnOnce(&Context) -> Option<Diagnosis>) {
        let meta = job.meta();
        // Under MultiKueue the pods are in another cluster, so nothing here says anything about the job.
        let elsewhere = job.foreign_manager() == Some(MULTIKUEUE);
        if elsewhere || meta.ignores(rule.id) || !self.selection.includes(self.context.snapshot, meta) {
            return;
        }
        let diagnosis = check(&self.context);
        let Some(mut verdict) = self.conclude(turn, rule, meta, JobId::of(meta), diagnosis) else { return };
        verdict.judged = Some(Target::of(meta));
        let hands_off = |write: Write| {
            let write = write.withheld_if(meta.is_terminating(), "the job is being deleted");
            write.withheld_if(job.foreign_manager().is_some(), "the job's managedBy names another controller")
        };
        verdict.writes = verdict.writes.into_iter().map(hands_off).collect();
        self.verdicts.push(verdict);
    }

    fn one_pod(&mut self, turn: usize, rule: &Rule, pod: &'a Pod, check: fn(&Context, &Pod) -> Option<Diagnosis>) {
        let Some(job) = self.context.ownership.claimed_job(pod) else { return };
        let snapshot = self.context.snapshot;
        let silenced = pod.meta.ignores(rule.id)
            || snapshot.named(job.kind, &job.namespace, &job.name).any(|job| job.ignores(rule.id));
        if !silenced && self.selection.includes_name(snapshot, &job) {
            let diagnosis = check(&self.context, pod);
            let verdict = self.conclude(turn, rule, &pod.meta, job, diagnosis);
            self.verdicts.extend(verdict);
        }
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
