//! Runs the whole engine on text, so that a rule's tests can sit in its file.

use super::engine;
use super::settings::Settings;
use crate::manifest::Source;
use crate::model::finding::Finding;

/// The findings of all rules. Each text is a file.
pub fn lint_with(settings: &Settings, files: &[&str]) -> Vec<Finding> {
    let sources: Vec<Source> =
        files.iter().enumerate().map(|(n, text)| Source::new(format!("{n}.yaml"), *text)).collect();
    engine::run(&sources, settings).into_iter().flat_map(|file| file.findings).map(|(finding, _)| finding).collect()
}

pub fn lint(yaml: &str) -> Vec<Finding> {
    lint_with(&Settings::default(), &[yaml])
}

/// One rule's findings, each as its severity and the text that it points at: `error wrok`.
pub fn found(rule: &str, yaml: &str) -> Vec<String> {
    let findings = lint(yaml);
    assert!(rule == "yaml-syntax" || findings.iter().all(|finding| finding.rule != "yaml-syntax"), "{findings:#?}");
    findings.iter().filter(|finding| finding.rule == rule).map(brief).collect()
}

pub fn brief(finding: &Finding) -> String {
    let excerpt = finding.location.as_ref().and_then(|location| location.excerpt.as_ref()).expect("an excerpt");
    format!("{} {}", finding.severity, &excerpt.text[excerpt.marked.clone()])
}
