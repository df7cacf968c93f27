use std::time::Duration;

use super::node_lost;
use super::trouble::{self, Trouble};
use crate::kinds::argo::{Phase, Workflow};
use crate::kinds::kubeflow::ReplicaJob;
use crate::rules::inspect::prelude::*;
use crate::snapshot::job::Pace;

pub const RULE: Rule = Rule {
    id: "pod-not-ready",
    severity: Severity::Warning,
    summary: "A job waits for a pod that runs but never becomes Ready",
    doc: "
Some jobs go on only once a pod passes its readiness probe: a workflow with a daemon, a RayJob that is Initializing, and
an MPIJob whose launcher waits for its workers. The finding quotes the probe's `Unhealthy` event.

It is a note for the first half hour, since a server may have a model to load. It stays quiet for the pods of any other
job, whose readiness nothing waits for.

Correct the probe, or read the container's log for why it does not answer.",
    check: Check::job(check),
};

const SLOW_START: Duration = Duration::from_mins(30);

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let (diagnosis, pod) = trouble::fold(context, RULE.id, job, "running but not Ready", |pod| {
        let unready = pod.status.conditions.get("Ready")?;
        let is_awaited =
            pod.is_at_work() && awaits_readiness(context, job, pod) && node_lost::state_of_node(context, pod).is_none();
        let detail = format!("not Ready {}", clipped(&unready.message)).trim_end().to_owned();
        is_awaited.then(|| Trouble { detail, since: unready.since().max(pod.last_sign_of_life()) })
    })?;
    let is_long = context.older_than(diagnosis.since, SLOW_START);
    let diagnosis = diagnosis.severity_if(!is_long, Severity::Note).holds_up(Outlook::Unknown, Blame::User);
    let describe = context.options.suggest.on("describe", &pod.meta);
    Some(diagnosis.run("correct the readiness probe, or find why it fails", describe).after_peers_trouble(context, job))
}

fn awaits_readiness(context: &Context, job: &dyn Job, pod: &Pod) -> bool {
    if let Some(workflow) = downcast::<Workflow>(job) {
        // Any other node is Running as soon as its pod is.
        return workflow.node_of(pod).is_some_and(|node| node.phase == Phase::Pending);
    }
    if let Some(mpi) = downcast::<ReplicaJob>(job).filter(|job| job.meta.kind == Kind::MpiJob) {
        return !mpi.records_work() && !context.graph.pods_of(&mpi.meta).into_iter().any(Pod::leads);
    }
    job.pace() == Pace::Preparing
}
