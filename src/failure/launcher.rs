//! Under MPI every rank prints in the launcher's log. This finds the worker that a line is about.

use super::Failure;
use super::lead::{Lead, Strength};
use super::scene::Scene;
use crate::k8s::pod::Pod;
use crate::k8s::view::downcast;
use crate::kinds::kubeflow::ReplicaJob;
use crate::snapshot::job::Job;
use crate::text::count;

pub(super) fn place(scene: &Scene, lead: &Lead, failure: &mut Failure) {
    let slots = downcast(scene.job).map_or(u32::MAX, ReplicaJob::slots);
    if lead.voices > 1 && lead.voices.saturating_mul(2) > slots && lead.is_strong() {
        (failure.subject, failure.rank) = (count(lead.voices.min(slots), "rank"), None);
        return;
    }
    // NCCL and Open MPI start a rank's lines with `host:pid`.
    let speaker = failure.evidence[0].text.trim_start_matches('[').split(':').next();
    let by_host = [speaker, lead.host.as_deref()].into_iter().flatten().find_map(|host| worker_called(scene, host));
    let by_rank = || pod_of_rank(scene.job, lead.witness, failure.rank?);
    if let Some(name) = by_host.or_else(by_rank) {
        return failure.place_by_name(name, &scene.pods);
    }
    let has_ranks = failure.rank.is_some() || lead.host.is_some() || scene.logs().any(|(_, log)| log.rhythm.steps > 0);
    if lead.strength == Strength::Status || !has_ranks {
        failure.place_in(lead.witness);
    }
}

/// The operator may have deleted the workers by now, but their names follow from the job's.
fn worker_called(scene: &Scene, host: &str) -> Option<String> {
    let is_it = |pod: &&&Pod| pod.role() != "launcher" && (pod.meta.name == host || pod.spec.hostname == host);
    match scene.pods.iter().find(is_it) {
        Some(pod) if !host.is_empty() => Some(pod.meta.name.clone()),
        _ => downcast::<ReplicaJob>(scene.job)?.has_worker_called(host).then(|| host.to_owned()),
    }
}

/// Where mpirun puts a rank unless it is told otherwise.
pub fn pod_of_rank(job: &dyn Job, launcher: &Pod, rank: u32) -> Option<String> {
    let job = downcast::<ReplicaJob>(job)?;
    match job.worker_of_rank(rank) {
        Some(worker) => job.has_worker_called(&worker).then_some(worker),
        None => Some(launcher.meta.name.clone()),
    }
}
