//! Text that is YAML only once something has filled it in: Helm, Jinja, envsubst, or Argo within a manifest.

use std::path::Path;

use super::{Fault, Source, Tree};

/// Under `templates` beside a `Chart.yaml`.
pub fn is_in_helm_chart(source: &Source) -> bool {
    let in_chart = |folder: &Path| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file();
    let path = source.path.as_deref().and_then(|path| std::path::absolute(path).ok());
    path.is_some_and(|path| path.ancestors().skip(1).any(in_chart))
}

/// A Helm template that has strayed from its chart, or comes on standard input.
pub fn is_for_helm(text: &str) -> bool {
    text.contains("{{ .Values.")
}

/// Reads a file whose `${VAR}` placeholders may stand where YAML allows no braces, as in `[${A}, ${B}]`.
pub fn parse(text: &str) -> Tree<'_> {
    let tree = Tree::parse(text);
    if tree.faults.iter().any(|fault| fault.is_limit) || tree.faults.is_empty() || !text.contains("${") {
        return tree;
    }
    drop(tree);
    Tree::parse_masked(text, &mask(text, "${", "}"))
}

/// The text with a plain word of the same length in place of each `{{tag}}` and `${VAR}`.
pub fn mask_tags(text: &str) -> String {
    mask(&mask(text, "{{", "}}"), "${", "}")
}

fn mask(text: &str, open: &str, close: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for mut line in text.split_inclusive(['\n', '\r']) {
        while let Some((before, rest)) = line.split_once(open)
            && let Some((inside, after)) = rest.split_once(close)
        {
            masked.extend([before, "$", &"_".repeat(open.len() + inside.len() + close.len() - 1)]);
            line = after;
        }
        masked.push_str(line);
    }
    masked
}

/// Whether template syntax at or just before a fault accounts for it. An unquoted tag of Argo's does not.
pub fn explains(text: &str, fault: &Fault) -> bool {
    const LINES_BEFORE: usize = 2;
    let at = text.floor_char_boundary(fault.at);
    let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
    let is_template = |line: &str| {
        let is_variable = line.starts_with("${") && line.ends_with('}');
        let has_bare_tag = line.split(['"', '\'', '#']).next().is_some_and(|code| code.contains("{{"));
        let has_quotes_within_quotes = line.contains("\"{{") && line.matches('"').count() > 2;
        is_variable || line.starts_with("{%") || ((has_bare_tag || has_quotes_within_quotes) && has_foreign_tag(line))
    };
    let lines = text[..end].lines().rev().map(str::trim).filter(|line| !line.is_empty());
    !fault.is_limit && lines.take(1 + LINES_BEFORE).any(is_template)
}

pub fn has_argo_tag(text: &str) -> bool {
    text.split("{{").skip(1).any(is_argo_tag)
}

pub fn has_foreign_tag(text: &str) -> bool {
    !text.split("{{").skip(1).all(is_argo_tag)
}

fn is_argo_tag(tag: &str) -> bool {
    const SCOPES: [&str; 9] =
        ["inputs", "outputs", "steps", "tasks", "workflow", "cronworkflow", "pod", "node", "lastRetry"];
    const VALUES: [&str; 5] = ["item", "retries", "status", "duration", "exitCode"];
    let tag = tag.trim_start();
    let (word, rest) = tag.split_at(tag.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(tag.len()));
    tag.starts_with('=') || VALUES.contains(&word) || (SCOPES.contains(&word) && rest.starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_explained(text: &str) -> bool {
        explains(text, &parse(text).faults[0])
    }

    #[test]
    fn other_tools_templates_explain_a_fault() {
        assert!(is_explained("a: 1\n{{- if .Values.x }}\nb: 2\n{{- end }}\n"));
        assert!(is_explained("image: {{ registry }}/a\n"));
        assert!(is_explained("a: 1\n{% if x %}\nb: 2\n"));
        assert!(is_explained("a: 1\n${MORE}\nb: 2\n"));
    }

    #[test]
    fn argo_tags_and_quoted_tags_do_not() {
        assert!(!is_explained("image: {{inputs.parameters.registry}}/a\n"));
        assert!(!is_explained("format: '{{ .Id }}'\n  b: 1\n"));
        assert!(!is_explained("a: ${A}\n b: 1\n"));
    }

    #[test]
    fn a_variable_may_stand_in_brackets() {
        let tree = parse("a: [${A}, é${B:-x, y}]\n");
        assert_eq!(format!("{:?}", tree.documents().next().unwrap()), r#"{"a":["${A}","é${B:-x, y}"]}"#);
    }
}
