//! Why Volcano has not let a PodGroup into its Queue. Three rules share this.

use std::cell::OnceCell;

use super::{MOST_NAMED, assuming_all, describe, listed, never_fits, unavailable, waiting};
use crate::k8s::gpus::counts_gpus;
use crate::k8s::node::Node;
use crate::k8s::resources::{Amount, Resources, amount_of, number};
use crate::k8s::table::VOLCANO_SCHEDULER;
use crate::kinds::pod_group::{PodGroup, VolcanoQueue};
use crate::kinds::waiting::{group_of, may_wait};
use crate::rules::inspect::prelude::*;
use crate::rules::inspect::run::controller_down;
use crate::snapshot::Snapshot;
use crate::snapshot::job::Progress;
use crate::text::closest;

/// Queues that are nested deeper than this are taken to form a cycle.
const DEEPEST: usize = 16;

/// What all Nodes can allocate, and what all Queues are guaranteed of that.
#[derive(Default)]
pub struct Totals(OnceCell<Option<(Resources, Resources)>>);

impl Totals {
    fn get(&self, snapshot: &Snapshot) -> Option<&(Resources, Resources)> {
        let add_up = || {
            listed(snapshot, Kind::Node, "")?;
            let (mut allocatable, mut guaranteed) = (Resources::default(), Resources::default());
            snapshot.all::<Node>(Kind::Node).for_each(|node| allocatable.add(&node.status.allocatable, 1));
            let queues = || snapshot.all::<VolcanoQueue>(Kind::VolcanoQueue);
            // In a hierarchy a parent's guarantee repeats its children's.
            if queues().all(|queue| matches!(&*queue.spec.parent, "" | "root")) {
                let leaves = queues().filter(|queue| queue.meta.name != "root");
                leaves.for_each(|queue| guaranteed.add(&queue.spec.guarantee.resource, 1));
            }
            Some((allocatable, guaranteed))
        };
        self.0.get_or_init(add_up).as_ref()
    }
}

pub fn finding(context: &Context, job: &dyn Job, rule: &str) -> Option<Diagnosis> {
    explain(context, job).filter(|(own, _)| *own == rule).map(|(_, diagnosis)| diagnosis)
}

/// With the id of the rule that it belongs to.
pub fn explain(context: &Context, job: &dyn Job) -> Option<(&'static str, Diagnosis)> {
    let snapshot = context.snapshot;
    if !may_wait(job) || job.stage().progress != Progress::Active {
        return None;
    }
    let pods = context.graph.pods_of(job.meta());
    let group = group_of(context.graph, job, &pods).filter(|group| group.meta.kind == Kind::VolcanoPodGroup)?;
    // A job that restarts keeps its group.
    let since = group.meta.creation_timestamp.max(job.stage().since);
    // Where the pods were not seen, only a group that is still queued shows that the job waits.
    if !context.waited(since) || (pods.is_empty() && !group.is_queued()) {
        return None;
    }
    let name = group.queue();
    let wait = |rest: String| {
        let headline = format!("{} has waited {} {rest}", job.meta(), context.age(since));
        Diagnosis::new(headline, since).holding(pods.iter().copied())
    };
    let queue = snapshot.find::<VolcanoQueue>(Kind::VolcanoQueue, "", name).next();
    let (rule, diagnosis) = match queue {
        Some(queue) if !matches!(&*queue.status.state, "" | "Open") => {
            let wait = wait(format!("for Volcano Queue {name}, which is {}", queue.status.state));
            let wait = wait.severity_if(true, Severity::Warning).blocks(Blame::Platform);
            (
                unavailable::RULE.id,
                wait.run("ask its owner to open it, or use another queue", describe(context, &queue.meta)),
            )
        }
        _ if !group.is_queued() => return None,
        Some(queue) => weigh(context, group, queue, &wait),
        None if listed(snapshot, Kind::VolcanoQueue, "").is_some() && !snapshot.has(Kind::VolcanoQueue, "", name) => (
            unavailable::RULE.id,
            missing(context, wait(format!("for Volcano Queue {name}, which does not exist")), name),
        ),
        None => {
            let wait = wait(format!("in Volcano Queue {name}"))
                .evidence("the Queue was not seen, so it is not known whether or when it fits")
                .holds_up(Outlook::Unknown, Blame::Platform);
            (
                waiting::RULE.id,
                wait.advice(format!("whoever may list {} gets the whole answer", Kind::VolcanoQueue.resource())),
            )
        }
    };
    let diagnosis = quoting_volcano(context, group, diagnosis);
    Some((
        rule,
        if rule == waiting::RULE.id {
            controller_down::holding_up(context, &VOLCANO_SCHEDULER, diagnosis)
        } else {
            diagnosis
        },
    ))
}

fn missing(context: &Context, mut wait: Diagnosis, name: &str) -> Diagnosis {
    let names = context.snapshot.objects.of_kind(Kind::VolcanoQueue).map(|queue| queue.meta().name.as_str());
    wait.evidence.extend(closest(name, names).map(|meant| format!("did you mean {meant}?")));
    let command = context.options.suggest.kubectl(&["get", &Kind::VolcanoQueue.resource()], "");
    assuming_all(wait, context, Kind::VolcanoQueue, "")
        .blocks(Blame::User)
        .run("name one of these, or have it created", command)
}

/// The most of a resource that a Queue can hold, and what sets that.
struct Ceiling<'a> {
    resource: &'a str,
    need: Amount,
    most: Amount,
    /// The Queue with that capability, which may be a parent. `None` for the Nodes.
    set_by: Option<&'a VolcanoQueue>,
}

fn ceilings<'a>(context: &'a Context, group: &'a PodGroup, queue: &'a VolcanoQueue) -> Vec<Ceiling<'a>> {
    let snapshot = context.snapshot;
    let parent = |below: &&VolcanoQueue| snapshot.find(Kind::VolcanoQueue, "", &below.spec.parent).next();
    let mut ceilings = Vec::new();
    for (resource, need) in group.spec.min_resources.iter() {
        for queue in std::iter::successors(Some(queue), parent).take(DEEPEST) {
            ceilings.extend(queue.capability(resource).map(|most| Ceiling {
                resource,
                need,
                most,
                set_by: Some(queue),
            }));
        }
        // `minResources` also has the names that a ResourceQuota uses, such as `requests.nvidia.com/gpu`.
        let is_a_nodes = matches!(resource, "cpu" | "memory")
            || (counts_gpus(resource) && !resource.starts_with("requests.") && !resource.starts_with("limits."));
        if is_a_nodes && let Some((allocatable, guaranteed)) = context.queues.totals.get(snapshot) {
            let most = (allocatable.get(resource) - guaranteed.get(resource)).max(0)
                + queue.spec.guarantee.resource.get(resource);
            ceilings.push(Ceiling { resource, need, most, set_by: None });
        }
    }
    ceilings
}

fn weigh(
    context: &Context,
    group: &PodGroup,
    queue: &VolcanoQueue,
    wait: &dyn Fn(String) -> Diagnosis,
) -> (&'static str, Diagnosis) {
    let name = &queue.meta.name;
    let ceilings = ceilings(context, group, queue);
    if let Some(Ceiling { resource, need, most, set_by }) = ceilings.iter().find(|ceiling| ceiling.need > ceiling.most)
    {
        let (need, most) = (amount_of(resource, *need), number(resource, *most));
        let limit = match set_by {
            Some(queue) => format!("the capability of Queue {} is {most}", queue.meta.name),
            None => format!("the Nodes have {most}, apart from what other queues are guaranteed"),
        };
        let mut wait =
            wait(format!("in Volcano Queue {name}, and can never start there: it needs {need}, and {limit}"));
        if set_by.is_none() {
            wait = assuming_all(wait.severity_if(true, Severity::Warning), context, Kind::Node, "");
        }
        let advice = "ask for less, use another queue, or have that limit raised";
        return (never_fits::RULE.id, wait.blocks(Blame::User).run(advice, describe(context, &queue.meta)));
    }
    let let_in = context.queues.let_in.get(name.as_str()).map_or(&[][..], Vec::as_slice);
    let used = |Ceiling { resource, set_by, .. }: &Ceiling| {
        let promised = let_in.iter().filter(|other| other.status.phase == "Inqueue");
        let promised: Amount = promised.map(|other| other.spec.min_resources.get(resource)).sum();
        set_by.unwrap_or(queue).status.allocated.get(resource) + promised
    };
    let Some(short) = ceilings.iter().find(|ceiling| ceiling.need + used(ceiling) > ceiling.most) else {
        let wait = wait(format!("in Volcano Queue {name}"))
            .evidence("the Queue's capability leaves room for it, so the cluster is full, a quota refuses it, or Volcano is down")
            .holds_up(Outlook::Unknown, Blame::Platform);
        return (waiting::RULE.id, wait.run("its PodGroup's events give the reason", describe(context, &group.meta)));
    };
    let Ceiling { resource, need, most, .. } = *short;
    let [all, free] = [most, most - used(short)].map(|amount| number(resource, amount));
    let mut wait = wait(format!("in Volcano Queue {name}, and is let in when other work ends"))
        .evidence(format!("it needs {}; the queue can have {all}, with {free} free", amount_of(resource, need)));
    let holders: Vec<_> = let_in.iter().filter(|other| other.spec.min_resources.get(resource) > 0).collect();
    if !holders.is_empty() {
        let held = |other: &&&PodGroup| {
            format!("{} ({})", other.meta.subject(), number(resource, other.spec.min_resources.get(resource)))
        };
        wait = wait.evidence(format!("the rest is held by {}", some_of(holders.iter().map(held), MOST_NAMED)));
    }
    (waiting::RULE.id, wait.holds_up(Outlook::Waits, Blame::Platform).advice("wait"))
}

/// The refusal is only a Normal event. The Warning beside it says no more than that the gang is not ready.
fn quoting_volcano(context: &Context, group: &PodGroup, diagnosis: Diagnosis) -> Diagnosis {
    match context.graph.all_events_about(&group.meta).into_iter().min_by_key(|event| event.is_warning()) {
        Some(event) => diagnosis.evidence(format!("Volcano says: {}", clipped(&event.message))),
        None => diagnosis,
    }
}
