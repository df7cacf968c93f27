//! A server that refuses, fails, drops or hangs.

use serde_json::json;

use super::stage::{ALWAYS, args, is_delete, is_patch, lists_pods};
use crate::objects::argo::Flow;
use crate::support::{Cluster, Reply, Request, Response};

fn status(code: u16, reason: &'static str) -> impl Fn(&Request) -> Reply + Copy {
    move |_| Reply::Answer(Response::failure(code, reason, "injected"))
}

fn lists_argo_pods(request: &Request) -> bool {
    lists_pods(request) && request.path.contains("argoproj")
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_passing_fault_in_a_read_is_retried() {
    let cluster = Cluster::shared();
    cluster.create_flow(&Flow::running("lost").0);
    for proxy in [
        cluster.failing(2, lists_argo_pods, status(500, "InternalError")),
        cluster.failing(1, lists_argo_pods, |_| {
            Reply::Answer(Response::failure(429, "TooManyRequests", "").with_header("retry-after", "1"))
        }),
        cluster.failing(2, lists_argo_pods, |_| Reply::Drop),
    ] {
        assert_eq!(proxy.run(&args(&["inspect"])).exits(1).rules(), ["argo-pod-missing"]);
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_lasting_fault_gives_its_cause_the_partial_result_and_no_conclusion_from_the_gap() {
    let cluster = Cluster::shared();
    cluster.create_flow(&Flow::running("lost").0);
    cluster.supersede("maps", 1);
    for (proxy, cause, tries) in [
        (cluster.failing(ALWAYS, lists_argo_pods, status(401, "Unauthorized")), "401", 1),
        (cluster.failing(ALWAYS, lists_argo_pods, status(403, "Forbidden")), "403", 1),
        (cluster.failing(ALWAYS, lists_argo_pods, status(404, "NotFound")), "404", 1),
        (cluster.failing(ALWAYS, lists_argo_pods, status(429, "TooManyRequests")), "429", 5),
        (cluster.failing(ALWAYS, lists_argo_pods, status(500, "InternalError")), "500", 5),
        (cluster.failing(ALWAYS, lists_argo_pods, |_| Reply::Drop), "connection", 5),
        (
            cluster.failing(ALWAYS, lists_argo_pods, |_| Reply::Answer(Response::new(200, r#"{"metadata": {}}"#))),
            "cannot be read",
            1,
        ),
    ] {
        let partial = proxy.run(&args(&["repair", "--yes"])).exits(2);
        assert!(partial.stderr.contains("cannot list pods") && partial.stderr.contains(cause), "{partial}");
        assert_eq!(partial.rules(), ["argo-superseded-attempt", "not-checked"]);
        assert_eq!(partial.json()["summary"]["complete"], false);
        // The HTTP client itself sends again where a kept connection turns out to be closed.
        assert!((tries..=tries * 2).contains(&proxy.count(lists_argo_pods)) && proxy.writes().is_empty(), "{cause}");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn unread_pods_hold_back_an_mpijobs_patch_but_other_evidence_is_only_a_note() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 2);
    let unread = cluster.failing(ALWAYS, lists_pods, status(403, "Forbidden")).run(&args(&["repair", "--yes"]));
    assert_eq!(unread.exits(2).actions(), ["skipped patch MPIJob/bert"]);
    let noted = cluster
        .failing(ALWAYS, |request| request.path.contains("/jobs?"), status(403, "Forbidden"))
        .run(&args(&["inspect"]))
        .exits(1);
    assert_eq!(noted.rules(), ["mpi-evicted-unfinished", "not-checked"]);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn an_expired_continue_token_restarts_the_list_a_bounded_number_of_times() {
    let cluster = Cluster::shared();
    (0..200).for_each(|index| _ = cluster.supersede(&format!("w{index}"), 1));
    let continues: fn(&Request) -> bool = |request| request.path.contains("continue=");
    assert_eq!(
        cluster.failing(1, continues, status(410, "Expired")).run(&args(&["inspect"])).exits(1).rules().len(),
        200
    );
    let expiring = cluster.failing(ALWAYS, continues, status(410, "Expired"));
    let partial = expiring.run(&args(&["inspect"])).exits(2);
    assert!(
        (1..200).contains(&partial.json()["summary"]["errors"].as_u64().unwrap()) && partial.stderr.contains("410")
    );
    assert_eq!(expiring.count(continues), 3);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn request_timeout_bounds_a_hang_and_a_request_with_all_its_retries() {
    let cluster = Cluster::shared();
    let slow_down =
        |_: &Request| Reply::Answer(Response::failure(429, "TooManyRequests", "").with_header("retry-after", "600"));
    for proxy in
        [cluster.failing(ALWAYS, lists_argo_pods, |_| Reply::Hang), cluster.failing(ALWAYS, lists_argo_pods, slow_down)]
    {
        let failed = proxy.run(&args(&["inspect", "--request-timeout=4s"])).exits(2);
        assert!(failed.stderr.contains("timed out after 4s") && proxy.count(lists_argo_pods) <= 1, "{failed}");
    }
    assert!(cluster.run(&["inspect", "--help"]).stdout.contains("[default: 30s]"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_write_whose_answer_is_lost_is_checked_and_not_repeated() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 3);
    let proxy = cluster.failing(
        ALWAYS,
        |request| is_patch(request) || is_delete(request),
        |request| {
            request.forward();
            Reply::Drop
        },
    );
    assert!(proxy.run(&args(&["reap", "--yes"])).exits(0).actions().iter().all(|action| action.starts_with("applied")));
    assert_eq!((proxy.count(is_patch), proxy.count(is_delete)), (1, 2));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_write_that_never_arrived_is_judged_and_sent_again() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 1);
    cluster.failing(1, is_patch, |_| Reply::Drop).run(&args(&["repair", "--yes"])).exits(0);
    assert!(cluster.is_completed("bert"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_failed_patch_skips_its_deletes_and_stops_no_other_job() {
    let cluster = Cluster::shared();
    cluster.evict("a", 2);
    cluster.evict("b", 2);
    let patches_a: fn(&Request) -> bool = |request| is_patch(request) && request.path.contains("/a/");
    let proxy = cluster.failing(ALWAYS, patches_a, status(500, "InternalError"));
    let outcomes = [
        "failed patch MPIJob/a",
        "skipped delete Pod/a-worker-0",
        "applied patch MPIJob/b",
        "applied delete Pod/b-worker-0",
    ];
    assert_eq!(proxy.run(&args(&["reap", "--yes"])).exits(2).actions(), outcomes);
    assert!(proxy.count(patches_a) == 3 && cluster.find("Pod", "a-worker-0").is_some());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_proxys_own_404_confirms_no_absence() {
    let cluster = Cluster::shared();
    cluster.supersede("maps", 1);
    let proxy = cluster.failing(
        ALWAYS,
        |request| request.path.contains("/pods/"),
        |_| Reply::Answer(Response::new(404, "<html>")),
    );
    assert_eq!(proxy.run(&args(&["repair", "--yes"])).exits(2).actions(), ["failed patch Workflow/maps"]);
    assert!(proxy.writes().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_missing_right_is_named_before_the_first_write() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 2);
    let read = json!({"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]});
    let patch = json!({"apiGroups": ["kubeflow.org"], "resources": ["mpijobs/status"], "verbs": ["patch"], "resourceNames": ["bert"]});
    let (reader, patcher) = (cluster.kubeconfig_for(json!([read])), cluster.kubeconfig_for(json!([read, patch])));
    assert!(
        cluster
            .run_with(&reader, &args(&["repair", "--yes"]))
            .exits(2)
            .stderr
            .contains("patch mpijobs.kubeflow.org/status")
    );
    assert!(cluster.run_with(&patcher, &args(&["reap", "--yes"])).exits(2).stderr.contains("delete pods"));
    assert!(!cluster.is_completed("bert"));
    // Events may not be created either, and that is no failure.
    cluster.run_with(&patcher, &args(&["repair", "--yes"])).exits(0);
    assert!(cluster.is_completed("bert"));
}

#[cfg(unix)]
#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn ctrl_c_stops_between_writes_and_says_what_was_done() {
    let cluster = Cluster::shared();
    cluster.leak("done", 6);
    let interrupted = cluster.signalled("INT", is_delete, &args(&["reap", "--yes"]));
    let report: serde_json::Value = serde_json::from_slice(&interrupted.stdout).unwrap();
    let outcomes: Vec<_> = report["actions"].as_array().unwrap().iter().map(|action| &action["outcome"]).collect();
    assert_eq!(outcomes, ["applied", "skipped", "skipped", "skipped", "skipped", "skipped"]);
    assert_eq!((interrupted.status.code(), cluster.names("Pod").len()), (Some(2), 5));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn unread_task_results_hold_back_the_patch_that_one_would_undo() {
    let cluster = Cluster::shared();
    let mut flow = Flow::new("results");
    let task = flow.task("a", "Error");
    flow.set(&task, json!({"taskResultSynced": false}));
    cluster.create_flow(&flow);
    let proxy = cluster.failing(ALWAYS, |request| request.path.contains("taskresults"), status(403, "Forbidden"));
    let held_back = proxy.run(&args(&["repair", "--yes"])).exits(0);
    assert!(
        held_back.actions() == ["skipped patch Workflow/results"] && !held_back.stdout.contains("RBAC"),
        "{held_back}"
    );
}
