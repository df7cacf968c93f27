//! Builds objects around the few lines that a test is about.

use crate::finding::Finding;
use crate::rules::lint::release::Releases;
use crate::rules::lint::settings::Settings;
use crate::rules::lint::testing::{brief, lint_with};

/// `spec` is the inside of a flow mapping.
pub fn object(kind: &str, name: &str, spec: &str) -> String {
    let spec = spec.replace(", ", ",\n  ");
    format!("---\napiVersion: argoproj.io/v1alpha1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n")
}

/// Templates to call. `work` takes nothing, `say` needs `text`, and `make` gives `size` and `file`.
const CALLEES: &str = "{name: work, container: {image: a}}, \
    {name: say, inputs: {parameters: [{name: text}]}, container: {image: a}}, \
    {name: make, container: {image: a}, outputs: {parameters: [{name: size, valueFrom: {path: /s}}], \
    artifacts: [{name: file, path: /f}]}}";

/// A Workflow with more fields in its spec, whose entrypoint `main` has this body.
pub fn workflow_with(spec: &str, main: &str) -> String {
    let spec = if spec.is_empty() { String::new() } else { format!("{spec}, ") };
    object("Workflow", "w", &format!("{spec}entrypoint: main, templates: [{{name: main, {main}}}, {CALLEES}]"))
}

pub fn workflow(main: &str) -> String {
    workflow_with("", main)
}

pub fn spec(fields: &str) -> String {
    workflow_with(fields, "suspend: {}")
}

pub fn container(fields: &str) -> String {
    workflow(&format!("container: {{image: a}}, {fields}"))
}

pub fn dag(tasks: &str) -> String {
    workflow(&format!("dag: {{tasks: [{tasks}]}}"))
}

pub fn steps(groups: &str) -> String {
    workflow(&format!("steps: [{groups}]"))
}

/// A WorkflowTemplate `lib` with the usual templates to call.
pub fn library() -> String {
    object("WorkflowTemplate", "lib", &format!("templates: [{CALLEES}]"))
}

/// Asserts all that the rules of this module find: each under `rule`, as its severity and the text that it marks.
#[track_caller]
pub fn fires(rule: &super::ArgoRule, yaml: &str, expected: &[&str]) {
    let expected: Vec<_> = expected.iter().map(|brief| format!("{} {brief}", rule.id)).collect();
    assert_eq!(ours(&[yaml]), expected, "in\n{yaml}");
}

/// Also fails on a field error, behind which a misspelt fixture would check nothing.
#[track_caller]
pub fn quiet(yaml: &str) {
    assert_eq!(only_field_errors(yaml), [""; 0], "in\n{yaml}");
}

/// For a fixture with one deliberate field error, from which nothing else may follow.
#[track_caller]
pub fn spoilt(yaml: &str) {
    assert_eq!(only_field_errors(yaml).len(), 1, "in\n{yaml}");
}

#[track_caller]
fn only_field_errors(yaml: &str) -> Vec<String> {
    let findings = lint_with(&Settings::default(), &[yaml]);
    assert_eq!(of_this_module(&findings), [""; 0], "in\n{yaml}");
    findings.iter().filter(|finding| finding.rule == "argo-unknown-field").map(brief).collect()
}

/// What the rules of this module find in some files.
pub fn ours(files: &[&str]) -> Vec<String> {
    of_this_module(&lint_with(&Settings::default(), files))
}

/// The same, where the config names a release of Argo.
pub fn ours_in(release: &str, yaml: &str) -> Vec<String> {
    let releases = Releases { argo: Some(release.parse().unwrap()), ..Releases::default() };
    of_this_module(&lint_with(&Settings { releases, ..Settings::default() }, &[yaml]))
}

fn of_this_module(findings: &[Finding]) -> Vec<String> {
    assert!(findings.iter().all(|finding| finding.rule != "yaml-syntax"), "{findings:#?}");
    let ours = findings.iter().filter(|finding| super::pages().any(|page| page.id == finding.rule));
    ours.map(|finding| format!("{} {}", finding.rule, brief(finding))).collect()
}

/// The help of the only finding.
#[track_caller]
pub fn help(yaml: &str) -> String {
    let findings = lint_with(&Settings::default(), &[yaml]);
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings[0].help.clone()
}
