use super::super::testing::*;
use super::RULE;

fn script(fields: &str, source: &str) -> String {
    workflow(&format!("script: {{image: a, source: '{source}'}}, {fields}"))
}

/// Step `a` runs a template, and in the next group `b` reads something.
fn after(a: &str, variable: &str) -> String {
    steps(&format!("[{{name: a, {a}}}], [{{name: b, template: work, when: '{{{{{variable}}}}} != Failed'}}]"))
}

#[track_caller]
fn refused(yaml: &str, variable: &str) {
    fires(&RULE, yaml, &[&format!("error {{{{{variable}}}}}")]);
}

#[test]
fn inputs_are_declared() {
    let inputs = "inputs: {parameters: [{name: message, value: 1}], artifacts: [{name: a, path: /a, optional: true}]}";
    quiet(&script(
        inputs,
        "{{ inputs.parameters.message }} {{inputs.parameters}} {{inputs.artifacts.a.path}} {{pod.name}}",
    ));
    assert_eq!(help(&script(inputs, "{{inputs.parameters.mesage}}")), "did you mean `message`?");
    for variable in ["inputs.parameters.p", "inputs.artifacts.a.path", "steps.a.id", "item.a"] {
        refused(&script("", &format!("{{{{{variable}}}}}")), variable);
    }
    refused(&after("template: work", "pod.name"), "pod.name");
    spoilt(&script("input: {parameters: [{name: p}]}", "{{inputs.parameters.p}}"));
}

#[test]
fn what_argo_does_not_check_is_quiet() {
    let tags = "{{item}} {{retries}} {{ .Values.x }} {{outputs.x}} {{workflow.duration}} \
        {{workflow.parameters.{{item}}}} {{workflow.labels.json}} {{tasks.name}} {{inputs.parameters}} {{ oops";
    quiet(&script("", tags));
    quiet(&spec("volumes: [{name: a, secret: {secretName: '{{steps.a.outputs.result}}'}}]"));
    quiet(&workflow("steps: [[{name: a, template: work}]], volumes: [{name: '{{steps.z.id}}'}]"));
}

#[test]
fn slips_in_argos_own_words_are_corrected() {
    assert_eq!(help(&script("", "{{inputs.parameter.x}}")), "did you mean `inputs.parameters.x`?");
    assert_eq!(help(&after("template: work", "steps.a.output.result")), "did you mean `steps.a.outputs.result`?");
    assert_eq!(help(&after("template: work", "tasks.a.id")), "did you mean `steps.a.id`?");
    fires(&RULE, &script("", "{{input.parameters.x}} {{input.name}}"), &["warning {{input.parameters.x}}"]);
    fires(&RULE, &script("", "{{workflow.name} x {{workflow.uid}}"), &["error {{workflow.name"]);
}

#[test]
fn a_step_offers_what_its_template_has() {
    for variable in ["outputs.parameters.size", "outputs.artifacts.file", "outputs.result", "exitCode", "status", "id"]
    {
        quiet(&after("template: make", &format!("steps.a.{variable}")));
    }
    for variable in ["steps.a.outputs.parameters.file", "steps.a.ip", "steps.a.outputs.parameters", "steps.z.id"] {
        refused(&after("template: make", variable), variable);
    }
    refused(&after("inline: {suspend: {}}", "steps.a.outputs.result"), "steps.a.outputs.result");
    quiet(&after("template: make, withItems: [1]", "steps.a.outputs.parameters"));
    quiet(&after("inline: {daemon: true, container: {image: a}}", "steps.a.ip"));
}

#[test]
fn outputs_of_an_unseen_or_missing_template_are_unknown() {
    let (call, variable) = ("templateRef: {name: lib, template: make}", "steps.a.outputs.parameters.x");
    quiet(&after(call, variable));
    refused(&(after(call, variable) + &library()), variable);
    assert_eq!(ours(&[&after("template: maek", variable)]), ["argo-template-ref error maek"]);
}

#[test]
fn a_step_reads_earlier_groups() {
    let (a, b) = ("{name: a, template: work}", "{name: b, template: work, when: '{{steps.a.id}}'}");
    fires(&RULE, &steps(&format!("[{a}, {b}]")), &["warning {{steps.a.id}}"]);
    refused(&steps(&format!("[{b}, {a}]")), "steps.a.id");
    refused(&steps(&format!("[{b}], [{a}]")), "steps.a.id");
    let hook = |name| {
        let arguments = "arguments: {parameters: [{name: p, value: '{{steps.a.outputs.result}}'}]}";
        steps(&format!(
            "[{{name: a, template: work, hooks: {{{name}: {{template: work, expression: 'true', {arguments}}}}}}}]"
        ))
    };
    quiet(&hook("exit"));
    refused(&hook("running"), "steps.a.outputs.result");
}

#[test]
fn a_dags_outputs_read_any_task_but_not_its_status() {
    let giving = |fact: &str| {
        let outputs =
            format!("outputs: {{parameters: [{{name: p, valueFrom: {{parameter: '{{{{tasks.a.{fact}}}}}'}}}}]}}");
        workflow(&format!("dag: {{tasks: [{{name: a, template: work}}]}}, {outputs}"))
    };
    quiet(&giving("outputs.result"));
    refused(&giving("status"), "tasks.a.status");
}

#[test]
fn items_have_the_keys_of_any_of_them() {
    let looping = |with: &str| dag(&format!("{{name: a, template: work, when: '{{{{item.b}}}}', {with}}}"));
    for with in ["withItems: [{a: 1}, {b: 2}]", "withParam: x"] {
        quiet(&looping(with));
    }
    spoilt(&looping("withitems: [a]"));
    for with in ["withItems: [{a: 1}]", "withItems: [1]", "withSequence: {count: 1}", ""] {
        refused(&looping(with), "item.b");
    }
    fires(&RULE, &after("template: work, withParam: x", "item.b"), &["warning {{item.b}}"]);
    fires(&RULE, &after("template: work", "item"), &["warning {{item}}"]);
}

#[test]
fn an_inline_template_sees_its_own_inputs_and_those_around_it() {
    let inline = |tags: &str| {
        let inline =
            format!("inline: {{inputs: {{parameters: [{{name: own, value: 1}}]}}, container: {{image: '{tags}'}}}}");
        workflow(&format!(
            "inputs: {{parameters: [{{name: outer, value: 1}}]}}, steps: [[{{name: a, withItems: [1], {inline}}}]]"
        ))
    };
    quiet(&inline("{{inputs.parameters.own}} {{inputs.parameters.outer}} {{item}}"));
    refused(&inline("{{inputs.parameters.x}}"), "inputs.parameters.x");
    refused(&inline("{{pod.name}}"), "pod.name");
    fires(&RULE, &inline("{{item.k}}").replace("[1]", "[{k: 1}]"), &["warning {{item.k}}"]);
}

#[test]
fn only_a_workflow_has_to_declare_its_parameters() {
    let yaml = script("", "{{workflow.parameters.p}}");
    refused(&yaml, "workflow.parameters.p");
    quiet(&yaml.replace("kind: Workflow", "kind: ClusterWorkflowTemplate"));
    quiet(&yaml.replace("spec: {", "spec: {arguments: {parameters: [{name: p}]}, "));
}

#[test]
fn a_workflow_gives_the_parameters_that_called_objects_read() {
    let templates = "{name: outer, steps: [[{name: a, template: inner}]]}, {name: inner, container: {image: '{{workflow.parameters.p}}'}}";
    let lib = |fields: &str| {
        object("WorkflowTemplate", "lib", &format!("entrypoint: outer, templates: [{templates}], {fields}"))
    };
    let arguments = "arguments: {parameters: [{name: p, value: 1}]}";
    let caller = "dag: {tasks: [{name: a, templateRef: {name: lib, template: outer}}]}";
    fires(&RULE, &(workflow(caller) + &lib(arguments)), &["error outer"]);
    quiet(&(workflow_with(arguments, caller) + &lib("")));
    let user = object("Workflow", "w", "workflowTemplateRef: {name: lib}");
    fires(&RULE, &(user.clone() + &lib("")), &["error lib"]);
    quiet(&(user + &lib(arguments)));
}

#[test]
fn global_outputs_come_from_any_global_name() {
    let giving = |name: &str| {
        script(
            &format!("outputs: {{parameters: [{{name: p, value: 1, globalName: '{name}'}}]}}"),
            "{{workflow.outputs.parameters.total}}",
        )
    };
    quiet(&giving("total"));
    quiet(&giving("{{workflow.name}}"));
    refused(&giving("other"), "workflow.outputs.parameters.total");
    quiet(&after("templateRef: {name: unseen, template: t}", "workflow.outputs.parameters.total"));
}

#[test]
fn some_variables_need_a_setting() {
    let yaml = script("", "{{workflow.failures}} {{workflow.priority}} {{workflow.labels.team}}");
    fires(
        &RULE,
        &yaml,
        &["error {{workflow.failures}}", "error {{workflow.priority}}", "warning {{workflow.labels.team}}"],
    );
    quiet(&yaml.replace(
        "spec: {",
        "spec: {onExit: work, priority: 0, workflowMetadata: {labelsFrom: {team: {expression: workflow.name}}}, ",
    ));
}

#[test]
fn a_miss_where_argo_does_not_look_is_a_warning() {
    let memoize = "steps: [[{name: a, template: work}]], memoize: {key: '{{inputs.parameters.x}}'}";
    fires(&RULE, &workflow(memoize), &["warning {{inputs.parameters.x}}"]);
    let fallback = "inputs: {parameters: [{name: p, value: '{{workflow.parameters.x}}'}]}, suspend: {}";
    refused(&workflow(fallback), "workflow.parameters.x");
    fires(
        &RULE,
        &workflow(&format!("suspend: {{}}}}, {{name: other, {fallback}")),
        &["warning {{workflow.parameters.x}}"],
    );
}
