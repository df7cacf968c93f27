//! Finding, repairing and reaping, beside healthy jobs that must not be touched.

use serde_json::json;

use super::stage::{args, is_delete};
use crate::objects::argo::{Flow, RESULT_LABEL, nodes_of};
use crate::objects::kubeflow::*;
use crate::objects::{Json, condition, long_ago};
use crate::support::{Cluster, Crds, Proxy};

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn an_evicted_mpijob_is_found_and_repaired_through_its_status() {
    let cluster = Cluster::shared();
    cluster.add_healthy_neighbours();
    cluster.evict("bert", 8);
    let before = cluster.patch_status("MPIJob", "bert", json!({"fromALaterRelease": {"kept": true}}));
    let untouched = [cluster.versions("well-"), cluster.versions("bert-")];

    let found = cluster.run(&args(&["inspect"])).exits(1);
    assert_eq!(found.rules(), ["mpi-evicted-unfinished"]);
    assert_eq!(
        (&found.json()["findings"][0]["gpus"], &found.json()["summary"]["complete"]),
        (&json!(56), &json!(true))
    );

    let proxy = Proxy::recording(&cluster);
    assert_eq!(proxy.run(&args(&["repair", "--yes"])).exits(0).actions(), ["applied patch MPIJob/bert"]);
    let patch = &proxy.writes()[0];
    let preconditions =
        json!({"uid": before["metadata"]["uid"], "resourceVersion": before["metadata"]["resourceVersion"]});
    assert!(patch.path.ends_with("/mpijobs/bert/status?fieldManager=kubectl-jobdoctor"), "{}", patch.path);
    assert_eq!(patch.json(), json!({"metadata": preconditions, "status": {"completionTime": long_ago()}}));
    assert_eq!(
        cluster.get("MPIJob", "bert")["status"],
        before["status"].clone().with(json!({"completionTime": long_ago()}))
    );
    assert_eq!([cluster.versions("well-"), cluster.versions("bert-")], untouched);

    let again = Proxy::recording(&cluster);
    again.run(&args(&["repair", "--yes"])).exits(0);
    assert!(again.writes().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn reap_patches_an_evicted_mpijob_and_then_deletes_its_running_workers() {
    let cluster = Cluster::shared();
    cluster.add_healthy_neighbours();
    cluster.evict("bert", 8);
    let untouched = cluster.versions("well-");
    let proxy = Proxy::recording(&cluster);
    let actions = proxy.run(&args(&["reap", "--yes"])).exits(0).actions();
    assert!(actions.len() == 8 && actions.iter().all(|action| action.starts_with("applied")), "{actions:?}");
    assert_eq!(proxy.writes()[0].method, "PATCH");
    assert_eq!(
        cluster.names("Pod").into_iter().filter(|name| name.starts_with("bert")).collect::<Vec<_>>(),
        ["bert-worker-7"]
    );
    assert_eq!(cluster.versions("well-"), untouched);
    assert!(cluster.run(&args(&["reap", "--yes"])).exits(0).actions().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn one_node_of_a_600_task_workflow_is_repaired_whether_or_not_it_is_compressed() {
    let cluster = Cluster::shared();
    cluster.add_healthy_neighbours();
    let untouched = cluster.versions("well-");
    for (name, compressed) in [("plain", false), ("packed", true)] {
        let (mut flow, stale) = Flow::superseded(name, 600);
        flow.set(&stale, json!({"fromALaterRelease": [1, 2.5, u64::MAX >> 1]}));
        let before = cluster.create(if compressed { flow.compressed() } else { flow.json() });
        assert_eq!(cluster.run(&args(&["inspect", "wf", name])).exits(1).rules(), ["argo-superseded-attempt"]);
        assert_eq!(
            cluster.run(&args(&["repair", "--yes"])).exits(0).actions(),
            [format!("applied patch Workflow/{name}")]
        );

        let after = cluster.get("Workflow", name);
        assert_eq!(
            nodes_of(&after),
            nodes_of(&before).with(json!({&stale: {"phase": "Error", "message": "pod deleted"}}))
        );
        assert_eq!((&after["status"]["phase"], after["status"]["nodes"].is_null()), (&json!("Running"), compressed));
        assert!(cluster.run(&args(&["repair", "--yes"])).exits(0).actions().is_empty());
    }
    assert_eq!(cluster.versions("well-"), untouched);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_workflows_leaked_and_orphaned_pods_are_reaped_with_their_own_grace_period() {
    let cluster = Cluster::shared();
    let (done, task) = Flow::finished("done");
    let placed = json!({"spec": {"nodeName": "a", "terminationGracePeriodSeconds": 25}});
    let leaked = cluster.create(cluster.create_flow(&done).pod(&task, "Running").with(placed));
    cluster.create(Flow::new("gone").pod("gone-1", "Running"));
    let proxy = Proxy::recording(&cluster);
    proxy.run(&args(&["reap", "--yes"])).exits(0);
    assert_eq!(cluster.names("Pod"), [leaked.name()]);
    assert_eq!(cluster.get("Pod", leaked.name())["metadata"]["deletionGracePeriodSeconds"], 25);
    proxy.run(&args(&["reap", "--yes"])).exits(0);
    assert_eq!(proxy.count(is_delete), 2);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn each_other_remedy_is_applied_and_leaves_nothing_to_do() {
    let cluster = Cluster::shared();
    let mut results = Flow::new("results");
    let task = results.task("a", "Error");
    results.patch(json!({"status": {"taskResultsCompletionStatus": {&task: false}}}));
    cluster.create(cluster.create_flow(&results).incomplete_result(&task));
    let mut group = Flow::new("group");
    let passed_by = group.passed_by_group(&["Succeeded"]);
    cluster.create_flow(&group);
    cluster.create(Flow::new("vanished").cron("nightly"));
    cluster.create(job_set(&cluster.create(train_job("stale"))).with(ended("Completed")));
    let (done, ended) = Flow::finished("done");
    let finalizers = json!({"metadata": {"finalizers": ["workflows.argoproj.io/status", "example.com/other"]}});
    let held = cluster.create(cluster.create_flow(&done).pod(&ended, "Succeeded").with(finalizers));
    cluster.delete("Pod", held.name());

    let repaired = cluster.run(&args(&["repair", "--yes"])).exits(0).actions();
    assert!(repaired.len() == 5 && repaired.iter().all(|action| action.starts_with("applied")), "{repaired:?}");
    assert_eq!(cluster.get("WorkflowTaskResult", &task)["metadata"]["labels"][RESULT_LABEL], "true");
    assert_eq!(cluster.get("Workflow", "results")["status"]["taskResultsCompletionStatus"][&task], true);
    assert_eq!(cluster.node("group", &passed_by)["phase"], "Succeeded");
    assert_eq!(cluster.get("CronWorkflow", "nightly")["status"]["active"], json!([]));
    assert_eq!(cluster.get("TrainJob", "stale")["status"]["conditions"][0]["type"], "Complete");
    assert!(cluster.run(&args(&["repair", "--yes"])).exits(0).actions().is_empty());

    cluster.with_clock_ahead(300).run(&args(&["repair", "--yes", "--rule", "argo-pod-finalizer-stuck"])).exits(0);
    assert_eq!(cluster.get("Pod", held.name())["metadata"]["finalizers"], json!(["example.com/other"]));
}

#[test]
#[ignore = "needs upstream's CRDs; see docs/lint.md"]
fn upstreams_crds_neither_refuse_nor_prune_a_patch() {
    let cluster = Cluster::private(Crds::Upstream);
    let (flow, stale) = cluster.supersede("maps", 1);
    cluster.create(flow.incomplete_result(&stale));
    cluster.create(Flow::new("vanished").cron("nightly"));
    cluster.evict("bert", 2);
    let done = cluster.create(job_set(&cluster.create(train_job("stale"))));
    let completed = condition("Completed", "AllJobsCompleted", &long_ago()).with(json!({"message": "done"}));
    cluster.patch_status("JobSet", done.name(), json!({"conditions": [completed]}));

    let repaired = cluster.run(&args(&["repair", "--yes"])).exits(0).actions();
    assert!(repaired.len() == 5 && repaired.iter().all(|action| action.starts_with("applied")), "{repaired:?}");
    assert_eq!(cluster.run(&args(&["repair", "--yes"])).exits(0).actions(), [""; 0]);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn mpijob_v1_is_read_where_that_is_served_and_reaped_with_no_patch() {
    let cluster = Cluster::private(Crds::MpiV1);
    let job = cluster.create(v1_job("MPIJob", "old").with(policy(Some("Running"))).with(ended("Failed")));
    cluster.create(worker(&job, 0, "Running"));
    assert_eq!(cluster.run(&args(&["reap", "-A", "--yes"])).exits(0).actions(), ["applied delete Pod/old-worker-0"]);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn wait_exits_with_1_until_the_controller_moves_the_job() {
    let cluster = Cluster::shared();
    cluster.supersede("ignored", 1);
    cluster.evict("bert", 2);
    for job in ["wf/ignored", "mpijob/bert"] {
        let waited = cluster.run(&args(&["repair", job, "--yes", "--wait=1s"])).exits(1);
        assert!(waited.stderr.contains("has not moved") && waited.actions()[0].starts_with("applied"), "{waited}");
    }
    cluster.supersede("answered", 1);
    let controller = cluster.changing(
        |request| request.method == "POST" && request.path.contains("/events"),
        |cluster| {
            cluster.patch("Workflow", "answered", json!({"status": {"phase": "Succeeded"}}));
        },
    );
    assert!(
        controller
            .run(&args(&["repair", "wf/answered", "--yes", "--wait=1m"]))
            .exits(0)
            .stderr
            .contains("is Succeeded")
    );
}
