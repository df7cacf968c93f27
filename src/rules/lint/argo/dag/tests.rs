use super::super::testing::*;
use super::RULE;

/// Tasks `a`, `b` and `c`, each with more fields.
fn three(a: &str, b: &str, c: &str) -> String {
    dag(&format!(
        "{{name: a, template: make, {a}}}, {{name: b, template: work, {b}}}, {{name: c, template: work, {c}}}"
    ))
}

const READS_A: &str = "arguments: {parameters: [{name: p, value: '{{tasks.a.id}}'}]}";

#[test]
fn dependencies_and_targets_are_tasks() {
    fires(&RULE, &three("", "dependencies: [a, z]", ""), &["error z"]);
    fires(&RULE, &three("", "depends: a && (zz || c.Failed)", ""), &["error zz"]);
    fires(&RULE, &workflow("dag: {target: a z, tasks: [{name: a, template: work}]}"), &["error z"]);
    fires(&RULE, &dag(""), &["error tasks"]);
    quiet(&three("", "dependencies: ['${X}']", ""));
    quiet(&workflow(
        "dag: {target: '{{workflow.name}}', tasks: [{name: a, template: work, depends: '{{workflow.name}}'}]}",
    ));
}

#[test]
fn a_cycle_is_one_finding() {
    fires(&RULE, &three("depends: c", "depends: a", &format!("depends: b, {READS_A}")), &["error c"]);
    fires(&RULE, &three("dependencies: [a]", "", ""), &["error a"]);
    quiet(&three("", "dependencies: [a]", "dependencies: [a, b]"));
}

#[test]
fn the_two_styles_do_not_mix() {
    fires(&RULE, &three("", "dependencies: [a]", "depends: b"), &["error dependencies"]);
    fires(&RULE, &three("depends: '${X}'", "dependencies: [a]", "dependencies: [b]"), &["error depends"]);
    fires(&RULE, &three("continueOn: {failed: true}", "depends: a", ""), &["error continueOn"]);
    quiet(&three("continueOn: {failed: true}", "dependencies: [a]", "depends: ''"));
}

#[test]
fn a_leading_digit_matters_only_with_dependencies() {
    let tasks = |style: &str| dag(&format!("{{name: 1a, template: work}}, {{name: b, template: work, {style}}}"));
    fires(&RULE, &tasks("depends: 1a"), &["error 1a"]);
    quiet(&tasks("dependencies: [1a]"));
}

#[test]
fn results_are_known_and_fit_the_task() {
    assert_eq!(help(&three("", "depends: a.succeeded", "")), "did you mean `Succeeded`?");
    fires(&RULE, &three("", "depends: a.AnySucceeded", ""), &["error AnySucceeded"]);
    quiet(&three("withSequence: {count: 2}", "depends: a.AnySucceeded || a.AllFailed", "depends: '!b.Omitted'"));
}

#[test]
fn depends_has_to_parse() {
    fires(&RULE, &three("", "", "depends: a and b"), &["error and"]);
    fires(&RULE, &three("", "", &format!("depends: (b, {READS_A}")), &["error ("]);
}

#[test]
fn a_task_reads_only_what_it_waits_for() {
    fires(&RULE, &three("", "", READS_A), &["error {{tasks.a.id}}"]);
    fires(&RULE, &three("", "", "when: '{{tasks.a.status}} == Failed'"), &["error {{tasks.a.status}}"]);
    fires(
        &RULE,
        &three("", "", "depends: b, when: '{{tasks.a.exitCode}} < {{tasks.a.id}}'"),
        &["warning {{tasks.a.exitCode}}"],
    );
    fires(
        &RULE,
        &three("", "", &format!("when: '{{{{tasks.a.exitCode}}}} > 0', {READS_A}")),
        &["error {{tasks.a.id}}"],
    );
    quiet(&three("", "depends: a.Failed", &format!("depends: b, {READS_A}")));
}

#[test]
fn only_hooks_read_their_own_task() {
    quiet(&three(&format!("hooks: {{exit: {{template: work, {READS_A}}}}}"), "", ""));
    fires(&RULE, &three(READS_A, "", ""), &["error {{tasks.a.id}}"]);
}

#[test]
fn nothing_is_concluded_after_a_faulty_dependency() {
    let reader = format!("dependencies: [b], {READS_A}");
    fires(&RULE, &three("", "dependencies: [aa]", &reader), &["error aa"]);
    spoilt(&three("", "dependencies: a", &reader));
    spoilt(&three("", "dependsOn: [a]", &reader));
}
