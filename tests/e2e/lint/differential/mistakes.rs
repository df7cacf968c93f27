//! The kinds of mistake that are planted: a name, where, and the edit.

use serde_json::{Value, json};

use super::seed::Edit::{self, *};

pub type Mistake = (&'static str, &'static str, Edit);

/// Mistakes that `argo lint` is meant to reject.
#[rustfmt::skip]
pub const CHECKED_BY_ARGO: &[Mistake] = &[
    ("misspelt entrypoint key", "", Rename("entrypoint", "entryPoint")),
    ("misspelt templates key", "", Rename("templates", "template")),
    ("misspelt inputs key", "templates/*", Rename("inputs", "input")),
    ("misspelt outputs key", "templates/*", Rename("outputs", "output")),
    ("misspelt container key", "templates/*", Rename("container", "containers")),
    ("misspelt image key", "templates/*/container|script", Rename("image", "imgae")),
    ("misspelt name key", "templates/*", Rename("name", "nmae")),
    ("misspelt arguments key", "CALL", Rename("arguments", "args")),
    ("misspelt parameters key", "**/arguments|inputs", Rename("parameters", "params")),
    ("misspelt value key", "CALL/arguments/parameters/*", Rename("value", "vaule")),
    ("misspelt key in a templateRef", "CALL/templateRef", Rename("template", "tempalte")),
    ("misspelt dependencies key", "CALL", Rename("dependencies", "dependsOn")),
    ("misspelt loop key", "CALL", Rename("withItems", "withitems")),
    ("unknown metadata field", "/metadata", Merge("lables: {a: b}")),
    ("retryStrategy in a container", "templates/*/container", Merge("retryStrategy: {limit: 2}")),
    ("resources on a template", "templates/*", Merge("resources: {limits: {cpu: 1}}")),
    ("unknown field deep in a pod spec", "templates/*/container", Merge("securityContext: {capabilities: {dorp: [ALL]}}")),
    ("command as a string", "templates/*/container|script", Merge("command: echo hello")),
    ("number as an env value", "templates/*/container|script", Merge("env: [{name: COUNT, value: 8}]")),
    ("env as a mapping", "templates/*/container|script", Merge("env: {COUNT: x}")),
    ("bad quantity", "templates/*/container|script", Merge("resources: {limits: {memory: 2GB}}")),
    ("string for a number", "", Merge("parallelism: two")),
    ("string for a boolean", "templates/*", Merge("daemon: 'true'")),
    ("dependencies as a string", "templates/*/dag/tasks/*/dependencies", With(first_item)),
    ("steps without groups", "templates/*/steps", With(first_item)),
    ("parameters as a mapping", "**/arguments|inputs/parameters", With(first_item)),
    ("object name too long", "/metadata", Merge("name: a123456789b123456789c123456789d123456789e123456789f123456789g123")),
    ("underscore in a template name", "templates/*/name", Append("_x")),
    ("underscore in a step or task name", "CALL/name", Append("_x")),
    ("step or task without a name", "CALL", Remove("name")),
    ("dot in a parameter name", "templates/*/inputs|outputs/parameters/*/name", Append(".x")),
    ("space in an argument name", "**/arguments/parameters|artifacts/*/name", Append(" x")),
    ("bad globalName", "templates/*/outputs/*/*", Merge("globalName: a.b")),
    ("init container without a name", "templates/*", Merge("initContainers: [{image: alpine}]")),
    ("duplicate template", "templates", Repeat),
    ("duplicate task", "templates/*/dag/tasks", Repeat),
    ("duplicate step", "templates/*/steps", Repeat),
    ("duplicate input or output", "templates/*/inputs|outputs/*", Repeat),
    ("duplicate argument", "**/arguments/*", Repeat),
    ("duplicate container", "templates/*/containerSet/containers", Repeat),
    ("no entrypoint", "", Remove("entrypoint")),
    ("unknown entrypoint", "entrypoint", Append("x")),
    ("unknown exit handler", "", Merge("onExit: nowhere")),
    ("renamed template", "templates/*/name", Append("x")),
    ("unknown template", "CALL/template", Append("x")),
    ("no template", "CALL", Remove("template")),
    ("unknown template in a templateRef", "CALL/templateRef/template", Append("x")),
    ("templateRef without a template", "CALL/templateRef", Remove("template")),
    ("template beside templateRef", "CALL", Merge("{template: a, templateRef: {name: b, template: c}}")),
    ("templates beside workflowTemplateRef", "", With(|spec| {
        spec.get("workflowTemplateRef")?;
        set(spec, "templates", json!([{"name": "a", "suspend": {}}]))
    })),
    ("template of no type", "templates/*", Remove("container")),
    ("template of two types", "templates/*", Merge("suspend: {}")),
    ("timeout anywhere", "templates/*", Merge("timeout: '30'")),
    ("deadline anywhere", "templates/*", Merge("activeDeadlineSeconds: 30")),
    ("negative deadline", "templates/*", Merge("activeDeadlineSeconds: -1")),
    ("deadline with a unit", "templates/*", Merge("activeDeadlineSeconds: 30s")),
    ("parallelism anywhere", "templates/*", Merge("parallelism: 2")),
    ("arguments left out", "CALL", Remove("arguments")),
    ("workflow arguments left out", "", Remove("arguments")),
    ("misspelt argument", "CALL/arguments/*/*/name", Append("x")),
    ("new required input", "templates/*/inputs/parameters", With(|list| push(list, json!({"name": "extra"})))),
    ("argument without a value", "**/arguments/parameters/*", Remove("value")),
    ("argument from a path", "**/arguments/parameters/*", Merge("{value: null, valueFrom: {path: /tmp/x}}")),
    ("value outside its enum", "**/arguments/parameters/*", Merge("enum: [neither, nor]")),
    ("empty enum", "**/arguments/parameters/*", Merge("enum: []")),
    ("artifact argument without a source", "CALL/arguments/artifacts/*", Remove("from")),
    ("from beside fromExpression", "CALL/arguments/artifacts/*", Merge("fromExpression: x")),
    ("unknown input", "templates/**", Replace("{{inputs.parameters.", "{{inputs.parameters.x")),
    ("renamed input", "templates/*/inputs/*/*/name", Append("x")),
    ("unknown workflow parameter", "templates/**", Replace("{{workflow.parameters.", "{{workflow.parameters.x")),
    ("renamed workflow parameter", "arguments/parameters/*/name", Append("x")),
    ("unknown workflow variable", "templates/**", Replace("{{workflow.", "{{workflow.x")),
    ("singular in a variable", "templates/**", Replace(".parameters.", ".parameter.")),
    ("unknown step in a variable", "templates/**", Replace("{{steps.", "{{steps.x")),
    ("unknown task in a variable", "templates/**", Replace("{{tasks.", "{{tasks.x")),
    ("tasks for steps", "templates/**", Replace("{{steps.", "{{tasks.")),
    ("renamed output", "templates/*/outputs/*/*/name", Append("x")),
    ("renamed globalName", "templates/*/outputs/*/*/globalName", Append("x")),
    ("renamed step or task", "CALL/name", Append("x")),
    ("unknown item key", "templates/**", Replace("{{item.", "{{item.x")),
    ("loop left out", "CALL", Remove("withItems")),
    ("daemon left out", "templates/*", Remove("daemon")),
    ("exit handler left out", "", Remove("onExit")),
    ("one closing brace", "templates/**", Replace("}}", "}")),
    ("steps in reverse", "templates/*/steps", With(|groups| groups.as_array_mut().map(|groups| groups.reverse()))),
    ("empty DAG", "templates/*/dag", Merge("tasks: []")),
    ("unknown dependency", "templates/*/dag/tasks/*/dependencies/*", Append("x")),
    ("unknown task in depends", "templates/*/dag/tasks/*/depends", Append(" && nobody")),
    ("unknown result in depends", "templates/*/dag/tasks/*/depends", Append(".Done")),
    ("loop result of a plain task", "templates/*/dag/tasks/*/depends", Append(".AnySucceeded")),
    ("operator in words", "templates/*/dag/tasks/*/depends", Replace("&&", "and")),
    ("depends left out", "templates/*/dag/tasks/*", Remove("depends")),
    ("dependencies left out", "templates/*/dag/tasks/*", Remove("dependencies")),
    ("dependency cycle", "templates/*/dag/tasks", With(close_cycle)),
    ("depends beside dependencies", "templates/*/dag/tasks/*", With(|task| {
        let first = task.as_object_mut()?.get("dependencies")?.get(0)?.clone();
        set(task, "depends", first)
    })),
    ("continueOn on a task", "templates/*/dag/tasks/*", Merge("continueOn: {failed: true}")),
    ("task name starts with a digit", "templates/*/dag/tasks/*/name", Replace("", "1")),
    ("unknown target", "templates/*/dag", Merge("target: nobody")),
    ("two loops", "CALL", Merge("{withParam: '[1]', withSequence: {count: '2'}}")),
    ("count beside end", "CALL", Merge("withSequence: {count: '2', end: '3'}")),
    ("output without a source", "templates/*/outputs/parameters/*", Remove("valueFrom")),
    ("output with value and valueFrom", "templates/*/outputs/parameters/*", Merge("value: x")),
    ("output with two sources", "templates/*/outputs/parameters/*/valueFrom", Merge("jqFilter: .x")),
    ("output with the wrong source", "templates/*/outputs/parameters/*/valueFrom", Rename("path", "jsonPath")),
    ("artifact without a path", "templates/*/inputs|outputs/artifacts/*", Remove("path")),
    ("artifact path anywhere", "templates/*/inputs|outputs/artifacts/*", Merge("path: /tmp/x")),
    ("artifact path climbs", "templates/*/inputs|outputs/artifacts/*/path", Append("/../../etc")),
    ("from on an input", "templates/*/inputs/artifacts/*", Merge("from: x")),
    ("git without a repo", "**/git", Remove("repo")),
    ("hdfs with a relative path", "**/hdfs", Merge("path: tmp/x")),
    ("no image", "templates/*/container|script", Remove("image")),
    ("mount path used twice", "templates/*/container|containerSet/volumeMounts", Repeat),
    ("unknown container dependency", "templates/*/containerSet/containers/*", Merge("dependencies: [nobody]")),
    ("container cycle", "templates/*/containerSet/containers", With(close_cycle)),
    ("renamed container", "templates/*/containerSet/containers/*/name", Append("x")),
    ("unknown resource action", "templates/*/resource/action", Append("x")),
    ("resource without a manifest", "templates/*/resource", Remove("manifest")),
    ("manifest beside manifestFrom", "templates/*/resource", Merge("manifestFrom: {artifact: {name: x}}")),
    ("manifest is not YAML", "templates/*/resource/manifest", Append("\n: - [")),
    ("unknown retryPolicy", "templates/*", Merge("retryStrategy: {retryPolicy: OnFail}")),
    ("unknown podGC strategy", "", Merge("podGC: {strategy: OnSuccess}")),
    ("bad podGC selector", "", Merge("podGC: {labelSelector: {matchExpressions: [{key: a, operator: In}]}}")),
    ("hook without an expression", "**/hooks/*", Remove("expression")),
    ("bad metric name", "templates/*/metrics/prometheus/*/name", Append("-x")),
    ("metric without help", "templates/*/metrics/prometheus/*", Remove("help")),
    ("metric without a value", "templates/*/metrics/prometheus/*/gauge|counter|histogram", Remove("value")),
    ("bad metric label", "templates/*/metrics/prometheus/*/labels/*/key", Append(".x")),
    ("no schedule", "/spec", Remove("schedules")),
    ("schedule with six fields", "/spec/schedules/*", Append(" *")),
    ("schedule out of range", "/spec/schedules/*", Replace("*", "61")),
    ("unknown time zone", "/spec", With(|spec| cron(spec, "timezone", json!("Europe/Berlim")))),
    ("unknown concurrencyPolicy", "/spec", With(|spec| cron(spec, "concurrencyPolicy", json!("forbid")))),
    ("negative starting deadline", "/spec", With(|spec| cron(spec, "startingDeadlineSeconds", json!(-1)))),
];

/// Mistakes that `argo lint` lets through, always or in some places, and that fail later.
#[rustfmt::skip]
pub const FAILING_LATER: &[Mistake] = &[
    ("unknown hook template", "**/hooks/*/template", Append("x")),
    ("unknown onExit of a step or task", "CALL", Merge("onExit: nowhere")),
    ("depends ends in an operator", "templates/*/dag/tasks/*/depends", Append(" &&")),
    ("depends has an open bracket", "templates/*/dag/tasks/*/depends", Replace("", "(")),
    ("duration in days", "templates/*/suspend", Merge("duration: 1d")),
];

fn first_item(list: &mut Value) -> Option<()> {
    *list = list.get(0)?.clone();
    Some(())
}

fn set(mapping: &mut Value, key: &str, value: Value) -> Option<()> {
    mapping.as_object_mut()?.insert(key.to_owned(), value);
    Some(())
}

fn push(list: &mut Value, item: Value) -> Option<()> {
    list.as_array_mut().map(|list| list.push(item))
}

fn cron(spec: &mut Value, key: &str, value: Value) -> Option<()> {
    spec.get("workflowSpec")?;
    set(spec, key, value)
}

/// Makes the first member wait for the last one that waits for anything.
fn close_cycle(members: &mut Value) -> Option<()> {
    let last = members.as_array()?.iter().rfind(|it| it.get("depends").or(it.get("dependencies")).is_some())?.clone();
    match last.get("depends") {
        Some(_) => set(&mut members[0], "depends", last["name"].clone()),
        None => set(&mut members[0], "dependencies", json!([last["name"]])),
    }
}
