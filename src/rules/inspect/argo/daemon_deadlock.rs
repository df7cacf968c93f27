use crate::activity::working_pods;
use crate::kinds::argo::{Node, Phase, Workflow};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "argo-daemon-deadlock",
    severity: Severity::Error,
    summary: "A workflow's daemons take up all of its parallelism",
    doc: "
`parallelism` counts daemons too. A daemon runs until the tasks after it have ended, and they cannot start while it
takes their slot. The controller says so only in its log.

It stays quiet while any other task runs or waits, and where the daemons are fewer than the limit.

Raise `parallelism` above the number of daemons.",
    check: on!(Workflow, check).blocking(Blame::User),
};

fn check(context: &Context, workflow: &Workflow) -> Option<Diagnosis> {
    let limit = workflow.least_parallelism?;
    let daemons: Vec<&Node> =
        workflow.nodes.iter().filter(|node| node.daemoned && node.phase == Phase::Running).collect();
    let since = workflow.last_activity();
    let is_idle =
        workflow.is_idle() && workflow.unresolved.is_empty() && working_pods(workflow, context.graph).is_empty();
    if daemons.len() < limit as usize || !is_idle || !context.lasted(since) {
        return None;
    }
    let headline = format!(
        "{} has started nothing for {}, since its daemons fill its parallelism of {limit}",
        workflow.meta,
        context.age(since)
    );
    let diagnosis = Diagnosis::new(headline, since)
        .items(daemons.iter().map(|daemon| node_item(daemon, "this daemon takes a slot until the tasks after it end")))
        .holding(context.graph.pods_of(&workflow.meta));
    Some(diagnosis.advice(format!("raise parallelism above {}, the number of daemons", daemons.len())))
}
