//! A server that refuses, fails, drops or hangs.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::stage::{ALWAYS, args, is_delete, is_patch, lists_pods};
use crate::objects::argo::Flow;
use crate::support::{Cluster, Proxy, Reply, Request, Response};

fn status(code: u16, reason: &'static str) -> impl Fn(&Request) -> Reply + Copy {
    move |_| Reply::Answer(Response::failure(code, reason, "injected"))
}

/// A proxy that drops every connection from the first request that `when` picks. That one still reaches the server.
fn dying_at(cluster: &Cluster, when: fn(&Request) -> bool) -> Proxy {
    let is_dead = AtomicBool::new(false);
    Proxy::start(cluster, move |request| {
        if when(request) && !is_dead.swap(true, Ordering::SeqCst) {
            request.forward();
        }
        if is_dead.load(Ordering::SeqCst) { Reply::Drop } else { Reply::Pass }
    })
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
    let actions = proxy.run(&args(&["reap", "--yes"])).exits(0).actions();
    assert!(actions.len() == 3 && actions.iter().all(|action| action.starts_with("applied")), "{actions:?}");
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
    let interrupted = cluster.signalled("INT", is_delete, |_| Reply::Pass, &args(&["reap", "--yes"]));
    let report: Value = serde_json::from_slice(&interrupted.stdout).unwrap();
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

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_write_whose_fate_is_unknown_is_reported_as_unknown_in_every_format() {
    let cluster = Cluster::shared();
    for (format, words) in [
        ("table", &["unknown patch ", "1 write with an unknown outcome"][..]),
        ("wide", &["unknown patch "]),
        ("json", &[r#""outcome": "failed""#, r#""outcomeUnknown": true"#]),
        ("yaml", &["outcome: failed", "outcomeUnknown: true"]),
    ] {
        cluster.evict(format, 1);
        let lost = dying_at(&cluster, is_patch).run(&["repair", "--yes", "-o", format]).exits(2);
        assert!(words.iter().all(|word| lost.stdout.contains(word)) && cluster.is_completed(format), "{lost}");
        assert!(lost.stderr.contains("unknown whether") && lost.stderr.contains("run this command again"), "{lost}");
    }
}

#[cfg(unix)]
#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn ctrl_c_gives_up_a_stalled_write_as_unknown() {
    let cluster = Cluster::shared();
    let (_, stale) = cluster.supersede("maps", 1);
    let stalls = |request: &Request| {
        request.forward();
        Reply::Hang
    };
    // With no timeout, only the signal can end the run.
    let ended = cluster.signalled("INT", is_patch, stalls, &args(&["repair", "--yes", "--request-timeout=0"]));
    let action = &serde_json::from_slice::<Value>(&ended.stdout).unwrap()["actions"][0];
    assert_eq!((&action["outcome"], &action["outcomeUnknown"]), (&json!("failed"), &json!(true)));
    assert!(ended.status.code() == Some(2) && String::from_utf8_lossy(&ended.stderr).contains("A second Ctrl-C"));
    assert_eq!(cluster.node("maps", &stale)["phase"], "Error");
    assert_eq!(cluster.run(&["history", "-o", "json"]).json()["runs"][0]["writes"][0]["outcome"], "unknown");
}

#[cfg(unix)]
#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_write_that_was_answered_stays_applied_when_ctrl_c_gives_up_its_event() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 1);
    let creates_event = |request: &Request| request.is_write() && request.path.contains("/events");
    let repair = args(&["repair", "--yes", "--request-timeout=0"]);
    let ended = cluster.signalled("INT", creates_event, |_| Reply::Hang, &repair);
    assert_eq!(serde_json::from_slice::<Value>(&ended.stdout).unwrap()["actions"][0]["outcome"], "applied");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn writes_stop_once_the_server_is_gone_or_refuses_the_credentials() {
    let cluster = Cluster::shared();
    (0..6).for_each(|index| _ = cluster.leak(&format!("j{index}"), 2));
    for (proxy, sent) in [
        (dying_at(&cluster, super::stage::at_the_prompt), 0),
        (cluster.failing(ALWAYS, is_delete, status(401, "Unauthorized")), 1),
        (dying_at(&cluster, is_delete), 1),
    ] {
        let stopped = proxy.run(&args(&["reap", "--yes"])).exits(2);
        let actions = stopped.actions();
        assert!(actions.len() == 12 && actions[2..].iter().all(|action| action.starts_with("skipped")), "{stopped}");
        assert!(stopped.stderr.contains("the run was stopped") && proxy.count(is_delete) == sent, "{stopped}");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn undo_stops_once_the_server_is_gone() {
    let cluster = Cluster::shared();
    (0..3).for_each(|index| _ = cluster.supersede(&format!("w{index}"), 1));
    let restores = |request: &Request| is_patch(request) && String::from_utf8_lossy(&request.body).contains("Pending");
    let proxy = dying_at(&cluster, restores);
    proxy.run(&args(&["repair", "--yes"])).exits(0);
    let stopped = proxy.run(&["undo", "--yes", "-o", "json"]).exits(2);
    let expected = ["failed patch Workflow/w0", "skipped patch Workflow/w1", "skipped patch Workflow/w2"];
    assert!(stopped.actions() == expected && stopped.json()["actions"][0]["outcomeUnknown"] == true, "{stopped}");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_user_with_rights_to_one_operators_jobs_is_told_which_types_to_name() {
    let cluster = Cluster::shared();
    cluster.supersede("first", 1);
    let argo_only = cluster.kubeconfig_for(json!([
        {"apiGroups": ["argoproj.io"], "resources": ["*"], "verbs": ["get", "list", "patch"]},
        {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list"]},
    ]));
    let partial = cluster.run_with(&argo_only, &args(&["repair", "--yes"])).exits(2);
    assert!(partial.stderr.contains("as TYPE: wf,cwf\n"), "{partial}");
    assert_eq!(partial.actions(), ["applied patch Workflow/first"]);
    cluster.supersede("second", 1);
    let whole = cluster.run_with(&argo_only, &args(&["repair", "wf,cwf", "--yes"])).exits(0);
    assert_eq!(whole.actions(), ["applied patch Workflow/second"]);
}
