//! Workflows that wait, retry and clean up for good reasons, each for longer than the grace.

use serde_json::{Value, json};

use super::workload::container;
use super::{Argo, Work, dag, with};
use crate::controllers::healthy::{LONGER_THAN_GRACE, assert_left_alone};

prove!(healthy_workflows_are_left_alone on v2_8, v3_5, v3_7, v4_1);
fn healthy_workflows_are_left_alone(mut argo: Argo) {
    argo.controller.start();
    argo.settle();
    let workflows: Vec<_> = on_every_version().into_iter().chain(since_v3(&argo)).collect();
    assert_left_alone(&argo.cluster, || {
        for (workflow, spec) in &workflows {
            argo.submit_spec(workflow, spec.clone());
            // All at once, they could keep the controller busy for longer than the grace.
            argo.run_until("the workflow is picked up", || !argo.phase(workflow).is_empty());
        }
        argo.submit_cron(Work::Held, json!({}));
        argo.run_for(LONGER_THAN_GRACE);
        argo.cluster.patch("Workflow", "suspended", json!({"spec": {"suspend": null}}));
        let ended = |workflow| matches!(&*argo.phase(workflow), "Succeeded" | "Failed" | "Error");
        while !workflows.iter().all(|(workflow, _)| ended(workflow)) {
            let held = argo.cluster.list("Pod").into_iter().filter(|pod| {
                pod["metadata"]["labels"]["work"] == json!(Work::Held) && pod["status"]["phase"] == "Running"
            });
            argo.run_for(LONGER_THAN_GRACE);
            held.for_each(|pod| super::workload::finish(&argo.cluster, &pod, 0));
            assert!(argo.cluster.list("Workflow").len() < workflows.len() + 12, "the workflows do not end");
        }
        argo.run_for(LONGER_THAN_GRACE);
    });
    for (workflow, _) in &workflows {
        assert_eq!(argo.phase(workflow), "Succeeded", "{workflow}");
    }
}

/// A spec that starts with `templates` and may use the templates `held` and `quick`.
fn spec(templates: Value, more: Value) -> Value {
    let mut templates = templates.as_array().unwrap().clone();
    templates.extend([Work::Held.template("held"), Work::Succeeds.template("quick")]);
    with(json!({"templates": templates}), more)
}

fn steps(groups: Value) -> Value {
    json!({"name": "main", "steps": groups})
}

fn on_every_version() -> Vec<(&'static str, Value)> {
    let backoff = json!({"duration": format!("{}s", LONGER_THAN_GRACE.as_secs()), "factor": 1});
    let flaky = with(Work::FailsAtFirst.template("flaky"), json!({"retryStrategy": {"limit": 3, "backoff": backoff}}));
    let retries = dag(json!([{"name": "a", "template": "flaky", "withItems": [1, 2, 3]}]));
    let fan_out = dag(json!([
        {"name": "fan", "template": "quick", "withSequence": {"count": "8"}},
        {"name": "join", "template": "held", "dependencies": ["fan"]},
        {"name": "never", "template": "quick", "when": "1 == 2"},
    ]));
    let throttled = dag(json!([{"name": "fan", "template": "held", "withItems": [1, 2]}]));
    let daemon = with(Work::Serves.template("db"), json!({"daemon": true}));
    let with_daemon = steps(json!([[{"name": "db", "template": "db"}], [{"name": "use", "template": "held"}]]));
    let with_handlers = dag(json!([{"name": "a", "template": "quick", "onExit": "held"}]));
    let pause = json!({"name": "pause", "suspend": {"duration": LONGER_THAN_GRACE.as_secs().to_string()}});
    let pausing = steps(json!([[{"name": "pause", "template": "pause"}], [{"name": "go", "template": "quick"}]]));
    let chain = steps(json!([[{"name": "a", "template": "quick"}], [{"name": "b", "template": "held"}]]));
    vec![
        ("retries", spec(json!([retries, flaky]), json!({}))),
        ("fan-out", spec(json!([fan_out]), json!({}))),
        ("throttled", spec(json!([throttled]), json!({"parallelism": 1}))),
        ("daemon", spec(json!([with_daemon, daemon]), json!({}))),
        ("exit-handlers", spec(json!([with_handlers]), json!({"onExit": "held"}))),
        ("pausing", spec(json!([pausing, pause]), json!({}))),
        ("suspended", spec(json!([chain]), json!({"suspend": true}))),
        ("pod-gc", spec(json!([chain]), json!({"podGC": {"strategy": "OnPodCompletion"}}))),
    ]
}

fn since_v3(argo: &Argo) -> Vec<(&'static str, Value)> {
    if argo.is_v2() {
        return Vec::new();
    }
    let lock = |one: &str, many: &str, lock: Value| json!({"synchronization": if argo.version == "v3_5" { json!({one: lock}) } else { json!({many: [lock]}) }});
    argo.cluster.create(json!({"kind": "ConfigMap", "metadata": {"name": "limits"}, "data": {"gpus": "1"}}));
    let semaphore = lock("semaphore", "semaphores", json!({"configMapKeyRef": {"name": "limits", "key": "gpus"}}));
    let mutex = lock("mutex", "mutexes", json!({"name": "deploy"}));
    let limited = with(Work::Held.template("limited"), semaphore);
    let queue = dag(json!([{"name": "fan", "template": "limited", "withItems": [1, 2]}]));
    let containers = json!([container("first"), with(container("main"), json!({"dependencies": ["first"]}))]);
    let set = with(Work::Held.template("set"), json!({"container": null, "containerSet": {"containers": containers}}));
    let hooks = json!({"exit": {"template": "held"}, "up": {"template": "held", "expression": "true"}});
    let flaky = with(Work::FailsAtFirst.template("flaky"), json!({"retryStrategy": {"limit": 3}}));
    let hooked = dag(json!([{"name": "a", "template": "flaky", "hooks": hooks}]));
    vec![
        ("mutex-a", spec(json!([]), mutex.clone())),
        ("mutex-b", spec(json!([]), mutex)),
        ("semaphore", spec(json!([queue, limited]), json!({}))),
        ("container-set", spec(json!([set]), json!({}))),
        ("hooks", spec(json!([hooked, flaky]), json!({}))),
    ]
}
