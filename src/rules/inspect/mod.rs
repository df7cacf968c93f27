//! Rules about the state of jobs, for `inspect`, `repair` and `reap`.

mod argo;
mod context;
mod diagnosis;
mod guards;
mod judge;
mod kubeflow;
mod pod;
mod run;

pub use context::{Consent, Terms};
pub use judge::{Judgement, Verdict, judge};

use context::Context;
use diagnosis::Diagnosis;

use crate::model::cron::CronWorkflow;
use crate::model::job::Job;
use crate::model::pod::Pod;
use crate::model::replica_job::ReplicaJob;
use crate::model::train_job::TrainJob;
use crate::model::workflow::Workflow;

type Rule = super::Rule<Check>;

/// What a rule looks at. It gives at most one diagnosis for each, so many nodes with one fault are one finding.
#[derive(Clone, Copy)]
enum Check {
    Workflow(fn(&Context, &Workflow) -> Option<Diagnosis>),
    Cron(fn(&Context, &CronWorkflow) -> Option<Diagnosis>),
    ReplicaJob(fn(&Context, &ReplicaJob) -> Option<Diagnosis>),
    TrainJob(fn(&Context, &TrainJob) -> Option<Diagnosis>),
    AnyJob(fn(&Context, &dyn Job) -> Option<Diagnosis>),
    /// For what can outlive its job.
    Pod(fn(&Context, &Pod) -> Option<Diagnosis>),
}

/// In the order in which one job's remedies are applied.
fn all() -> impl Iterator<Item = &'static Rule> {
    [argo::RULES, kubeflow::RULES, pod::RULES].into_iter().flatten()
}

pub fn pages() -> impl Iterator<Item = super::Rule> {
    all().map(Rule::page).chain(run::PAGES.iter().copied())
}

/// What every rule's file needs.
mod prelude {
    pub(super) use super::diagnosis::{held_by, node_item, pod_item, subject};
    pub(super) use super::{Check, Context, Diagnosis, Rule};
    pub(super) use crate::model::finding::Severity;
    pub(super) use crate::model::job::Job;
    pub(super) use crate::model::keys;
    pub(super) use crate::model::kind::Kind;
    pub(super) use crate::model::pod::Pod;
    pub(super) use crate::model::text::{clipped, count, some_of};
}
