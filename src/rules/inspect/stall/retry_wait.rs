use std::time::Duration;

use crate::k8s::phrase::Phrase;
use crate::kinds::argo::{NodeType, Workflow};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "argo-retry-wait",
    severity: Severity::Note,
    summary: "A workflow waits out the back-off before a retry",
    doc: "
A step has failed, and its `retryStrategy` has a `backoff`. Nothing else in the workflow runs.

It stays quiet while other steps run. A back-off of more than a day is left to `job-stalled`.

Wait. The finding quotes the failure, in case the retry would only repeat it.",
    check: on!(Workflow, check),
};

const LONGEST_BACK_OFF: Duration = Duration::from_hours(24);

fn check(context: &Context, workflow: &Workflow) -> Option<Diagnosis> {
    let nodes = &workflow.nodes;
    let mut open = nodes.iter().filter(|node| node.kind == NodeType::Retry && node.phase.is_open());
    let retry = open.find(|retry| Phrase::Backoff.is_in(&retry.message) && nodes.may_retry(retry))?;
    let attempt = nodes.members(retry).max_by_key(|attempt| attempt.finished_at)?;
    let since = attempt.finished_at;
    if !context.waited(since)
        || context.older_than(since, LONGEST_BACK_OFF)
        || !super::is_open_and_idle(context, workflow)
    {
        return None;
    }
    let headline =
        format!("{} has waited {} to retry step {}", workflow.meta, context.age(since), retry.display_name());
    let diagnosis = Diagnosis::new(headline, since)
        .items([node_item(retry, clipped(&retry.message))])
        .evidence(format!("its last attempt is {}: {}", attempt.phase, clipped(&attempt.message)));
    Some(diagnosis.holds_up(Outlook::Waits, Blame::User).advice("wait, unless the retry would only fail again"))
}
