//! The state of each selected job, and what it holds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;

use crate::finding::{Finding, Severity};
use crate::k8s::kind::Kind;
use crate::k8s::meta::{JobId, ObjectRef};
use crate::k8s::pod::Held;
use crate::k8s::table::Controller;
use crate::kinds::deployment::Deployment;
use crate::snapshot::world::World;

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
    #[serde(skip)]
    pub id: JobId,
    #[serde(flatten)]
    object: ObjectRef,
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
    pub fn of(world: &World, findings: &[Finding], now: Timestamp) -> Self {
        let snapshot = world.snapshot;
        let mut jobs: BTreeMap<JobId, JobState> = BTreeMap::new();
        for job in &world.selected {
            let (meta, stage) = (job.meta(), job.stage());
            let known = meta.kind.can_have_pods() && snapshot.has_pods_of(*job);
            let state =
                JobState::new(JobId::of(meta), stage.name, known.then(|| Held::by(world.graph.claimants(meta))));
            let (object, since, finished) = (meta.reference(), stage.since, stage.is_finished());
            jobs.insert(JobId::of(meta), JobState { object, since, finished, ..state });
        }
        for finding in findings {
            let Some(id) = &finding.job else { continue };
            let exists = snapshot.has(id.kind, &id.namespace, &id.name);
            let unjudged =
                || JobState::new(id.clone(), if exists { "Unknown" } else { "Gone" }, (!exists).then(Held::default));
            jobs.entry(id.clone()).or_insert_with(unjudged).add(finding, exists);
        }
        let mut jobs: Vec<JobState> = jobs.into_values().collect();
        jobs.sort_by_key(|job| (Reverse(job.severity), Reverse(job.gpus.unwrap_or(0)), job.finished, job.since));

        let needed: BTreeSet<&Controller> = world.selected.iter().flat_map(|job| job.controllers()).collect();
        let controllers = snapshot.all::<Deployment>(Kind::Deployment).filter_map(|deployment| {
            let name = needed.iter().find(|controller| deployment.runs(controller))?.image;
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
            object: id.reference(),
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
            (self.rule, self.since) = (Some(finding.rule), finding.since.or(self.since));
            self.command.clone_from(&finding.command);
        }
        self.severity = self.severity.max(Some(finding.severity));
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
