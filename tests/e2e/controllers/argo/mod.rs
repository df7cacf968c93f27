//! Argo's workflow-controller. The test plays the kubelet and Argo's executor.

/// Makes a test of the function `$scenario` for each version named.
macro_rules! prove {
    ($scenario:ident on $($version:ident),+) => {
        mod $scenario {
            $(#[test]
            #[ignore = "needs the real controller; see docs/proof.md"]
            fn $version() {
                super::$scenario(super::Argo::new(stringify!($version)));
            })+
        }
    };
}

mod cron;
mod explained;
mod healthy;
mod lost_pod;
mod offloaded;
mod pods;
mod soak;
mod superseded;
mod unfinished_nodes;
mod workload;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Controller, name};
use crate::support::{Cluster, Run, eventually};
use workload::Work;

const CONFIG_MAP: &str = "workflow-controller-configmap";

struct Argo {
    controller: Controller,
    cluster: Cluster,
    version: &'static str,
}

impl Argo {
    /// A controller for a fresh namespace. It is not running yet, so that a test can add to its environment.
    fn new(version: &'static str) -> Self {
        let program = Controller::program(&format!("JOBDOCTOR_ARGO_{}", version.to_uppercase()));
        let cluster = Cluster::shared();
        cluster.create(json!({"kind": "ConfigMap", "metadata": {"name": CONFIG_MAP}}));

        let mut controller = Controller::new(&program, &cluster);
        controller.command.args(["--namespaced", "--executor-image=executor"]);
        controller.command.env("LEADER_ELECTION_DISABLE", "true").env("DEFAULT_REQUEUE_TIME", "1s");
        let argo = Self { controller, cluster, version };
        argo.configure(json!({}));
        argo
    }

    fn configure(&self, more: Value) {
        let config = with(json!({"metricsConfig": {"enabled": false}, "telemetryConfig": {"enabled": false}}), more);
        self.cluster.patch("ConfigMap", CONFIG_MAP, json!({"data": {"config": config.to_string()}}));
    }

    /// Runs the `argo` command of the controller's own release, and says whether it succeeded.
    fn run_cli(&self, words: &[&str]) -> bool {
        let program = Controller::program(&format!("JOBDOCTOR_ARGO_CLI_{}", self.version.to_uppercase()));
        Run::of(Controller::new(&program, &self.cluster).command.args(words)).code == 0
    }

    /// v2 has no task results, container sets, locks or retry expressions.
    fn is_v2(&self) -> bool {
        self.version.starts_with("v2")
    }

    /// The first template is the entrypoint.
    fn submit(&self, workflow: &str, templates: Value) {
        self.submit_spec(workflow, json!({"templates": templates}));
    }

    fn submit_spec(&self, workflow: &str, mut spec: Value) {
        spec["entrypoint"] = spec["templates"][0]["name"].clone();
        self.cluster.create(json!({"kind": "Workflow", "metadata": {"name": workflow}, "spec": spec}));
    }

    fn phase(&self, workflow: &str) -> String {
        self.cluster.get("Workflow", workflow)["status"]["phase"].as_str().unwrap_or_default().to_owned()
    }

    /// The node of this name, or null. A node's name starts with that of its workflow.
    fn node(&self, node: &str) -> Value {
        let workflow = self.cluster.get("Workflow", workflow_of(node));
        let mut nodes = workflow["status"]["nodes"].as_object().into_iter().flat_map(|nodes| nodes.values());
        nodes.find(|found| found["name"] == node).cloned().unwrap_or_default()
    }

    fn pod(&self, node: &str) -> Option<Value> {
        self.cluster.list("Pod").into_iter().find(|pod| workload::node_name(pod) == node)
    }

    /// Writes a state that the controller reaches only through a race, or through a command such as `argo retry`.
    fn overwrite_node(&self, node: &str, fields: Value) {
        let id = self.node(node)["id"].as_str().unwrap().to_owned();
        self.cluster.patch_status("Workflow", workflow_of(node), json!({"nodes": {id: fields}}));
    }

    /// Removes a pod at once, as happens when its machine is removed.
    fn lose_pod(&self, node: &str) {
        // In a node's first ten seconds the controller would simply create the pod again.
        let started: jiff::Timestamp = self.node(node)["startedAt"].as_str().unwrap().parse().unwrap();
        self.run_until("the node is old enough", || jiff::Timestamp::now().duration_since(started).as_secs() > 10);
        self.cluster.delete_now("Pod", name(&self.pod(node).unwrap()));
    }

    /// Lets a pod that was `Work::Held` succeed.
    fn release(&self, node: &str) {
        self.run_until(&format!("{node} runs"), || {
            self.pod(node).is_some_and(|pod| pod["status"]["phase"] == "Running")
        });
        workload::finish(&self.cluster, &self.pod(node).unwrap(), 0);
    }

    #[track_caller]
    fn run_until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        eventually(what, || {
            workload::advance(self);
            holds()
        });
    }

    fn run_for(&self, time: Duration) {
        let start = Instant::now();
        self.run_until("the time is up", || start.elapsed() > time);
    }

    #[track_caller]
    fn await_node(&self, node: &str, phase: &str) {
        self.run_until(&format!("{node} is {phase}"), || self.node(node)["phase"] == phase);
    }

    #[track_caller]
    fn assert_ends(&self, workflow: &str, phase: &str) {
        self.run_until(&format!("{workflow} ends"), || {
            matches!(&*self.phase(workflow), "Succeeded" | "Failed" | "Error")
        });
        assert_eq!(self.phase(workflow), phase, "the end of {workflow}");
    }

    /// Makes the controller look at a workflow again.
    fn nudge(&self, workflow: &str) {
        let annotations = json!({"nudge": jiff::Timestamp::now().to_string()});
        self.cluster.patch("Workflow", workflow, json!({"metadata": {"annotations": annotations}}));
    }

    /// Shows that the controller is at work, by having it run another workflow from start to end.
    fn settle(&self) {
        let canary = format!("canary-{}", jiff::Timestamp::now().as_millisecond());
        self.submit(&canary, json!([Work::Succeeds.template("main")]));
        self.assert_ends(&canary, "Succeeded");
        self.run_for(Duration::from_secs(2));
    }

    /// Asserts that a working controller, asked twice, does not end the workflow.
    #[track_caller]
    fn assert_stuck(&self, workflow: &str) {
        for _ in 0..2 {
            self.nudge(workflow);
            self.settle();
        }
        assert_eq!(self.phase(workflow), "Running", "{workflow} was to be stuck");
    }
}

impl Drop for Argo {
    fn drop(&mut self) {
        if std::thread::panicking() {
            for workflow in self.cluster.list("Workflow") {
                let status = &workflow["status"];
                eprintln!("{}: {} {}", name(&workflow), status["phase"], status["message"]);
                for node in status["nodes"].as_object().into_iter().flat_map(|nodes| nodes.values()) {
                    eprintln!("  {} {} {} {}", node["name"], node["type"], node["phase"], node["message"]);
                }
            }
        }
    }
}

fn workflow_of(node: &str) -> &str {
    node.split(['.', '(', '[']).next().unwrap()
}

/// The entrypoint of a DAG workflow.
fn dag(tasks: Value) -> Value {
    json!({"name": "main", "dag": {"tasks": tasks}})
}

/// `base`, with the fields of `more` added.
fn with(mut base: Value, more: Value) -> Value {
    json_patch::merge(&mut base, &more);
    base
}
