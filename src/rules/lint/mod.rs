//! Rules about specs, and the engine that runs them over files.

mod argo;
mod context;
pub mod engine;
mod findings;
mod index;
mod object;
pub mod release;
pub mod reserved_env;
pub mod settings;
#[cfg(test)]
mod testing;
mod yaml_syntax;

pub use context::Context;
pub use findings::{Findings, Fix};
pub use object::Object;

use super::Rule;

pub type LintRule = Rule<fn(&Context, &mut Findings)>;

const RULES: &[LintRule] = &[reserved_env::RULE];

pub fn pages() -> impl Iterator<Item = Rule> {
    RULES.iter().map(Rule::page).chain([yaml_syntax::RULE]).chain(argo::pages())
}

fn check(context: &Context, findings: &mut Findings) {
    for rule in RULES {
        findings.run(rule, |findings| (rule.check)(context, findings));
    }
    if context.object.is_argo() && !context.object.is_patch {
        argo::check(context, findings);
    }
}
