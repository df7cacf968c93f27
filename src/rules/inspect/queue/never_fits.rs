use super::kueue::standing::{Misfit, Standing};
use super::kueue::{self, Entry};
use super::{MOST_NAMED, assuming_all, describe, volcano};
use crate::k8s::resources::{Amount, amount_of, number};
use crate::kinds::kueue::demand::{Excess, Mismatch};
use crate::kinds::kueue::queues::Queue;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "queue-never-fits",
    severity: Severity::Error,
    summary: "A job would not fit its queue even if nothing else ran",
    doc: "
Kueue gives the same reason for a job that must wait its turn and for one that can never start. This finding is the
second case: the job needs more than the nominal quota and all that the queue may borrow, or a resource that the
queue does not cover, or no flavor suits its tolerations and selectors, or a LimitRange refuses its requests. For
Volcano, `minResources` is above the Queue's `capability` or above what the Nodes have.

A job with `minCount` is judged at that count. Where the ClusterQueue may not be read, Kueue's message decides.

Waiting does not help. Ask for less, use another queue, or have the quota raised.",
    check: Check::job(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let by_workload = kueue::fold(context, job, |entry| match entry.standing {
        Standing::NeverFits(queue, misfit) if entry.waits(context) => {
            Some(entry.quoting_kueue(explain(context, entry, queue, misfit)))
        }
        _ => None,
    });
    by_workload.or_else(|| volcano::finding(context, job, RULE.id))
}

fn explain(context: &Context, entry: &Entry, queue: &str, misfit: &Misfit) -> Diagnosis {
    let rest = format!("in queue {queue}, and can never start there: {}", reason(misfit));
    let mut wait = entry.has_waited(context, &rest).blocks(Blame::User);
    match misfit {
        Misfit::Uncovered(queue, _) => {
            let covered = queue.spec.resource_groups.iter().flat_map(|group| &group.covered_resources);
            wait.evidence(format!("the queue covers only {}", some_of(covered, 8)))
                .run("drop that request, use another queue, or have the resource added", describe(context, &queue.meta))
        }
        Misfit::NoFlavor(demand) => {
            wait.evidence.extend(demand.unsuitable.iter().take(MOST_NAMED).map(|(flavor, mismatch)| match mismatch {
                Mismatch::Taint(taint) => {
                    format!("flavor {flavor} has the taint {taint}, which its pods do not tolerate")
                }
                Mismatch::Label(wanted) => {
                    format!("its pods require {wanted}, which the nodeLabels of flavor {flavor} rule out")
                }
            }));
            wait.advice("add the toleration or correct the selector and submit it again, or use another queue")
        }
        Misfit::TooBig(queue, excesses) => {
            let quotas = excesses.iter().flat_map(|excess| excess.most.iter().map(move |most| (excess, most)));
            wait.evidence
                .extend(quotas.take(MOST_NAMED).map(|(excess, (flavor, most))| ceiling(queue, excess, flavor, *most)));
            if !queue.spec.cohort.is_empty() {
                wait = assuming_all(wait, context, Kind::ClusterQueue, "");
            }
            wait.run("ask for less, use another queue, or have the quota raised", describe(context, &queue.meta))
        }
        Misfit::Reported => wait.run("correct what Kueue names, or use another queue", entry.describe(context)),
    }
}

/// A clause whose subject is the Workload.
pub fn reason(misfit: &Misfit) -> String {
    match misfit {
        Misfit::Uncovered(_, resource) => format!("it needs {resource}, of which the queue has no quota"),
        Misfit::NoFlavor(_) => "no flavor suits its pods".to_owned(),
        Misfit::TooBig(_, excesses) => match excesses.as_slice() {
            [Excess { resource, need, most }] => {
                let largest = most.iter().map(|(_, most)| *most).max().unwrap_or(0);
                let scope = if most.len() > 1 { " in any one flavor" } else { "" };
                let (need, largest) = (amount_of(resource, *need), number(resource, largest));
                format!("it needs {need}, and the most that it can get{scope} is {largest}")
            }
            _ => "each flavor has too little of something".to_owned(),
        },
        Misfit::Reported => "Kueue refuses what it asks for".to_owned(),
    }
}

/// What the most that a queue can get is made of.
fn ceiling(queue: &Queue, Excess { resource, need, .. }: &Excess, flavor: &str, most: Amount) -> String {
    let quota = queue.quota(flavor, resource);
    let nominal = quota.map_or(0, |quota| quota.nominal_quota.0);
    let borrowed = number(resource, most - nominal);
    let rest = match quota.and_then(|quota| quota.borrowing_limit) {
        _ if queue.spec.cohort.is_empty() => "no cohort to borrow from".to_owned(),
        Some(limit) if nominal + limit.0 == most => format!("a borrowingLimit of {borrowed}"),
        _ => format!("cohort {} can lend it {borrowed} at most", queue.spec.cohort),
    };
    let (nominal, need) = (amount_of(resource, nominal), number(resource, *need));
    format!("for the {need} that it needs, flavor {flavor} has a nominalQuota of {nominal}, and {rest}")
}
