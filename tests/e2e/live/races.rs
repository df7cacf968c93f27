//! The cluster changes between a read and a write: while the plan waits at its prompt, and in the last instant.

use serde_json::json;

use super::stage::{ALWAYS, args, at_the_prompt, is_delete, is_patch, lists_pods};
use crate::objects::argo::Flow;
use crate::objects::kubeflow::*;
use crate::objects::{Json, condition, minutes_ago, pod};
use crate::support::{Cluster, Reply, Request, Response};

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_node_that_succeeds_meanwhile_is_left_alone() {
    for when in [at_the_prompt, is_patch] {
        let cluster = Cluster::shared();
        let (flow, task) = Flow::running("w");
        cluster.create_flow(&flow);
        let success = json!({"status": {"nodes": {&task: {"phase": "Succeeded"}}}});
        let proxy = cluster.changing(when, |cluster| _ = cluster.patch("Workflow", "w", success));
        assert_eq!(proxy.run(&args(&["repair", "--yes"])).exits(1).actions(), ["skipped patch Workflow/w"]);
        assert_eq!(cluster.node("w", &task)["phase"], "Succeeded");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_pod_that_appears_stops_the_patch_even_if_no_list_shows_it() {
    let gets_pod: fn(&Request) -> bool = |request| request.path.contains("/pods/");
    for (when, labelled) in [(at_the_prompt as fn(&Request) -> bool, true), (at_the_prompt, false), (gets_pod, true)] {
        let cluster = Cluster::shared();
        let (flow, stale) = cluster.supersede("w", 1);
        let own = flow.pod(&stale, "Running");
        let appearing = if labelled { own } else { pod(own.name(), "Running") };
        let proxy = cluster.changing(when, |cluster| _ = cluster.create(appearing));
        proxy.run(&args(&["repair", "--yes"])).exits(1);
        assert!(proxy.writes().is_empty());
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_launcher_that_starts_while_the_plan_waits_stops_the_patch_and_the_deletes() {
    let cluster = Cluster::shared();
    let job = cluster.evict("bert", 2);
    let proxy = cluster.changing(at_the_prompt, move |cluster| {
        _ = cluster.create(launcher_pod(&job, &cluster.create(launcher(&job)), "Running"))
    });
    assert!(proxy.run(&args(&["reap", "--yes"])).exits(1).stdout.contains("--even-if-running"));
    assert!(proxy.writes().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_job_that_is_re_created_under_its_name_is_not_the_one_that_was_confirmed() {
    for when in [at_the_prompt, is_patch] {
        let cluster = Cluster::shared();
        cluster.evict("bert", 2);
        let proxy = cluster.changing(when, |cluster| {
            cluster.delete("MPIJob", "bert");
            cluster.create(evicted_job("bert", 2));
        });
        proxy.run(&args(&["reap", "--yes"])).exits(1);
        assert!(!cluster.is_completed("bert") && cluster.names("Pod").len() == 2);
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_pod_that_is_re_created_under_its_name_survives() {
    for when in [at_the_prompt, is_delete] {
        let cluster = Cluster::shared();
        let job = cluster.leak("done", 1);
        let proxy = cluster.changing(when, move |cluster| {
            cluster.delete("Pod", "done-worker-0");
            cluster.create(worker(&job, 0, "Running"));
        });
        assert_eq!(proxy.run(&args(&["reap", "--yes"])).exits(1).actions(), ["skipped delete Pod/done-worker-0"]);
        assert_eq!(cluster.names("Pod").len(), 1);
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_pod_or_job_that_is_protected_in_mid_run_is_spared_and_one_that_went_counts_as_deleted() {
    let cluster = Cluster::shared();
    cluster.leak("done", 3);
    let proxy = cluster.changing(is_delete, |cluster| {
        cluster.patch("Pod", "done-worker-0", json!({}).ignoring("*"));
        cluster.delete("Pod", "done-worker-1");
    });
    let outcomes =
        ["skipped delete Pod/done-worker-0", "applied delete Pod/done-worker-1", "applied delete Pod/done-worker-2"];
    assert_eq!(proxy.run(&args(&["reap", "--yes"])).exits(1).actions(), outcomes);

    cluster.leak("other", 5);
    cluster
        .changing(is_delete, |cluster| _ = cluster.patch("MPIJob", "other", policy(Some("None"))))
        .run(&args(&["reap", "--yes"]))
        .exits(1);
    assert_eq!(cluster.names("Pod").len(), 1 + 4);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_job_created_between_two_lists_has_no_orphans() {
    for (command, jobs) in [(&["inspect"][..], 1), (&["inspect"], 10), (&["reap", "--yes"], 1)] {
        let cluster = Cluster::shared();
        let proxy = cluster.changing(lists_pods, move |cluster| {
            for job in (0..jobs).map(|index| cluster.create(mpi_job(&format!("new{index}"), 1))) {
                cluster.create(worker(&job, 0, "Running"));
            }
        });
        // A later clock keeps the pods' youth from being what spares them.
        let later = minutes_ago(-600);
        let flags: &[&str] = if command == ["inspect"] { &["--now", &later] } else { &[] };
        let report = proxy.run(&args(&[command, flags].concat())).exits(0);
        assert!(report.rules().is_empty() && proxy.writes().is_empty(), "{report}");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn an_owner_that_a_direct_get_finds_keeps_its_pod() {
    let cluster = Cluster::shared();
    let job = mpi_job("back", 1);
    cluster.create(worker(&job, 0, "Running").with(json!({"metadata": {"ownerReferences": null}})));
    // The launcher Job is the last thing read before the pod is judged again.
    cluster.create(launcher_pod(&job, &launcher(&job), "Running").ignoring("*"));
    let proxy =
        cluster.changing(|request| request.path.ends_with("/jobs/back-launcher"), |cluster| _ = cluster.create(job));
    assert!(proxy.run(&args(&["reap", "--yes", "--include-unowned"])).exits(1).stdout.contains("exists after all"));
    assert!(proxy.writes().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_pod_that_ends_and_is_collected_between_two_lists_is_not_missing() {
    let cluster = Cluster::shared();
    let (flow, task) = Flow::running("w");
    let running = cluster.create(cluster.create_flow(&flow).pod(&task, "Running"));
    let proxy = cluster.changing(lists_pods, move |cluster| {
        cluster.patch("Workflow", "w", json!({"status": {"nodes": {task: {"phase": "Succeeded"}}}}));
        cluster.delete("Pod", running.name());
    });
    assert!(proxy.run(&args(&["inspect"])).exits(0).rules().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn of_two_overlapping_runs_only_one_writes() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 3);
    let proxy = cluster.changing(is_patch, |cluster| _ = cluster.run(&args(&["reap", "--yes"])).exits(0));
    let overtaken = proxy.run(&args(&["reap", "--yes"])).exits(1);
    assert_eq!(overtaken.actions()[0], "skipped patch MPIJob/bert");
    assert_eq!((proxy.writes().len(), cluster.list("Event").len(), cluster.names("Pod").len()), (1, 3, 1));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn age_is_judged_by_the_servers_clock() {
    let cluster = Cluster::shared();
    // By this machine's clock, which is an hour fast, the eviction of a minute ago is an hour old.
    cluster.create(
        mpi_job("fresh", 1)
            .with(json!({"status": {"conditions": [condition("Failed", "MPIJobEvicted", &minutes_ago(61))]}})),
    );
    let behind = jiff::Timestamp::now().as_second() - crate::objects::NOW.as_second() + 3600;
    assert!(cluster.with_clock_ahead(-behind).run(&["repair", "--yes", "-o", "json"]).exits(0).actions().is_empty());
    assert_eq!(cluster.run(&["repair", "--yes", "-o", "json"]).exits(0).actions(), ["applied patch MPIJob/fresh"]);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_busy_workflow_is_repaired_within_a_bounded_number_of_tries() {
    let cluster = Cluster::shared();
    let (_, stale) = cluster.supersede("busy", 600);
    let busy = |times| {
        let controller = cluster.clone();
        cluster.failing(times, is_patch, move |_| {
            controller.patch("Workflow", "busy", json!({"status": {"progress": jiff::Timestamp::now()}}));
            Reply::Pass
        })
    };
    let never_still = busy(ALWAYS);
    never_still.run(&args(&["repair", "--yes"])).exits(1);
    assert_eq!(never_still.count(is_patch), 10);
    busy(3).run(&args(&["repair", "--yes"])).exits(0);
    assert_eq!(cluster.node("busy", &stale)["phase"], "Error");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn judging_again_never_widens_what_was_confirmed() {
    let cluster = Cluster::shared();
    let (mut flow, confirmed) = cluster.supersede("w", 1);
    let unconfirmed = flow.retried("later", "Succeeded", &["Pending", "Succeeded"]).remove(0);
    let more = json!({"status": flow.0["status"]});
    cluster
        .changing(is_patch, |cluster| _ = cluster.patch("Workflow", "w", more))
        .run(&args(&["repair", "--yes"]))
        .exits(0);
    assert_eq!([&confirmed, &unconfirmed].map(|id| cluster.node("w", id)["phase"].clone()), ["Error", "Pending"]);

    let job = cluster.create(evicted_job("bert", 3));
    cluster.create(worker(&job, 0, "Running"));
    let proxy = cluster.changing(at_the_prompt, move |cluster| _ = cluster.create(worker(&job, 1, "Running")));
    assert!(proxy.run(&args(&["reap", "mpijob", "--yes"])).exits(1).stdout.contains("not in the plan"));
    assert!(proxy.writes().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn the_controller_is_given_time_to_notice_a_lost_pod() {
    let cluster = Cluster::shared();
    let (flow, task) = Flow::running("lost");
    cluster.create_flow(&flow);
    // The controller notices two seconds after the plan is made, when a run that did not wait has long written.
    let proxy = cluster.changing(at_the_prompt, move |cluster| {
        let cluster = cluster.clone();
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_secs(2));
            cluster.patch_status("Workflow", "lost", json!({"nodes": {task: {"phase": "Error"}}}));
        });
    });
    let run = proxy.run(&["repair", "--yes", "--grace=10s", "-o", "json"]);
    assert_eq!((run.actions(), proxy.count(is_patch)), (vec!["skipped patch Workflow/lost".to_owned()], 0), "{run}");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_second_look_that_fails_leaves_a_gap_and_no_error() {
    let cluster = Cluster::shared();
    cluster.create_flow(&Flow::running("lost").0);
    assert_eq!(cluster.run(&args(&["inspect"])).exits(1).rules(), ["argo-pod-missing"]);
    let looks_again =
        |request: &Request| request.path.contains("/workflows?") && request.path.contains("metadata.name");
    let proxy = cluster.failing(ALWAYS, looks_again, |_| Reply::Answer(Response::failure(403, "Forbidden", "no")));
    let run = proxy.run(&args(&["inspect"])).exits(0);
    assert_eq!((run.rules(), &run.json()["summary"]["complete"]), (vec!["not-checked".to_owned()], &json!(false)));
}
