//! Text that is YAML only once something has filled it in: Helm, Jinja, envsubst, or Argo within a manifest.

use std::path::Path;

use super::{Fault, Source, Tree, documents};

/// Under `templates` beside a `Chart.yaml`.
pub fn is_in_helm_chart(source: &Source) -> bool {
    let in_chart = |folder: &Path| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file();
    let path = source.path.as_deref().and_then(|path| std::path::absolute(path).ok());
    path.is_some_and(|path| path.ancestors().skip(1).any(in_chart))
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

/// Whether a fault comes from another tool's template syntax: without that, the document does not have it. So a tag in
/// a comment, a quoted string or a script explains nothing, and neither does one of Argo's.
pub fn explains(text: &str, fault: &Fault) -> bool {
    if fault.is_limit {
        return false;
    }
    let document = documents::chunk_around(text, fault.at);
    let filled_in = fill_in(document);
    let first_fault = |text| parse(text).faults.first().map(|fault| fault.at);
    filled_in != document && first_fault(&filled_in) != first_fault(document)
}

/// The text with a word of the same length for each of another tool's tags, and spaces for those alone on a line.
fn fill_in(text: &str) -> String {
    let mut filled = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let statements = length_of_statements(rest);
        filled.extend(rest[..statements].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        let line = rest[statements..].split_inclusive('\n').next().unwrap_or_default();
        if has_foreign_tag(line) || line.contains("{%") {
            filled.push_str(&mask(&mask(line, "{{", "}}"), "{%", "%}"));
        } else {
            filled.push_str(line);
        }
        rest = &rest[statements + line.len()..];
    }
    filled
}

/// How far the tags reach with which the text starts, if their last line has nothing else.
fn length_of_statements(text: &str) -> usize {
    const DELIMITERS: [(&str, &str); 4] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("${", "}")];
    /// A tag that is not closed by then never is.
    const LONGEST: usize = 4096;
    let first = text.trim_start_matches([' ', '\t']);
    let mut rest = first;
    while let Some((open, close)) = DELIMITERS.into_iter().find(|(open, _)| rest.starts_with(open)) {
        let inside = &rest[open.len()..];
        match inside[..inside.floor_char_boundary(LONGEST)].find(close) {
            Some(length) if !is_argo_tag(&inside[..length]) => {
                rest = inside[length + close.len()..].trim_start_matches([' ', '\t']);
            }
            _ => return 0,
        }
    }
    let ends_line = rest.is_empty() || rest.starts_with(['\n', '\r', '#']);
    if rest.len() < first.len() && ends_line { text.len() - rest.len() } else { 0 }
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
    let is_padded = tag.starts_with(' ');
    let tag = tag.trim_start();
    let (word, rest) = tag.split_at(tag.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(tag.len()));
    // Jinja's variables can be called `task` or `input` too, but it is written with spaces inside the braces.
    let is_misspelt = || {
        [".parameters.", ".artifacts."].iter().any(|field| !word.is_empty() && rest.starts_with(field))
            || (!is_padded && SCOPES.iter().any(|scope| word.len() < 16 && strsim::osa_distance(word, scope) == 1))
    };
    tag.starts_with('=')
        || VALUES.contains(&word)
        || (rest.starts_with('.') && (SCOPES.contains(&word) || is_misspelt()))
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
        assert!(is_explained("a: \"{{ include \"name\" . }}\"\n"));
        assert!(is_explained("a: |\n  x\n{{ .Files.Get \"x\" | indent 2 }}\nb: 2\n"));
        assert!(is_explained("{{/*\nThe job: all of it.\n*/}}\na: 1\n"));
        assert!(is_explained("{# one #}\na: 1\n---\nb: 2\n"));
        assert!(is_explained("a: 1\n---\nb: {% if x %}1{% endif %}\n---\nc: 3\n"));
    }

    #[test]
    fn argo_tags_and_quoted_tags_do_not() {
        assert!(!is_explained("image: {{inputs.parameters.registry}}/a\n"));
        assert!(!is_explained("format: '{{ .Id }}'\n  b: 1\n"));
        assert!(!is_explained("a: |\n  x\n\t\n  y\n"));
        assert!(!is_explained("a: ${A}\n b: 1\n"));
    }

    #[test]
    fn a_tag_that_is_only_near_a_fault_does_not() {
        assert!(!is_explained("a:\n  b: |\n    docker inspect -f {{.Id}} x\n c: 1\n"));
        assert!(!is_explained("a:\n  b: |\n    x\n    {{.Id}}\n c: 1\n"));
        assert!(!is_explained("a:\n  b: docker inspect -f {{.Id}}\n c: 1\n"));
        assert!(!is_explained("# from {{ .Values.x }}\na: [\n"));
        assert!(!is_explained("a: '{{ .Values.x }}'\n b: 1\n"));
        assert!(!is_explained("a: [\n---\n{{- if .Values.x }}\nb: 1\n"));
    }

    #[test]
    fn a_misspelt_tag_of_argos_is_still_argos() {
        for tag in ["{{input.parameters.x}}", "{{ workflows.parameters.x }}", "{{step.a.ip}}", "{{wf.parameters.x}}"] {
            assert!(!has_foreign_tag(tag), "{tag}");
        }
        for tag in ["{{ task.image }}", "{{image}}", "{{.Values.parameters.x}}", "{{ values.name }}"] {
            assert!(has_foreign_tag(tag), "{tag}");
        }
    }

    #[test]
    fn a_variable_may_stand_in_brackets() {
        let tree = parse("a: [${A}, é${B:-x, y}]\n");
        assert_eq!(format!("{:?}", tree.documents().next().unwrap()), r#"{"a":["${A}","é${B:-x, y}"]}"#);
    }
}
