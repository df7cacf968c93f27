//! Cuts a snapshot down to the selected jobs and their evidence, since a file or a list holds more.

use std::collections::HashSet;

use crate::model::finding::ObjectRef;
use crate::model::keys;
use crate::model::kind::Kind;
use crate::model::meta::Meta;
use crate::model::ownership::Ownership;
use crate::model::selection::{JobId, Selection};
use crate::model::snapshot::Snapshot;
use crate::model::workflow::Workflow;

pub fn needed(snapshot: &Snapshot, selection: &Selection) -> HashSet<ObjectRef> {
    let ownership = Ownership::of(snapshot);
    let awaited = awaited_workflows(snapshot, selection);
    let is_needed = |job: &JobId| awaited.contains(job) || selection.includes_name(snapshot, job);

    let jobs = snapshot.jobs().map(|job| job.meta()).chain(snapshot.merely_present.iter().map(|stub| &stub.meta));
    let mut objects: Vec<&Meta> = Vec::new();
    for job in jobs.filter(|job| is_needed(&JobId::of(job))) {
        objects.push(job);
        objects.extend(ownership.batches_of(job).into_iter().map(|batch| &batch.meta));
        objects.extend(snapshot.named(Kind::JobSet, &job.namespace, &job.name).filter(|_| job.kind == Kind::TrainJob));
    }
    for pod in snapshot.pods.iter().filter(|pod| ownership.claimed_job(pod).is_some_and(|job| is_needed(&job))) {
        let above = std::iter::successors(Some(&pod.meta), |object| Some(&snapshot.batch_above(object)?.meta));
        objects.extend(above.take(3));
    }
    for job in snapshot.train_jobs.iter().filter(|job| selection.includes(snapshot, &job.meta)) {
        let kinds = [Kind::TrainingRuntime, Kind::ClusterTrainingRuntime].into_iter();
        objects.extend(kinds.flat_map(|kind| snapshot.named(kind, &job.meta.namespace, &job.spec.runtime_ref.name)));
    }
    objects.extend(snapshot.task_results.iter().map(|result| &result.meta).filter(|result| {
        let name = result.labels.get(keys::WORKFLOW).or(result.controller().map(|owner| owner.name.as_str()));
        name.is_some_and(|name| is_needed(&workflow_id(&result.namespace, name)))
    }));
    let events: Vec<&Meta> =
        objects.iter().flat_map(|object| ownership.events_about(object)).map(|event| &event.meta).collect();
    let controllers = snapshot.deployments.iter().map(|deployment| &deployment.meta);
    objects.into_iter().chain(events).chain(controllers).map(Meta::reference).collect()
}

fn workflow_id(namespace: &str, name: &str) -> JobId {
    JobId { kind: Kind::Workflow, namespace: namespace.to_owned(), name: name.to_owned() }
}

/// The runs that selected CronWorkflows wait for, and whoever holds or held a lock that a selected workflow waits for.
fn awaited_workflows(snapshot: &Snapshot, selection: &Selection) -> HashSet<JobId> {
    let crons = snapshot.crons.iter().filter(|cron| selection.includes(snapshot, &cron.meta));
    let mut awaited: HashSet<JobId> = crons
        .flat_map(|cron| cron.awaited_runs().iter().map(|run| workflow_id(&cron.meta.namespace, &run.name)))
        .collect();
    let is_selected = |workflow: &&Workflow| {
        awaited.contains(&JobId::of(&workflow.meta)) || selection.includes(snapshot, &workflow.meta)
    };
    let locks: Vec<_> =
        snapshot.workflows.iter().filter(is_selected).flat_map(Workflow::awaited_locks).map(|(lock, _)| lock).collect();
    for holder in locks.iter().flat_map(|lock| lock.holders()) {
        // The name may be a node's id.
        let names = [holder.name].into_iter().chain(holder.name.rsplit_once('-').map(|(workflow, _)| workflow));
        awaited.extend(names.map(|name| workflow_id(holder.namespace, name)));
    }
    let names: HashSet<&str> = locks.iter().map(|lock| lock.name()).collect();
    let holding =
        snapshot.workflows.iter().filter(|workflow| workflow.locks.holding().any(|lock| names.contains(lock.name())));
    awaited.extend(holding.map(|workflow| JobId::of(&workflow.meta)));
    awaited
}
