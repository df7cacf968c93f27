use std::collections::BTreeSet;

use crate::finding::{Finding, Severity};
use crate::k8s::kind::Kind;
use crate::k8s::table::Controller;
use crate::kinds::deployment::Deployment;
use crate::rules::Rule;
use crate::rules::inspect::{Context, Verdict};
use crate::snapshot::job::Job;

pub const PAGE: Rule = Rule {
    id: "controller-down",
    severity: Severity::Warning,
    summary: "A controller's Deployment has no ready pod",
    doc: "
Nothing moves while a controller is down, and no repair takes effect, so this comes before all other findings.
A controller is known by its image's name or by its Deployment's usual name.

It stays quiet where one Deployment of that controller is up, where no selected job needs the controller, and where
Deployments may not be read or none is found: a controller can run outside the cluster.

Bring the controller back first, then inspect again.",
    check: (),
};

pub fn check(context: &Context, jobs: &[&dyn Job]) -> Vec<Verdict> {
    let needed: BTreeSet<&Controller> = jobs.iter().flat_map(|job| job.controllers()).collect();
    let verdict = |controller: &Controller| {
        let deployments =
            || context.snapshot.all::<Deployment>(Kind::Deployment).filter(|found| found.runs(controller));
        if deployments().any(Deployment::is_up) {
            return None;
        }
        let down = deployments().next()?;
        let state = if down.spec.replicas == Some(0) { "is scaled to 0" } else { "has no ready pod" };
        let object = down.meta.reference();
        let headline = format!("{} is down: {object} {state}", controller.image);
        let command = context.options.suggest.on("describe", &down.meta);
        let help = format!("its jobs cannot move, so bring it back first: {command}");
        let since = down.status.conditions.get("Available").and_then(|available| available.since());
        let finding =
            Finding { command: Some(command), since, ..Finding::new(PAGE.id, PAGE.severity, object, headline, help) };
        Some(Verdict::plain(finding, down.meta.origin))
    };
    needed.into_iter().filter_map(verdict).collect()
}
