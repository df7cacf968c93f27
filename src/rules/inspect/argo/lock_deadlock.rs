use crate::kinds::argo::{Holder, Lock, Node, Workflow};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "argo-lock-deadlock",
    severity: Severity::Error,
    summary: "A node waits for a lock whose holder waits for that node",
    doc: "
Locks are not re-entrant. A node that asks for a lock which its own workflow, or a DAG around it, holds waits for ever,
and so do two workflows that each hold what the other asks for. Everything else that asks for those locks waits too.
For a semaphore this is a warning, since its limit can be raised.

It stays quiet while any holder of the lock can still end by itself.

Take the lock in one place only, or take locks in the same order everywhere. Then stop and resubmit.",
    check: on!(Workflow, check).blocking(Blame::User),
};

/// Longer cycles are left to `argo-lock-wait`.
const LONGEST_CYCLE: usize = 4;

fn check(context: &Context, workflow: &Workflow) -> Option<Diagnosis> {
    let (lock, since) = workflow
        .awaited_locks()
        .find(|(lock, since)| context.lasted(*since) && is_never_released(context, lock, &mut Vec::new()))?;
    let is_own =
        lock.holders().all(|holder| resolve(context, &holder).is_some_and(|(own, _)| std::ptr::eq(own, workflow)));
    let why = if is_own { "which it holds itself" } else { "whose holders wait for locks in a circle" };
    let headline = format!("{} has waited {} for lock {}, {why}", workflow.meta, context.age(since), lock.name());
    let waiters = workflow.nodes.iter().filter(|node| waits_for(node, lock));
    let diagnosis = Diagnosis::new(headline, since)
        .severity_if(!lock.is_mutex(), Severity::Warning)
        .evidence(format!("it is held by {}", some_of(lock.holders().map(|holder| holder.name), 3)))
        .items(waiters.map(|node| node_item(node, "waits for the lock")));
    Some(diagnosis.advice("take the lock in one place only, or locks in one order everywhere; then stop and resubmit"))
}

fn waits_for(node: &Node, lock: &Lock) -> bool {
    node.phase.is_open() && node.awaited_lock().is_some_and(|name| name == lock.name())
}

/// `path` holds the locks whose holders led here.
fn is_never_released<'a>(context: &Context<'a>, lock: &'a Lock, path: &mut Vec<&'a str>) -> bool {
    if path.contains(&lock.name()) {
        return true;
    }
    if path.len() == LONGEST_CYCLE || lock.holders().next().is_none() {
        return false;
    }
    path.push(lock.name());
    let is_stuck = lock.holders().all(|holder| {
        let Some((workflow, node)) = resolve(context, &holder) else { return false };
        let is_within = |waiter: &Node| node.is_none_or(|node| is_inside(waiter, node));
        let awaits = |next: &Lock| workflow.nodes.iter().any(|waiter| waits_for(waiter, next) && is_within(waiter));
        // The waiter's list of holders may be out of date, and the holder's own is not.
        workflow.holds_lock(lock.name())
            && workflow.awaited_locks().any(|(next, _)| awaits(next) && is_never_released(context, next, path))
    });
    path.pop();
    is_stuck
}

fn is_inside(inner: &Node, outer: &Node) -> bool {
    inner.name.strip_prefix(&*outer.name).is_some_and(|rest| rest.starts_with(['.', '[', '(']))
}

/// The workflow, and the node unless the whole workflow is the holder.
fn resolve<'a>(context: &Context<'a>, holder: &Holder) -> Option<(&'a Workflow, Option<&'a Node>)> {
    let find = |name: &str| context.snapshot.find::<Workflow>(Kind::Workflow, holder.namespace, name).next();
    let (workflow, id) = match find(holder.name) {
        Some(workflow) => (workflow, holder.node),
        None => (find(holder.name.rsplit_once('-')?.0)?, Some(holder.name)),
    };
    match id {
        Some(id) => Some((workflow, Some(workflow.nodes.get(id)?))),
        None => Some((workflow, None)),
    }
}
