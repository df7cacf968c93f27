use crate::kinds::argo::Workflow;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "argo-lock-wait",
    severity: Severity::Note,
    summary: "A workflow waits its turn for a mutex or a semaphore",
    doc: "
Nothing in the workflow runs, and it waits for a lock that another holds. The finding names the holders.

It stays quiet while other steps run. A holder that has ended is `argo-lock-stale`, and one that cannot end is
`argo-lock-deadlock`. A lock with no holder, such as a semaphore whose limit is 0, is left to `job-stalled`.

Wait, or ask `why` about the holder.",
    check: on!(Workflow, check),
};

fn check(context: &Context, workflow: &Workflow) -> Option<Diagnosis> {
    let is_awaited = |name: &str| {
        workflow.nodes.iter().any(|node| node.phase.is_open() && node.awaited_lock().is_some_and(|own| own == name))
    };
    let mut in_database = workflow.locks.waiting().filter(|lock| lock.is_in_database());
    let in_database = in_database.find(|lock| workflow.phase == "Pending" || is_awaited(lock.name()));
    let mut held = workflow.awaited_locks().filter(|(lock, _)| lock.holders().next().is_some());
    let (lock, since) = held.next().or(in_database.map(|lock| (lock, workflow.last_activity())))?;
    if !context.waited(since) || !super::is_open_and_idle(context, workflow) {
        return None;
    }
    let headline = format!("{} has waited {} for lock {}", workflow.meta, context.age(since), lock.name());
    let holders = some_of(lock.holders().map(|holder| format!("{}/{}", holder.namespace, holder.name)), 3);
    let diagnosis =
        Diagnosis::new(headline, since).evidence_if(!holders.is_empty(), format!("it is held by {holders}"));
    Some(
        diagnosis.holds_up(Outlook::Waits, Blame::Platform).advice("wait for the holder to end, or ask `why` about it"),
    )
}
