use super::{A_FEW_SYNCS, root_cause, shutdown_stuck};
use crate::model::cron::{ActiveRun, CronWorkflow};
use crate::model::finding::Item;
use crate::model::key_path::KeyPath;
use crate::model::remedy::{Absence, Edit, Write, path};
use crate::model::workflow::Workflow;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "argo-cron-blocked",
    severity: Severity::Error,
    summary: "A CronWorkflow waits for a run that is stuck, finished or gone",
    doc: "
Under `concurrencyPolicy: Forbid` no run starts while `status.active` names another. If that run is stuck, this finding
points to the reason. If it has finished or is gone, the controller should have dropped it within 10 seconds (from
v2.12), so suspect the controller (argo-workflows#2297, #4174, #5050).

It stays quiet behind a healthy run, however long, for 30 seconds after a run ends, and for a CronWorkflow that is
suspended or stopped.

`repair` takes the finished or absent runs out of `status.active`. A finished run is left there if `stopStrategy` or
`when` reads how runs ended, because the controller counts a run's outcome only as it removes the run itself.",
    check: Check::Cron(check),
};

fn check(context: &Context, cron: &CronWorkflow) -> Option<Diagnosis> {
    let runs: Vec<(&ActiveRun, Option<&Workflow>)> =
        cron.awaited_runs().iter().map(|run| (run, workflow_of(context, cron, run))).collect();
    let diagnosis = waits_for_ended(context, cron, &runs).or_else(|| {
        runs.iter().find_map(|(_, workflow)| {
            let workflow = (*workflow)?;
            let cause = root_cause::of(context, workflow)
                .or_else(|| root_cause::by_rule(context, workflow, &shutdown_stuck::RULE))?;
            let headline =
                format!("{} starts no runs, because its run {} is stuck", subject(&cron.meta), workflow.meta.name);
            let diagnosis = Diagnosis::new(headline, cause.diagnosis.since);
            Some(cause.explains(diagnosis, workflow))
        })
    });
    Some(diagnosis?.at(KeyPath::of(&["status", "active"])))
}

fn workflow_of<'a>(context: &Context<'a>, cron: &CronWorkflow, run: &ActiveRun) -> Option<&'a Workflow> {
    context
        .snapshot
        .workflows
        .named(Kind::Workflow, &cron.meta.namespace, &run.name)
        .find(|workflow| workflow.meta.has_uid(&run.uid))
}

fn waits_for_ended(
    context: &Context,
    cron: &CronWorkflow,
    runs: &[(&ActiveRun, Option<&Workflow>)],
) -> Option<Diagnosis> {
    let namespace = &cron.meta.namespace;
    let is_gone = |run: &ActiveRun| {
        let mut namesakes = context.snapshot.named(Kind::Workflow, namespace, &run.name);
        !namesakes.any(|workflow| workflow.has_uid(&run.uid)) && context.knows(Kind::Workflow, namespace, &run.name)
    };
    let mut ended = Vec::new();
    for (run, workflow) in runs {
        let since = match workflow {
            Some(workflow) if workflow.is_finished() => workflow.stage().since,
            None if is_gone(run) => cron.stage().since,
            _ => continue,
        };
        if context.lasted(since) && (workflow.is_none() || context.older_than(since, A_FEW_SYNCS)) {
            ended.push((*run, *workflow, since));
        }
    }
    let since = ended.iter().map(|(_, _, since)| *since).min()?;

    let mut patch =
        Write::patch(&cron.meta, "takes the ended runs out of status.active; the next run will start on schedule");
    for (run, workflow, _) in
        ended.iter().filter(|(run, workflow, _)| !run.uid.is_empty() && (workflow.is_none() || !cron.counts_runs()))
    {
        let absent = workflow.is_none().then(|| Absence {
            kind: Kind::Workflow,
            name: run.name.clone(),
            uid: Some(run.uid.clone()),
        });
        patch.undated |= absent.is_some();
        patch = patch.part(
            vec![Edit::Remove { path: path(&["status", "active"]), entry: run.uid.clone() }],
            absent.into_iter().collect(),
        );
    }
    let items = ended.iter().map(|(run, workflow, _)| {
        let state = workflow.map_or("gone", |workflow| &workflow.phase);
        Item {
            name: format!("workflow {}", run.name),
            id: None,
            detail: format!("{state}, but still in status.active"),
        }
    });
    let diagnosis = Diagnosis::new(
        format!("{} starts no runs, because it waits for one that has ended", subject(&cron.meta)),
        since,
    )
    .items(items);
    let suspect = "check that the workflow controller is up, since from v2.12 it drops such a run itself";
    Some(if patch.parts.is_empty() {
        diagnosis.advice(suspect)
    } else {
        diagnosis.remedy([patch]).run(format!("{suspect}; or drop it now"), context.command("repair", &cron.meta, &[]))
    })
}
