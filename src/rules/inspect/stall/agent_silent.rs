use std::time::Duration;

use crate::kinds::argo::{Node, NodeType, Phase, Workflow};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "argo-agent-silent",
    severity: Severity::Warning,
    summary: "An HTTP or plugin step is never answered",
    doc: "
The workflow's agent pod runs these steps, and reports through the status of a WorkflowTaskSet. If it may not patch
that, or has no pod, the step stays Pending and nothing times it out.

It is a note for the first half hour, since a request may have a long timeout. It stays quiet where another rule says
why the agent's pod does not run.

Let the workflow's service account list and watch `workflowtasksets`, and patch `workflowtasksets/status`.",
    check: on!(Workflow, check),
};

const SLOW_REQUEST: Duration = Duration::from_mins(30);

fn check(context: &Context, workflow: &Workflow) -> Option<Diagnosis> {
    let is_unanswered = |node: &&Node| {
        let is_agents = matches!(node.kind, NodeType::Http | NodeType::Plugin);
        is_agents && node.phase == Phase::Pending && node.awaited_lock().is_none() && context.lasted(node.started_at)
    };
    let nodes: Vec<&Node> = workflow.nodes.iter().filter(is_unanswered).collect();
    let since = nodes.iter().map(|node| node.started_at).min()?;
    if !super::is_open(context, workflow) {
        return None;
    }
    let meta = &workflow.meta;
    let headline =
        format!("{meta} has waited {} for its agent to answer {}", context.age(since), count(nodes.len(), "step"));
    let diagnosis = Diagnosis::new(headline, since)
        .severity_if(!context.older_than(since, SLOW_REQUEST), Severity::Note)
        .items(nodes.iter().map(|node| node_item(node, format!("this {} step is Pending", node.kind))))
        .holds_up(Outlook::Unknown, Blame::Platform);
    let advice =
        "check that the workflow's service account may watch workflowtasksets and patch workflowtasksets/status";
    Some(match context.graph.pods_of(meta).into_iter().find(|pod| pod.is_argo_component("agent")) {
        Some(agent) => {
            diagnosis.run(advice, context.options.suggest.logs(&meta.namespace, &agent.meta.name, "main", false))
        }
        None => diagnosis
            .quoting_events(context, [meta])
            .advice("no agent pod was seen, so read the workflow controller's log"),
    })
}
