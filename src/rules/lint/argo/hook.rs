use super::model::Analysis;
use super::model::presence::lacks;
use super::{ArgoRule, Findings, Rule};
use crate::finding::Severity;

pub const RULE: ArgoRule = Rule {
    id: "argo-hook",
    severity: Severity::Error,
    summary: "A lifecycle hook does not say when it runs",
    doc: r#"Only the hook called `exit` has a time of its own. Any other name is a mere label, and the hook runs when its
`expression` becomes true. Argo refuses a hook without one on a spec or a step; on a task, it fails once the task starts.

```yaml
hooks:
  failure:            # the name means nothing to Argo
    template: notify
```

The hook `exit` stays quiet with or without an expression. A hook's template is checked by `argo-template-ref`.

Add an expression such as `workflow.status == "Failed"`, or call the hook `exit`."#,
    check,
};

fn check(analysis: &Analysis, findings: &mut Findings) {
    for (_, hook) in analysis.hooks() {
        if hook.name != "exit" && !hook.node.key().is_templated() && lacks(hook.node, "expression") {
            let help =
                "add one, such as `workflow.status == \"Running\"`, or call the hook `exit` to run it at the end";
            findings.report(hook.node.key(), format!("hook `{}` has no `expression`", hook.name), help);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::RULE;

    #[test]
    fn every_hook_but_exit_needs_an_expression() {
        let hooks =
            "hooks: {exit: {template: work}, a: {template: work, expression: 'true'}, failure: {template: work}}";
        let call = format!("{{name: a, template: work, {hooks}}}");
        for yaml in [spec(hooks), dag(&call), steps(&format!("[{call}]"))] {
            fires(&RULE, &yaml, &["error failure"]);
        }
    }
}
