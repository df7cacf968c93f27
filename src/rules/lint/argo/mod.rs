//! What Argo's own validation rejects, and what it lets through to fail at run time.

use super::{Context, Findings, LintRule};
use crate::rules::Rule;

const RULES: &[LintRule] = &[];

pub fn pages() -> impl Iterator<Item = Rule> {
    RULES.iter().map(Rule::page)
}

pub fn check(context: &Context, findings: &mut Findings) {
    for rule in RULES {
        findings.run(rule, |findings| (rule.check)(context, findings));
    }
}
