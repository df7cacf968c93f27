use super::describe;
use super::kueue::release::{Stay, is_stuck};
use super::kueue::standing::Standing;
use super::kueue::{self, Entry};
use crate::kinds::kueue::workload::Workload;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "queue-eviction-stuck",
    severity: Severity::Error,
    summary: "An evicted job has not stopped, and keeps quota that others wait for",
    doc: "
Kueue takes quota back only once the evicted job reports that nothing of it is active. If its operator never stops it,
or a pod stays Terminating, the job that preempted it waits without end (kueue#6489). Both jobs get this finding.

It stays quiet while the pods' `terminationGracePeriodSeconds` and the grace period last.

Find why the evicted job's pods remain, beginning with its operator. Deleting that job frees the quota too.",
    check: Check::job(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    kueue::fold(context, job, |entry| {
        if is_stuck(entry.workload, context.options) {
            return of_victim(context, entry);
        }
        if !entry.waits(context) {
            return None;
        }
        let victim = awaited(context, entry)?;
        let (name, evicted) = (victim.meta.subject(), victim.eviction()?);
        let wait =
            entry.has_waited(context, &format!("for the quota of {name}, which was evicted and has not stopped"));
        let wait =
            wait.evidence(format!("{name} was evicted {} ago ({})", context.age(evicted.since()), evicted.reason));
        let advice = format!("have {name} stopped or deleted");
        Some(entry.quoting_kueue(wait).blocks(Blame::Platform).run(advice, describe(context, &victim.meta)))
    })
}

fn of_victim(context: &Context, entry: &Entry) -> Option<Diagnosis> {
    let evicted = entry.workload.eviction()?;
    let headline =
        format!("{} was evicted {} ago, and still holds its quota", entry.who(), context.age(evicted.since()));
    let pods = entry.pods.iter().copied();
    let diagnosis = Diagnosis::new(headline, evicted.since())
        .evidence(format!("{}: {}", evicted.reason, clipped(&evicted.message)))
        .evidence(format!("Kueue waits for it to report that it has stopped; it has {}", held_by(pods.clone(), "pod")))
        .holding(pods)
        .blocks(Blame::Platform);
    let advice = "check that its operator is up and stops its pods, or delete the job";
    Some(diagnosis.run(advice, context.options.suggest.on("describe", entry.job.meta())))
}

/// An evicted Workload that has not stopped, and that this one has preempted or cannot start without.
pub fn awaited<'a>(context: &'a Context, entry: &Entry<'a>) -> Option<&'a Workload> {
    let lines = &context.queues.kueue;
    let own = lines.holders.victims_of(entry.workload).iter().copied().find(|victim| is_stuck(victim, context.options));
    match entry.standing {
        Standing::InLine(place) if own.is_none() && place.blocker.is_none() && lines.holders.is_any_stuck => {
            let release = lines.holders.release(&lines.ledger, place)?;
            release.ends.iter().find(|holder| holder.stay == Stay::Stuck).map(|holder| holder.workload)
        }
        Standing::InLine(_) | Standing::Unweighed(..) => own,
        _ => None,
    }
}
