use super::Findings;
use crate::manifest::Fault;
use crate::model::finding::Severity;
use crate::rules::Rule;

pub const RULE: Rule = Rule {
    id: "yaml-syntax",
    severity: Severity::Error,
    summary: "A file is not valid YAML or JSON",
    doc: r#"
kubectl would refuse the document, so nothing in it is checked. The file's other documents still are.

A tag at the start of a value needs quotes, because YAML reads `{` as the start of a map:

```yaml
value: {{inputs.parameters.message}}
```

Helm charts' templates, and other files with Go or Jinja template syntax, stay quiet: render them first.

Correct the text at the position given, or just before it. `--fix` quotes a tag that is a whole value.
"#,
    check: (),
};

pub fn report(fault: &Fault, findings: &mut Findings) {
    let help = "check the indentation, quotes and brackets here and on the line before";
    findings.report_as(&RULE, fault.at..fault.at, format!("not valid YAML: {}", fault.cause), help);
}
