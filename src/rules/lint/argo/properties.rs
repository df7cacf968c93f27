//! Seeded properties of the rules together, on generated pipelines.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::testing::ours;
use crate::testing::seeded;

/// A valid workflow: tasks in any order, each of which reads one that it waits for, however indirectly.
fn pipeline(random: &mut fastrand::Rng) -> Value {
    let mut ancestors: Vec<Vec<usize>> = Vec::new();
    let mut tasks = Vec::new();
    for number in 0..random.usize(2..30) {
        let parents: Vec<_> = (0..number.min(random.usize(1..4))).map(|_| random.usize(..number)).collect();
        let mut all: Vec<_> =
            parents.iter().flat_map(|&parent| ancestors[parent].iter().copied().chain([parent])).collect();
        all.sort_unstable();
        all.dedup();
        let value = match random.choice(&all) {
            Some(other) => format!("{{{{tasks.t{other}.outputs.parameters.out}}}}"),
            None => "{{workflow.parameters.seed}}".to_owned(),
        };
        let depends = parents.iter().map(|parent| format!("t{parent}")).collect::<Vec<_>>().join(" && ");
        let arguments = json!({"parameters": [{"name": "in", "value": value}]});
        tasks.push(
            json!({"name": format!("t{number}"), "template": "work", "depends": depends, "arguments": arguments}),
        );
        ancestors.push(all);
    }
    random.shuffle(&mut tasks);
    let work = json!({
        "name": "work",
        "inputs": {"parameters": [{"name": "in"}]},
        "outputs": {"parameters": [{"name": "out", "valueFrom": {"path": "/out"}}]},
        "container": {"image": "a", "args": ["{{inputs.parameters.in}}"]},
    });
    let templates = json!([{"name": "main", "dag": {"tasks": tasks}}, work]);
    let spec = json!({"entrypoint": "main", "arguments": {"parameters": [{"name": "seed", "value": 1}]}, "templates": templates});
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "metadata": {"name": "w"}, "spec": spec})
}

fn tasks(workflow: &mut Value) -> &mut Vec<Value> {
    workflow["spec"]["templates"][0]["dag"]["tasks"].as_array_mut().unwrap()
}

/// Every value below the spec, as a JSON pointer.
fn pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    let keyed = value.as_object().into_iter().flatten().map(|(key, child)| (key.clone(), child));
    let numbered = value.as_array().into_iter().flatten().enumerate().map(|(index, child)| (index.to_string(), child));
    keyed.chain(numbered).for_each(|(step, child)| pointers(child, format!("{pointer}/{step}"), all));
    all.push(pointer);
}

fn spoil(seed: u64, with: impl Fn(&Value) -> Option<Value>) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut workflow, mut all) = (pipeline(&mut random), Vec::new());
    pointers(&workflow["spec"], "/spec".to_owned(), &mut all);
    random.shuffle(&mut all);
    let (pointer, spoilt) = all.iter().find_map(|at| Some((at, with(workflow.pointer(at)?)?))).unwrap();
    *workflow.pointer_mut(pointer).unwrap() = spoilt;
    ours(&[&format!("{workflow:#}")])
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn each_planted_fault_is_exactly_one_finding(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut workflow = pipeline(&mut random);
        let mut expected = Vec::new();
        for task in tasks(&mut workflow) {
            let (key, value, finding) = match random.u8(..12) {
                0 => ("template", json!("nowhere"), r#"argo-template-ref error "nowhere""#),
                1 => ("depends", json!("nobody"), "argo-dag error nobody"),
                2 => ("arguments", json!({}), r#"argo-missing-input error "work""#),
                3 => ("when", json!("{{inputs.parameters.x}}"), "argo-variable error {{inputs.parameters.x}}"),
                _ => continue,
            };
            task[key] = value;
            expected.push(finding);
        }
        prop_assert_eq!(ours(&[&format!("{workflow:#}")]), expected);
    }

    #[test]
    fn a_placeholder_for_any_string_raises_nothing(seed: u64) {
        prop_assert_eq!(spoil(seed, |value| value.is_string().then(|| json!("${VAR}"))), [""; 0]);
    }

    #[test]
    fn nothing_follows_from_a_value_of_the_wrong_type(seed: u64) {
        let wrong = |value: &Value| Some(if value.is_object() { json!([1]) } else { json!({"a": 1}) });
        prop_assert_eq!(spoil(seed, wrong), [""; 0]);
    }

    #[test]
    fn nothing_follows_from_a_misspelt_key(seed: u64) {
        let misspell = |value: &Value| {
            let mut map = value.as_object()?.clone();
            let key = map.keys().nth(seed as usize % map.len())?.clone();
            let value = map.remove(&key)?;
            map.insert(format!("{key}x"), value);
            Some(map.into())
        };
        prop_assert_eq!(spoil(seed, misspell), [""; 0]);
    }
}
