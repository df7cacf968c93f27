//! What stands between jobs and their pods: JobSets, batch Jobs and task results; and TrainJobs' runtimes.

use std::collections::BTreeSet;

use super::pods::of_job;
use super::{Depth, Need, Query, Reader, concurrently};
use crate::model::job::Job;
use crate::model::keys;
use crate::model::kind::Kind;
use crate::model::ownership::Ownership;
use crate::model::selection::JobId;
use crate::model::workflow::Workflow;

impl Reader<'_> {
    pub(super) async fn helpers(&self) {
        futures_util::join!(self.batches(), self.task_results(), self.runtimes());
    }

    async fn batches(&self) {
        // Each job that has a JobSet or a Job, with the Jobs that its pods name.
        let wanted: BTreeSet<(JobId, Option<String>)> = {
            let seen = self.seen();
            let ownership = Ownership::of(&seen);
            let launchers = seen
                .replica_jobs
                .iter()
                .filter(|job| job.is_mpi_v2())
                .map(|job| (JobId::of(&job.meta), Some(job.launcher_name())));
            let train_jobs = seen.train_jobs.iter().map(|job| (JobId::of(&job.meta), None));
            let owners = seen.pods.iter().filter_map(|pod| {
                let owner = pod.meta.controller().filter(|owner| owner.kind() == Some(Kind::Job))?;
                let job = ownership.claimed_job(pod).filter(|job| self.selection.includes_name(&seen, job))?;
                let is_ours = job.kind == Kind::MpiJob
                    || (job.kind == Kind::TrainJob && seen.named(job.kind, &job.namespace, &job.name).next().is_some());
                is_ours.then(|| (job, Some(owner.name.clone())))
            });
            launchers.chain(train_jobs).chain(owners).collect()
        };
        if !self.selection.is_by_name() {
            let kinds = wanted
                .iter()
                .flat_map(|(job, _)| [Some(Kind::Job), (job.kind == Kind::TrainJob).then_some(Kind::JobSet)])
                .flatten();
            return concurrently(kinds.collect::<BTreeSet<_>>(), async |kind| {
                self.list_all(kind, self.namespace(), Need::Evidence).await
            })
            .await;
        }
        for (JobId { kind, namespace, name }, batch_job) in &wanted {
            match batch_job {
                None => {
                    self.get(Kind::JobSet, namespace, name, Need::Evidence).await;
                    self.list(
                        Kind::Job,
                        Some(namespace),
                        &Query::labelled(of_job(keys::JOBSET_NAME, Some(name))),
                        Need::Evidence,
                    )
                    .await;
                }
                Some(batch_job)
                    if *kind == Kind::TrainJob
                        && self.seen().named(Kind::Job, namespace, batch_job).next().is_some() => {}
                Some(batch_job) => self.get(Kind::Job, namespace, batch_job, Need::Evidence).await,
            }
            self.record(Kind::Job, Some(namespace), Some(name));
        }
    }

    /// Only the incomplete ones, and only where a workflow may wait for one in vain.
    async fn task_results(&self) {
        let doubtful: BTreeSet<Option<String>> = {
            let seen = self.seen();
            let ownership = Ownership::of(&seen);
            let is_doubtful = |workflow: &&Workflow| {
                let lacks_live_pod = |id: &str| ownership.pod_with_id(workflow, id).is_none_or(|pod| pod.is_finished());
                workflow.awaited_results().any(lacks_live_pod) || ownership.has_lost_pod(workflow)
            };
            let in_progress =
                seen.workflows.iter().filter(|workflow| workflow.is_in_progress() && seen.has_pods_of(&workflow.meta));
            in_progress
                .filter(is_doubtful)
                .map(|workflow| self.selection.is_by_name().then(|| workflow.meta.name.clone()))
                .collect()
        };
        concurrently(doubtful, async |workflow| {
            let selector = format!("{},{}=false", of_job(keys::WORKFLOW, workflow.as_deref()), keys::OUTPUTS_REPORTED);
            self.list(
                Kind::WorkflowTaskResult,
                self.namespace(),
                &Query::labelled(selector).metadata_only(),
                Need::Evidence,
            )
            .await;
        })
        .await;
    }

    async fn runtimes(&self) {
        let references: BTreeSet<(Kind, Option<String>)> = {
            let seen = self.seen();
            let unfinished = seen.train_jobs.iter().filter(|job| self.depth >= Depth::Plan && !job.stage().finished);
            let references = unfinished.map(|job| &job.spec.runtime_ref).filter(|reference| !reference.name.is_empty());
            references
                .filter_map(|reference| {
                    Some((reference.kind()?, self.selection.is_by_name().then(|| reference.name.clone())))
                })
                .collect()
        };
        let read = async |kind, name: &Option<String>, need| match name.as_deref().zip(self.namespace()) {
            Some((name, namespace)) => self.get(kind, namespace, name, need).await,
            None => self.list_all(kind, self.namespace(), need).await,
        };
        concurrently(&references, async |(kind, name)| read(*kind, name, Need::Evidence).await).await;
        // A namesake of the other kind is the usual reason that a runtime is missing.
        let any_missing = self.seen().train_jobs.iter().any(|job| self.seen().runtime_of(job).is_none());
        let other =
            |kind| if kind == Kind::TrainingRuntime { Kind::ClusterTrainingRuntime } else { Kind::TrainingRuntime };
        let namesakes = references
            .iter()
            .map(|(kind, name)| (other(*kind), name.clone()))
            .filter(|other| any_missing && !references.contains(other));
        concurrently(namesakes, async |(kind, name)| read(kind, &name, Need::Optional).await).await;
    }
}
