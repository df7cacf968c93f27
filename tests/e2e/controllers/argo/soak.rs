//! What people do to workflows, with the `argo` command of the controller's own release.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::workload::{self, container};
use super::{Argo, dag, with};
use crate::controllers::soak::{Clocks, RESTART, Scene, soak};
use crate::controllers::{kubelet, name};
use crate::support::Cluster;

const WORKFLOW_LABEL: &str = "workflows.argoproj.io/workflow";

struct Workflows {
    argo: Argo,
}

prove!(no_write_hits_a_workflow_that_ends_by_itself on v3_5, v3_7, v4_1);
fn no_write_hits_a_workflow_that_ends_by_itself(mut argo: Argo) {
    // So that a new or retried workflow sometimes has to queue.
    argo.configure(json!({"parallelism": 6}));
    argo.controller.start();
    soak(&mut Workflows { argo });
}

/// The label says whether the pod runs until it is told to stop, may fail, or succeeds.
fn work(name: &str, does: &str) -> Value {
    json!({"name": name, "metadata": {"labels": {"does": does}}, "container": container("main")})
}

fn spec(shape: u8, version: &str) -> Value {
    let task = |name: &str, template: &str| json!({"name": name, "template": template});
    let after = |name, template, depends: &str| with(task(name, template), json!({"depends": depends}));
    let fan = with(task("fan", "flaky"), json!({"withItems": ["a", "b", "c"]}));
    let mutex = if version == "v3_5" { json!({"mutex": {"name": "db"}}) } else { json!({"mutexes": [{"name": "db"}]}) };
    let (main, more) = match shape {
        0 => {
            let skipped = with(after("alert", "plain", "fan.Failed || fan.Succeeded"), json!({"when": "1 == 2"}));
            (dag(json!([fan, skipped, after("merge", "plain", "fan")])), json!({}))
        }
        1 => (dag(json!([task("a", "retried"), task("b", "retried"), after("c", "flaky", "a && b")])), json!({})),
        2 => (dag(json!([task("test", "with-db"), after("publish", "flaky", "test")])), json!({})),
        3 => (json!({"name": "main", "steps": [[fan], [task("b", "retried")]]}), json!({"onExit": "plain"})),
        4 => (dag(json!([fan, task("b", "locked")])), json!({"parallelism": 2})),
        5 => (
            dag(json!([task("a", "set"), after("b", "script", "a")])),
            json!({"podGC": {"strategy": "OnPodCompletion"}}),
        ),
        6 => (dag(json!([task("a", "flaky")])), json!({"retryStrategy": {"limit": 1, "retryPolicy": "Always"}})),
        _ => (work("main", "flaky"), json!({})),
    };
    let containers = json!([container("first"), with(container("main"), json!({"dependencies": ["first"]}))]);
    let script = with(container("main"), json!({"source": "work"}));
    let templates = json!([
        main,
        work("plain", "succeed"),
        work("flaky", "flaky"),
        with(work("retried", "flaky"), json!({"retryStrategy": {"limit": 1, "retryPolicy": "Always"}})),
        with(work("locked", "succeed"), json!({"synchronization": mutex})),
        with(work("db", "serve"), json!({"daemon": true})),
        with(work("set", "succeed"), json!({"container": null, "containerSet": {"containers": containers}})),
        with(work("script", "flaky"), json!({"container": null, "script": script})),
        {"name": "with-db", "dag": {"tasks": [task("db", "db"), after("use", "plain", "db")]}},
    ]);
    with(json!({"templates": templates}), more)
}

impl Workflows {
    fn drain(&self, workflow: &str, rng: &mut Rng) -> bool {
        let cluster = &self.argo.cluster;
        let mut pods = cluster.list("Pod");
        pods.retain(|pod| pod["metadata"]["labels"][WORKFLOW_LABEL] == workflow && kubelet::phase(pod) == "Running");
        rng.choice(&pods).is_some_and(|pod| kubelet::drain(cluster, pod))
    }
}

impl Scene for Workflows {
    const KIND: &str = "Workflow";

    fn cluster(&self) -> &Cluster {
        &self.argo.cluster
    }

    fn submit(&mut self, job: &str, rng: &mut Rng) {
        self.argo.submit_spec(job, spec(rng.u8(..8), self.argo.version));
    }

    fn meddle(&mut self, job: &Value, rng: &mut Rng) -> Option<&'static str> {
        let (workflow, phase) = (name(job), job["status"]["phase"].as_str().unwrap_or_default());
        let is_suspended = job["spec"]["suspend"] == true;
        let (deed, done) = match (phase, rng.u8(..16)) {
            ("Failed" | "Error", 0..6) => ("retry", self.argo.run_cli(&["retry", workflow])),
            ("Failed" | "Error", 6..9) => ("resubmit", self.argo.run_cli(&["resubmit", "--memoized", workflow])),
            (_, 0..6) if is_suspended => ("resume", self.argo.run_cli(&["resume", workflow])),
            ("Running", 0) => ("suspend", self.argo.run_cli(&["suspend", workflow])),
            ("Running", 1..9) => ("drain", self.drain(workflow, rng)),
            ("Running", 9) => ("stop", self.argo.run_cli(&["stop", workflow])),
            _ => return None,
        };
        done.then_some(deed)
    }

    fn restart_controller(&mut self) {
        self.argo.controller.stop();
        std::thread::sleep(RESTART);
        self.argo.controller.start();
    }

    fn resume(&mut self, job: &Value) {
        if job["spec"]["suspend"] == true {
            self.argo.cluster.patch("Workflow", name(job), json!({"spec": {"suspend": null}}));
        }
    }

    fn run_pods(&mut self, clocks: &mut Clocks) {
        let cluster = &self.argo.cluster;
        let pods = cluster.list("Pod");
        let workflows = cluster.list("Workflow");
        let workflows: HashMap<&str, &Value> = workflows.iter().map(|workflow| (name(workflow), workflow)).collect();
        for pod in &pods {
            let labels = &pod["metadata"]["labels"];
            let workflow = workflows[labels[WORKFLOW_LABEL].as_str().unwrap()];
            let id = pod["metadata"]["annotations"]["workflows.argoproj.io/node-id"].as_str().unwrap();
            // The controller signals a pod as it ends the pod's node. With no kubelet, only the second shows.
            let node_phase = workflow["status"]["nodes"][id]["phase"].as_str().unwrap_or_default();
            let is_signalled = Self::has_ended(workflow) || matches!(node_phase, "Succeeded" | "Failed");
            let is_stopping = is_signalled || kubelet::is_terminating(pod);
            match kubelet::phase(pod) {
                "Running" if is_stopping && !clocks.is_over(pod, "shutdown") => {}
                "Running" if is_stopping => {
                    workload::finish(cluster, pod, if labels["does"] == "serve" { 0 } else { 143 })
                }
                _ if kubelet::is_terminating(pod) => kubelet::remove(cluster, pod),
                "Pending" if clocks.has_pulled(cluster, pod) => workload::start(cluster, pod),
                "Running" if labels["does"] != "serve" && clocks.is_over(pod, "work") => {
                    workload::finish(cluster, pod, i32::from(labels["does"] == "flaky" && clocks.one_in(3)));
                }
                _ => {}
            }
        }
    }

    fn has_ended(job: &Value) -> bool {
        matches!(job["status"]["phase"].as_str(), Some("Succeeded" | "Failed" | "Error"))
    }
}
