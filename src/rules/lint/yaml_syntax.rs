use super::{Findings, Object};
use crate::manifest::{Error, Fault, Source, edit, template};
use crate::model::finding::{Finding, ObjectRef, Severity};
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

const HELP: &str = "check the indentation, quotes and brackets here and on the line before";

/// Returns false for a fault that is none, because the text is not meant to be YAML as it stands.
pub fn check_fault(source: &Source, fault: &Fault, findings: &mut Findings) -> bool {
    let text = &source.text;
    let has_comments =
        || text.lines().map(str::trim_start).any(|line| line.starts_with("//") || line.starts_with("/*"));
    let is_editor_json = source.name.ends_with(".json") && !text.contains("\"apiVersion\"") && has_comments();
    if is_editor_json || template::explains(text, fault) {
        return false;
    }
    let line = source.locate(fault.at..fault.at).excerpt.map(|excerpt| excerpt.text).unwrap_or_default();
    let help = if line.contains(": {{") || line.contains("- {{") {
        "put quotes around a value that starts with a tag"
    } else {
        HELP
    };
    findings.report_as(&RULE, fault.at..fault.at, format!("not valid YAML: {}", fault.cause), help);
    true
}

/// The finding for a file whose bytes are not text.
pub fn undecodable(error: Error) -> Finding {
    let headline = format!("not valid YAML: {}", error.cause);
    let finding =
        Finding::new(RULE.id, RULE.severity, ObjectRef::default(), headline, "save the file as UTF-8".to_owned());
    Finding { location: error.location.map(|location| *location), ..finding }
}

/// Whether an object has a tag without quotes that some other tool is to fill in.
pub fn is_unrendered(object: &Object) -> bool {
    object.root.bare_tags().any(|tag| !object.is_argo() || tag.str().is_some_and(template::has_foreign_tag))
}

pub fn check_bare_tags(object: &Object, findings: &mut Findings) {
    for tag in object.root.bare_tags() {
        let headline = "not valid YAML: without quotes, this tag is read as a map";
        findings.report_as(&RULE, tag, headline, "put it in quotes").safe_fix(edit::quote(tag));
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::lint::testing::{found, lint, train_job, workflow};

    #[test]
    fn each_broken_document_is_one_finding_and_the_others_are_checked() {
        let yaml = format!("a: [\n---\n{}---\nb: 'c\n", train_job("zzz: 1"));
        let rules: Vec<&str> = lint(&yaml).iter().map(|finding| finding.rule).collect();
        assert_eq!(rules, ["yaml-syntax", "job-unknown-field", "yaml-syntax"]);
    }

    #[test]
    fn a_bare_tag_is_a_fault_only_if_it_is_argos() {
        let with = |tag| workflow(&format!("container:\n      image: {tag}"));
        assert_eq!(found("yaml-syntax", &with("{{workflow.name}}")), ["error {{workflow.name}}"]);
        assert!(lint(&with("{{ .Values.image }}")).is_empty());
        assert!(lint("tasks:\n- name: {{ item }}\n  ref: !Ref a\n? [b]\n: c\n").is_empty());
    }
}
