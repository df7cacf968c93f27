use jiff::Timestamp;

use super::kueue::standing::Standing;
use super::kueue::{self, Entry};
use super::{assuming_all, gang_incomplete, listed, unavailable};
use crate::k8s::meta::Meta;
use crate::kinds::kueue::{is_suspended, queue_name};
use crate::kinds::waiting::{may_wait, workload_of_pod, workloads_of};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "queue-stalled",
    severity: Severity::Warning,
    summary: "Kueue has not made a job's Workload, or has admitted it and not let it start",
    doc: "
A job that names a queue is suspended, or its pods are gated, and there is no Workload for it. Then its priority class
does not exist (kueue#3439), its namespace is outside `managedJobsNamespaceSelector`, its kind is not in
`integrations.frameworks`, or Kueue is down. Or the Workload is admitted, and the job is still suspended (kueue#3936).

It stays quiet where the Workloads were not seen, and for a suspended job that names no queue.

Read the job's events and Kueue's log.",
    check: Check::job(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    kueue::fold(context, job, |entry| not_resumed(context, entry)).or_else(|| no_workload(context, job))
}

pub fn not_resumed(context: &Context, entry: &Entry) -> Option<Diagnosis> {
    let (Standing::Reserved, None) = (entry.standing, entry.workload.eviction()) else { return None };
    // A pod may join a group that was admitted long before.
    let newest = entry.pods.iter().filter(|pod| pod.awaits_kueue()).filter_map(|pod| pod.meta.creation_timestamp).max();
    let since = entry.workload.condition("Admitted")?.since().max(newest);
    if !entry.is_held || entry.job.foreign_manager().is_some() || !context.lasted(since) {
        return None;
    }
    let headline = format!("{} was admitted {} ago, and Kueue has not let it start", entry.who(), context.age(since));
    let diagnosis = Diagnosis::new(headline, since)
        .evidence(format!("Workload {} holds its quota meanwhile", entry.workload.meta.name))
        .quoting_events(context, [entry.job.meta()])
        .blocks(Blame::Platform);
    Some(diagnosis.run("find in Kueue's log why its update is refused, as by a webhook", entry.describe(context)))
}

/// A job or a pod that waits for Kueue, and has no Workload that was seen.
pub struct Unlinked<'a> {
    pub object: &'a Meta,
    pub queue: Option<&'a str>,
    pub since: Option<Timestamp>,
}

pub fn unlinked<'a>(context: &'a Context, job: &'a dyn Job) -> Option<Unlinked<'a>> {
    let (graph, meta) = (context.graph, job.meta());
    if !may_wait(job) {
        return None;
    }
    if is_suspended(job) && queue_name(job).is_some() {
        let has_workload = !workloads_of(graph, meta, &[]).is_empty();
        let since = meta.stored_at();
        return (!has_workload && since.is_some()).then(|| Unlinked { object: meta, queue: queue_name(job), since });
    }
    if !context.queues.has_unplaced_pod {
        return None;
    }
    let pods =
        graph.pods_of(meta).into_iter().filter(|pod| pod.awaits_kueue() && workload_of_pod(graph, pod).is_none());
    let object = pods.map(|pod| &pod.meta).min_by_key(|pod| pod.creation_timestamp)?;
    Some(Unlinked { object, queue: object.labels.get(keys::QUEUE_NAME), since: object.creation_timestamp })
}

pub fn no_workload(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let meta = job.meta();
    let Unlinked { object, since, .. } = unlinked(context, job)?;
    listed(context.snapshot, Kind::Workload, &meta.namespace)?;
    let is_explained = || gang_incomplete::of_kueue(context, job).or_else(|| unavailable::by_label(context, job));
    if !context.lasted(since) || is_explained().is_some() {
        return None;
    }
    let subject = if object.kind == Kind::Pod { format!("its pod {}", object.name) } else { "it".to_owned() };
    let headline =
        format!("{meta} has waited {} for Kueue, which has made no Workload for {subject}", context.age(since));
    let mut diagnosis = Diagnosis::new(headline, since).quoting_events(context, [object]);
    if let Some(class) = object.labels.get(keys::KUEUE_PRIORITY_CLASS) {
        diagnosis =
            diagnosis.evidence(format!("it names WorkloadPriorityClass {class}, and gets none unless that exists"));
    }
    let advice = "check that its priority class exists, and that Kueue is up and manages its kind and its namespace";
    let diagnosis = assuming_all(diagnosis, context, Kind::Workload, &meta.namespace).blocks(Blame::Unknown);
    Some(diagnosis.run(advice, context.options.suggest.on("describe", object)))
}
