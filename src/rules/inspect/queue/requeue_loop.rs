use super::kueue;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "queue-requeue-loop",
    severity: Severity::Warning,
    summary: "Kueue admits a job again and again, and its pods never become ready",
    doc: "
With `waitForPodsReady`, which is on by default from Kueue v0.19, a job whose pods are not all ready in time is evicted
and queued again. Without a limit on retries that goes on for ever, and each round holds quota. The usual cause is that
the quota is there but no node has room, or that an image cannot be pulled.

It stays quiet after a single timeout, and once the pods are ready.

Inspect the job while it is admitted, since its pods are deleted at each eviction.",
    check: Check::job(check),
};

/// One timeout may be a slow pull or a slow new node.
const LEAST_TIMEOUTS: u32 = 2;

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    kueue::fold(context, job, |entry| {
        let workload = entry.workload;
        let is_evicted =
            entry.is_held && workload.eviction().is_some_and(|evicted| evicted.reason == "PodsReadyTimeout");
        let is_failing = is_evicted || entry.pods.iter().any(|pod| pod.refusal().is_some());
        let since = workload.meta.creation_timestamp;
        if workload.timeouts() < LEAST_TIMEOUTS || !workload.is_active() || !is_failing || !context.waited(since) {
            return None;
        }
        let (who, timeouts, age) = (entry.who(), workload.timeouts(), context.age(since));
        let headline =
            format!("{who} has been evicted {timeouts} times in {age}, because its pods were not ready in time");
        let diagnosis = Diagnosis::new(headline, since)
            .evidence(
                "Kueue admits it by quota, which does not show that nodes have room or that its images can be pulled",
            )
            .holds_up(Outlook::Unknown, Blame::Unknown);
        let advice = "find what holds its pods while it is next admitted";
        Some(diagnosis.run(advice, context.command("inspect", job.meta(), &[])))
    })
}
