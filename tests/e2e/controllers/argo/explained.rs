//! What `why` says of the failures and stalls that the real controller writes.

use serde_json::{Value, json};

use super::{Argo, Work, dag, with};
use crate::controllers::jobdoctor;
use crate::offline::dump::says;

impl Argo {
    pub(super) fn why(&self, workflow: &str) -> Value {
        jobdoctor(&self.cluster, &["why", workflow, "--no-logs"]).exits(0).json()["answers"][0].take()
    }
}

prove!(the_step_that_really_failed_is_named on v3_5, v3_7, v4_1);
fn the_step_that_really_failed_is_named(mut argo: Argo) {
    argo.controller.start();
    let retried = |work: Work, name| with(work.template(name), json!({"retryStrategy": {"limit": 1}}));
    let main = dag(json!([
        {"name": "cured", "template": "flaky"},
        {"name": "probe", "template": "inner"},
        {"name": "fallback", "template": "good", "depends": "probe.Failed"},
        {"name": "stage", "template": "inner", "depends": "cured && fallback"},
        {"name": "publish", "template": "good", "depends": "stage"},
    ]));
    let optional = json!({"name": "optional", "template": "bad", "continueOn": {"failed": true}});
    let inner = json!({"name": "inner", "steps": [[optional, {"name": "train", "template": "hopeless"}]]});
    let leaves = [
        Work::Succeeds.template("good"),
        Work::Fails.template("bad"),
        retried(Work::FailsAtFirst, "flaky"),
        retried(Work::Fails, "hopeless"),
    ];
    let templates: Vec<Value> = [main, inner].into_iter().chain(leaves).collect();
    argo.submit_spec("deep", json!({"templates": templates, "onExit": "good"}));
    let shards = json!([{"name": "shard", "template": "bad", "withItems": [1, 2, 3]}]);
    argo.submit("wide", json!([dag(shards), Work::Fails.template("bad")]));
    argo.submit_spec(
        "handler",
        json!({"templates": [Work::Succeeds.template("main"), Work::Fails.template("bad")], "onExit": "bad"}),
    );
    argo.submit("invalid", json!([dag(json!([{"name": "a", "template": "nosuch"}]))]));
    argo.submit("stopped", json!([Work::Held.template("main")]));
    argo.await_node("stopped", "Running");
    argo.cluster.patch("Workflow", "stopped", json!({"spec": {"shutdown": "Terminate"}}));
    for workflow in ["deep", "wide", "handler", "invalid"] {
        argo.assert_ends(workflow, "Failed");
    }
    super::workload::finish(&argo.cluster, &argo.pod("stopped").unwrap(), 143);
    argo.assert_ends("stopped", "Failed");

    let deep = argo.why("deep");
    assert_eq!(deep["pod"], argo.pod("deep.stage[0].train(1)").unwrap()["metadata"]["name"], "{deep:#}");
    says(&deep["summary"], &["step train(1) exited with code 3"]);
    assert!(!deep.to_string().contains("optional"), "{deep:#}");
    says(&argo.why("wide")["summary"], &["3 of 3 steps"]);
    says(&argo.why("handler")["summary"], &["onExit"]);
    assert_eq!([&argo.why("invalid")["cause"], &argo.why("stopped")["cause"]], ["invalid-spec", "stopped"]);
}

prove!(each_stall_is_real_and_gets_its_reason on v3_7, v4_1);
fn each_stall_is_real_and_gets_its_reason(mut argo: Argo) {
    argo.controller.start();
    let mutex = |name: &str| json!({"synchronization": {"mutexes": [{"name": name}]}});
    let task = || dag(json!([{"name": "write", "template": "work"}]));
    let locked = |lock: &str, work: Work| json!([task(), with(work.template("work"), mutex(lock))]);
    argo.submit_spec("own", with(json!({"templates": locked("a", Work::Succeeds)}), mutex("a")));
    argo.submit("holder", locked("b", Work::Held));
    argo.await_node("holder.write", "Running");
    argo.submit("waiter", locked("b", Work::Succeeds));
    let served = dag(json!([{"name": "db", "template": "db"}, {"name": "run", "template": "work", "depends": "db"}]));
    let daemon = with(Work::Serves.template("db"), json!({"daemon": true}));
    argo.submit_spec(
        "daemon",
        json!({"parallelism": 1, "templates": [served, daemon, Work::Succeeds.template("work")]}),
    );
    let patient =
        with(Work::Fails.template("main"), json!({"retryStrategy": {"limit": 2, "backoff": {"duration": "1h"}}}));
    argo.submit("patient", json!([patient]));
    argo.submit("gate", json!([{"name": "main", "suspend": {}}]));
    argo.await_node("patient(0)", "Failed");
    argo.assert_stuck("own");
    argo.assert_stuck("daemon");

    for (workflow, cause) in [
        ("own", "argo-lock-deadlock"),
        ("waiter", "argo-lock-wait"),
        ("daemon", "argo-daemon-deadlock"),
        ("patient", "argo-retry-wait"),
    ] {
        let answer = argo.why(workflow);
        assert_eq!(answer["cause"], cause, "{answer:#}");
    }
    assert_eq!([&argo.why("gate")["state"], &argo.why("holder")["state"]], ["suspended", "running"]);
    argo.release("holder.write");
    argo.assert_ends("waiter", "Succeeded");
    argo.cluster.patch("Workflow", "daemon", json!({"spec": {"parallelism": 2}}));
    argo.assert_ends("daemon", "Succeeded");
}

prove!(a_postponed_workflow_waits_for_the_one_that_is_named on v3_7, v4_1);
fn a_postponed_workflow_waits_for_the_one_that_is_named(mut argo: Argo) {
    argo.configure(json!({"parallelism": 1}));
    argo.controller.start();
    argo.submit("first", json!([Work::Held.template("main")]));
    argo.await_node("first", "Running");
    argo.submit("second", json!([Work::Succeeds.template("main")]));
    argo.run_until("it is postponed", || argo.phase("second") == "Pending");
    let answer = argo.why("second");
    assert_eq!([&answer["state"], &answer["cause"], &answer["outlook"]], ["waiting", "argo-postponed", "waits"]);
    says(&answer["evidence"][0]["text"], &["/first"]);
    argo.release("first");
    argo.assert_ends("second", "Succeeded");
}
