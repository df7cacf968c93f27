use super::kueue::standing::{Place, Standing};
use super::{describe, kueue, never_fits};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "queue-head-blocked",
    severity: Severity::Error,
    summary: "A job stands in a StrictFIFO queue behind one that never fits",
    doc: "
Under StrictFIFO Kueue tries only the first Workload of a ClusterQueue. One that can never fit stops all behind it,
even where they want another flavor or the queue is idle (kueue#8309). Those get no condition at all.

It stays quiet under BestEffortFIFO, and where the first Workload merely waits for quota.

Delete or deactivate the job that the finding names, or give this one a higher priority.",
    check: Check::job(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    kueue::fold(context, job, |entry| {
        let Standing::InLine(Place { queue, blocker: Some(blocker), .. }) = entry.standing else { return None };
        let Standing::NeverFits(_, misfit) = context.queues.kueue.standing(blocker)? else { return None };
        if !entry.waits(context) {
            return None;
        }
        let head = blocker.meta.subject();
        let wait = entry.has_waited(context, &format!("in queue {}, behind {head}, which never fits", queue.meta.name));
        let advice = format!("have {head} deleted or deactivated, or raise this job's priority");
        Some(
            wait.evidence("the queue is StrictFIFO, so nothing passes a Workload that is ahead of it")
                .evidence(format!("{head} cannot start: {}", never_fits::reason(misfit)))
                .blocks(Blame::Platform)
                .run(advice, describe(context, &blocker.meta)),
        )
    })
}
