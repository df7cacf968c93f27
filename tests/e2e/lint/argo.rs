//! The Argo rules through the real binary: positions, several files, and inputs of extreme shape.

use serde_json::{Value, json};

use crate::support::{Run, run, run_with_stdin, scratch_dir};

/// Each finding as its rule, line and column.
fn places(run: &Run) -> Vec<String> {
    let place = |it: &Value| {
        format!("{} {}:{}", it["rule"].as_str().unwrap(), it["location"]["line"], it["location"]["column"])
    };
    run.json()["findings"].as_array().unwrap().iter().map(place).collect()
}

fn lint(input: impl AsRef<[u8]>) -> Run {
    run_with_stdin(&["lint", "-o", "json", "--ignore", "argo-limit", "-"], input)
}

fn workflow(templates: Vec<Value>) -> String {
    let templates = [templates, vec![json!({"name": "work", "container": {"image": "alpine"}})]].concat();
    let spec = json!({"entrypoint": templates[0]["name"], "templates": templates});
    format!(
        "{:#}",
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "metadata": {"name": "w"}, "spec": spec})
    )
}

fn dag(tasks: impl Iterator<Item = Value>) -> String {
    workflow(vec![json!({"name": "main", "dag": {"tasks": tasks.collect::<Vec<_>>()}})])
}

fn task(number: usize, depends: String, reads: Option<usize>) -> Value {
    let when = reads.map_or(String::new(), |other| format!("{{{{tasks.t{other}.status}}}} == Succeeded"));
    json!({"name": format!("t{number}"), "template": "work", "depends": depends, "when": when})
}

#[test]
fn all_faults_are_found_in_one_pass_each_where_it_stands() {
    let yaml = r#"apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {generateName: nightly-}
spec:
  entrypoint: main
  templates:
    - name: main
      dag:
        tasks:
          - {name: fetch, template: reprot}
          - name: publish
            template: report
            depends: >-
              fetch.Succeeded ||
              ftech.Skipped
    - name: report
      script:
        image: python
        source: |
          print("größe")
          print("ü {{inputs.parameters.day}}")
      resource: null
    - name: apply
      resource:
        action: apply
        manifest: |
          kind: ConfigMap
          data: a: b
"#;
    let expected = ["argo-template-ref 10:37", "argo-dag 15:15", "argo-variable 21:20", "argo-resource 28:18"];
    assert_eq!(places(&lint(yaml).exits(1)), expected);
    assert_eq!(places(&lint(yaml.replace('\n', "\r\n"))), expected);
}

#[test]
fn a_template_renamed_in_one_file_is_reported_in_its_caller() {
    let folder = scratch_dir();
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    let library = |template: &str| {
        let spec = json!({"templates": [{"name": template, "suspend": {}}]});
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "WorkflowTemplate", "metadata": {"name": "lib"}, "spec": spec}).to_string()
    };
    let lint_folder = || run(&["lint", "-o", "json", folder.path().to_str().unwrap()]);
    write("caller.yaml", dag([json!({"name": "a", "templateRef": {"name": "lib", "template": "old"}})].into_iter()));
    assert_eq!(lint_folder().exits(0).rules(), [""; 0]);

    write("lib.yaml", library("new"));
    let renamed = lint_folder().exits(1);
    assert_eq!(renamed.rules(), ["argo-template-ref"]);
    assert!(renamed.json()["findings"][0]["location"]["file"].as_str().unwrap().ends_with("caller.yaml"));

    write("lib-staging.yaml", library("old"));
    assert_eq!(lint_folder().exits(0).rules(), [""; 0]);
}

#[test]
fn a_chain_of_fifty_thousand_tasks_is_clean_until_it_is_closed() {
    let chain = |first_depends: &str| {
        let rest = (1..50_000).map(|n| task(n, format!("t{}", n - 1), Some(n / 2)));
        dag(std::iter::once(task(0, first_depends.to_owned(), None)).chain(rest))
    };
    assert_eq!(lint(chain("")).rules(), [""; 0]);
    assert_eq!(lint(chain("t49999")).rules(), ["argo-dag"]);
}

#[test]
fn thousands_of_unknown_names_are_all_reported() {
    let findings = lint(dag((0..5_000).map(|n| task(n, format!("u{n}"), None)))).rules();
    assert_eq!(findings, vec!["argo-dag"; 5_000]);
}

#[test]
fn templates_may_call_each_other_in_a_long_ring() {
    let template = |n: usize| json!({"name": format!("t{n}"), "steps": [[{"name": "next", "template": format!("t{}", (n + 1) % 20_000)}]]});
    assert_eq!(lint(workflow((0..20_000).map(template).collect())).rules(), [""; 0]);
}

#[test]
fn a_task_with_thousands_of_keys_is_left_to_the_field_check() {
    let mut task = task(0, "nobody".to_owned(), None);
    (0..1_000).for_each(|n| task[format!("key{n}")] = n.into());
    let mut rules = lint(dag([task].into_iter())).exits(1).rules();
    rules.dedup();
    assert_eq!(rules, ["argo-unknown-field"]);
}

#[test]
fn depends_is_refused_past_its_depth() {
    let nested = format!("{}t0{}", "(".repeat(500_000), ")".repeat(500_000));
    let run = lint(dag([task(0, String::new(), None), task(1, nested, None)].into_iter())).exits(1);
    assert_eq!(run.rules(), ["argo-dag"]);
    assert!(run.stdout.contains("more than 1000 deep"), "{run}");
}
