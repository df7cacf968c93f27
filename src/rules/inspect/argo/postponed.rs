use crate::kinds::argo::Workflow;
use crate::rules::inspect::prelude::*;
use crate::snapshot::search::{Search, Which};

pub const RULE: Rule = Rule {
    id: "argo-postponed",
    severity: Severity::Note,
    summary: "A workflow waits for a slot of the controller's parallelism",
    doc: "
The controller runs only so many workflows at once, in all (`parallelism`) and in one namespace (`namespaceParallelism`,
or the namespace's label `workflows.argoproj.io/parallelism-limit`). Workflows that are suspended or stuck keep their
slots, and so does a finished one that still has its artifact-GC finalizer.

While other workflows are unfinished this is a note. Where none is seen, it is a warning: either other namespaces fill
the limit, or the controller still counts workflows that have ended.

Look at the limit in the controller's ConfigMap. Restarting the controller makes it count again.",
    check: on!(Workflow, check),
};

fn check(context: &Context, workflow: &Workflow) -> Option<Diagnosis> {
    let (meta, since) = (&workflow.meta, workflow.stage().since);
    if !workflow.is_postponed() || !context.waited(since) {
        return None;
    }
    let running = context.running_workflows();
    let waited = format!("{meta} has been postponed for {} by the controller's parallelism", context.age(since));
    if !running.is_empty() {
        let diagnosis = Diagnosis::new(waited, since).evidence(format!(
            "it waits behind {}, the oldest first: {}",
            count(running.len(), "unfinished workflow"),
            some_of(running, 3)
        ));
        return Some(
            diagnosis.holds_up(Outlook::Waits, Blame::Platform).advice("wait, or give it a higher spec.priority"),
        );
    }
    let is_overdue = context.knows_all(&workflow.rivals()) && context.lasted(since);
    let sees_all = context.snapshot.basis(&Search::new(Kind::Workflow, None, Which::All)).is_some();
    let diagnosis = Diagnosis::new(format!("{waited}, though no workflow is seen to run"), since)
        .severity_if(is_overdue, Severity::Warning)
        .evidence_if(!sees_all, "workflows of other namespaces, which were not read, may fill the limit")
        .evidence(
            "the controller may still count workflows that have ended, such as those with an artifact-GC finalizer",
        )
        .holds_up(if sees_all && is_overdue { Outlook::Blocked } else { Outlook::Unknown }, Blame::Platform);
    Some(diagnosis.advice("look at parallelism and namespaceParallelism in the controller's ConfigMap; a restart of the controller makes it count again"))
}
