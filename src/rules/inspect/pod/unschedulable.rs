use super::trouble::{self, Trouble};
use crate::rules::inspect::kubeflow::gang_deadlock;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "pod-unschedulable",
    severity: Severity::Warning,
    summary: "The scheduler finds no machine for a job's pods",
    doc: "
The finding quotes the scheduler's reason, such as too few GPUs, a taint or an unbound volume. The job's other pods
may hold their GPUs while they wait.

It stays quiet for a pod behind a scheduling gate, which a queue has yet to admit, and where `mpi-gang-deadlock`
explains the wait.

Free or add what is lacking, or correct the requests, tolerations and selectors.",
    check: Check::job(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let (diagnosis, _) = trouble::fold(context, RULE.id, job, "that cannot be scheduled", |pod| {
        let refusal = pod
            .status
            .conditions
            .get("PodScheduled")
            .filter(|scheduled| pod.is_live() && scheduled.reason == "Unschedulable")?;
        Some(Trouble {
            detail: format!("Unschedulable {}", clipped(&refusal.message)),
            since: refusal.since().or(pod.started_at()),
        })
    })?;
    let deadlocked = downcast(job).is_some_and(|job| gang_deadlock::check(context, job).is_some());
    (!deadlocked).then(|| {
        diagnosis.advice("free or add what the scheduler lacks, or correct the requests, tolerations and selectors")
    })
}
