//! What Argo's own validation rejects, and what it lets through to fail at run time.
//!
//! `syntax` reads the small languages inside strings, `model` works out once what an object declares and calls, and
//! each other file is one rule over that.

mod argument;
mod artifact;
mod container;
mod cron;
mod dag;
mod duplicate_name;
mod duration;
mod entrypoint;
mod enums;
mod expression;
mod hook;
mod limit;
mod loops;
mod metric;
mod misplaced_field;
mod missing_input;
mod model;
mod name;
mod output;
mod problem;
#[cfg(test)]
mod properties;
mod resource;
mod syntax;
mod template_ref;
mod template_type;
#[cfg(test)]
mod testing;
mod variable;
mod volume;
mod when;

use super::{Context, Findings, Object};
use crate::k8s::kind::Kind;
use crate::manifest::Node;
use crate::rules::Rule;
use model::Analysis;
pub use model::Libraries;

type ArgoRule = Rule<fn(&Analysis, &mut Findings)>;

const RULES: &[ArgoRule] = &[
    argument::RULE,
    artifact::RULE,
    container::RULE,
    cron::RULE,
    dag::RULE,
    duplicate_name::RULE,
    duration::RULE,
    entrypoint::RULE,
    enums::RULE,
    expression::RULE,
    hook::RULE,
    limit::RULE,
    loops::RULE,
    metric::RULE,
    misplaced_field::RULE,
    missing_input::RULE,
    name::RULE,
    output::RULE,
    resource::RULE,
    template_ref::RULE,
    template_type::RULE,
    variable::RULE,
    volume::RULE,
    when::RULE,
];

pub fn pages() -> impl Iterator<Item = Rule> {
    RULES.iter().map(Rule::page)
}

/// The workflow's spec, which in a CronWorkflow is `workflowSpec`.
pub fn workflow_spec<'a>(object: &Object<'a>) -> Node<'a> {
    if object.kind == Kind::CronWorkflow { object.spec().get("workflowSpec") } else { object.spec() }
}

/// All templates of a spec, inline ones included.
pub fn templates(spec: Node<'_>) -> Vec<Node<'_>> {
    let (mut templates, mut done): (Vec<_>, _) = (spec.get("templates").items().collect(), 0);
    while let Some(template) = templates.get(done).copied() {
        let calls = template.get("steps").items().flat_map(Node::items).chain(template.get("dag").get("tasks").items());
        templates.extend(calls.map(|call| call.get("inline")).filter(|inline| inline.is_map()));
        done += 1;
    }
    templates
}

pub fn check(context: &Context, findings: &mut Findings) {
    let analysis = Analysis::new(*context);
    if analysis.own.is_garbled() {
        return;
    }
    for rule in RULES {
        findings.run(rule, |findings| (rule.check)(&analysis, findings));
    }
}
