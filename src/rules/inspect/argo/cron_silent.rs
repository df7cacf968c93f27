use super::never_started;
use crate::kinds::argo::cron::CronWorkflow;
use crate::rules::inspect::prelude::*;
use crate::snapshot::job::Progress;

pub const RULE: Rule = Rule {
    id: "argo-cron-silent",
    severity: Severity::Warning,
    summary: "A CronWorkflow starts no runs",
    doc: "
It has the condition `SpecError` or `SubmissionError`, or its last run is further back than its schedule allows. A
controller with an instance id sees only CronWorkflows with that `controller-instanceid` label, and one without sees
only those that lack it.

It stays quiet for one that is suspended, stopped or held back by `concurrencyPolicy: Forbid` (see `argo-cron-blocked`).
Only the conditions are judged where it has a `when`, or runs in certain months only.

Correct what the condition names, or the label. Otherwise check the controller.",
    check: on!(CronWorkflow, check).blocking(Blame::User),
};

fn check(context: &Context, cron: &CronWorkflow) -> Option<Diagnosis> {
    let (meta, stage) = (&cron.meta, cron.stage());
    if stage.progress != Progress::Active || meta.stored_at().is_none() || meta.is_terminating() {
        return None;
    }
    if let Some(error) = cron.error() {
        let diagnosis = Diagnosis::new(format!("{meta} cannot start its runs"), stage.since).evidence(format!(
            "{}: {}",
            error.name,
            clipped(&error.message)
        ));
        return Some(diagnosis.advice("correct what the condition names; `lint --live` finds most mistakes in a spec"));
    }
    if !cron.awaited_runs().is_empty() || !context.lasted(cron.due_by()) {
        return None;
    }
    let lack = if cron.has_run() { "has started no run for" } else { "has never run in" };
    let headline = format!("{meta} {lack} {}, which is longer than its schedule allows", context.age(stage.since));
    let diagnosis = Diagnosis::new(headline, stage.since).quoting_events(context, [meta]);
    Some(never_started::for_want_of_a_controller(context, meta, diagnosis))
}
