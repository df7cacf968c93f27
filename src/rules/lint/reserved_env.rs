use super::{Context, Findings, LintRule};
use crate::model::finding::Severity;
use crate::model::kind::Kind;
use crate::model::reserved::framework_that_owns;
use crate::rules::Rule;

pub const RULE: LintRule = Rule {
    id: "reserved-env",
    severity: Severity::Error,
    summary: "A job sets an environment variable that its runtime or operator owns",
    doc: "Runtimes and operators tell a job's processes about each other through environment variables.",
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    if context.object.kind != Kind::TrainJob {
        return;
    }
    for name in context.object.spec().at("trainer.env").items().map(|entry| entry.get("name")) {
        if let Some((variable, owner)) = name.str().and_then(|name| Some((name, framework_that_owns(name)?))) {
            let headline = format!("{variable} is set by the {} runtime", owner.title);
            findings.report(name, headline, owner.help).evidence(owner.consequence);
        }
    }
}
