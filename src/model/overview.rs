//! The state of each selected job, and what it holds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;

use super::controller::Controller;
use super::finding::{Finding, ObjectRef, Severity};
use super::kind::Kind;
use super::ownership::Ownership;
use super::pod::Held;
use super::selection::{JobId, Selection};
use super::snapshot::Snapshot;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// The time that ages were judged by.
    pub now: Timestamp,
    pub controllers: Vec<ControllerState>,
    /// The worst first.
    pub jobs: Vec<JobState>,
    pub namespaces: Vec<NamespaceTotal>,
}

#[derive(Serialize)]
pub struct ControllerState {
    pub name: &'static str,
    pub object: ObjectRef,
    pub up: bool,
    pub version: Option<String>,
}

#[derive(Serialize)]
pub struct JobState {
    #[serde(flatten)]
    pub id: JobId,
    /// `Gone` for a job that only its orphans name.
    pub state: String,
    #[serde(skip)]
    pub finished: bool,
    /// Of its worst finding or, with none, of its state.
    pub since: Option<Timestamp>,
    /// `None` where its pods were not seen.
    pub pods: Option<usize>,
    pub gpus: Option<u64>,
    pub severity: Option<Severity>,
    pub rule: Option<&'static str>,
    pub command: Option<String>,
    #[serde(skip)]
    wasted: BTreeMap<String, u64>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NamespaceTotal {
    pub namespace: String,
    pub pods: usize,
    pub gpus: u64,
    /// Those of them that findings name: held by jobs that are stuck, finished or gone.
    pub wasted_gpus: u64,
}

impl Overview {
    /// `findings` are in the order of a report, the worst first.
    pub fn of(snapshot: &Snapshot, selection: &Selection, findings: &[Finding], now: Timestamp) -> Self {
        let ownership = Ownership::of(snapshot);
        let selected = || snapshot.jobs().filter(|job| selection.includes(snapshot, job.meta()));
        let mut jobs: BTreeMap<JobId, JobState> = BTreeMap::new();
        for job in selected() {
            let (meta, stage) = (job.meta(), job.stage());
            let known = meta.kind != Kind::CronWorkflow && snapshot.has_pods_of(meta);
            let held = known.then(|| Held::by(ownership.claimants(meta).iter().copied()));
            let state = JobState::new(JobId::of(meta), stage.name, held);
            jobs.insert(JobId::of(meta), JobState { since: stage.since, finished: stage.finished, ..state });
        }
        for finding in findings {
            let Some(id) = &finding.job else { continue };
            let exists = snapshot.named(id.kind, &id.namespace, &id.name).next().is_some();
            let unjudged =
                || JobState::new(id.clone(), if exists { "Unknown" } else { "Gone" }, (!exists).then(Held::default));
            jobs.entry(id.clone()).or_insert_with(unjudged).add(finding, exists);
        }
        let mut jobs: Vec<JobState> = jobs.into_values().collect();
        jobs.sort_by_key(|job| (Reverse(job.severity), Reverse(job.gpus.unwrap_or(0)), job.finished, job.since));

        let needed: BTreeSet<&Controller> = selected().flat_map(|job| Controller::of(job.meta())).collect();
        let controllers = snapshot.deployments.iter().filter_map(|deployment| {
            let name = deployment.derived.controller.filter(|controller| needed.contains(controller))?.image();
            Some(ControllerState {
                name,
                object: deployment.meta.reference(),
                up: deployment.is_up(),
                version: deployment.derived.version.clone(),
            })
        });
        Self { now, controllers: controllers.collect(), namespaces: totals(&jobs), jobs }
    }
}

impl JobState {
    fn new(id: JobId, state: &str, held: Option<Held>) -> Self {
        let (pods, gpus) = (held.map(|held| held.pods), held.map(|held| held.gpus));
        Self {
            id,
            state: state.to_owned(),
            finished: true,
            since: None,
            pods,
            gpus,
            severity: None,
            rule: None,
            command: None,
            wasted: BTreeMap::new(),
        }
    }

    fn add(&mut self, finding: &Finding, exists: bool) {
        if self.severity.is_none() {
            (self.severity, self.rule, self.since) =
                (Some(finding.severity), Some(finding.rule), finding.since.or(self.since));
            self.command.clone_from(&finding.command);
        }
        let gpus = finding.gpus.unwrap_or(0);
        if !exists {
            (self.pods, self.gpus) =
                (self.pods.map(|pods| pods + finding.pods.unwrap_or(0)), self.gpus.map(|held| held + gpus));
        }
        self.wasted.extend(finding.wasted.clone());
    }
}

fn totals(jobs: &[JobState]) -> Vec<NamespaceTotal> {
    let mut totals: BTreeMap<&str, NamespaceTotal> = BTreeMap::new();
    for job in jobs {
        let namespace = &job.id.namespace;
        let total = totals
            .entry(namespace)
            .or_insert_with(|| NamespaceTotal { namespace: namespace.clone(), ..NamespaceTotal::default() });
        total.pods += job.pods.unwrap_or(0);
        total.gpus += job.gpus.unwrap_or(0);
        total.wasted_gpus += job.wasted.values().sum::<u64>().min(job.gpus.unwrap_or(0));
    }
    totals.into_values().collect()
}
