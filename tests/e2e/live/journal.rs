//! The journal, `history` and `undo`.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::stage::{args, is_patch};
use crate::objects::argo::{Flow, RESULT_LABEL, nodes_of};
use crate::objects::{Json, long_ago};
use crate::support::{Cluster, Crds, Proxy, Reply};

const UNDO: [&str; 4] = ["undo", "--yes", "-o", "json"];

fn folder(cluster: &Cluster) -> PathBuf {
    cluster.dir().join("state/kubectl-jobdoctor")
}

fn runs(cluster: &Cluster) -> Vec<Value> {
    cluster.run(&["history", "-o", "json"]).exits(0).json()["runs"].as_array().unwrap().clone()
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn the_intent_is_on_disk_before_the_write_and_the_outcome_after_it() {
    let cluster = Cluster::shared();
    let job = cluster.evict("bert", 1);
    let (sender, at_the_write) = std::sync::mpsc::channel();
    let proxy = cluster.changing(is_patch, move |cluster| sender.send(runs(cluster)).unwrap());
    let id = proxy.run(&args(&["repair", "--yes"])).exits(0).json()["run"].clone();
    assert_eq!(at_the_write.recv().unwrap()[0]["writes"][0]["outcome"], "unknown");

    let run = &runs(&cluster)[0];
    let write = &run["writes"][0];
    assert!(run["run"] == id && run["server"].as_str().unwrap().contains("127.0.0.1") && run["user"] != "", "{run}");
    assert_eq!(
        [&write["outcome"], &write["uid"], &write["rule"]],
        [&json!("applied"), &job["metadata"]["uid"], &json!("mpi-evicted-unfinished")]
    );
    assert_eq!(write["changes"], json!([{"path": ["status", "completionTime"], "new": long_ago()}]));
    assert!(cluster.run(&["history"]).stdout.contains(id.as_str().unwrap()));
}

#[cfg(unix)]
#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn the_journal_is_private_and_opens_after_a_kill() {
    use std::os::unix::fs::PermissionsExt;

    let cluster = Cluster::shared();
    cluster.leak("done", 2);
    let killed = cluster.signalled("KILL", super::stage::is_delete, |_| Reply::Pass, &args(&["reap", "--yes"]));
    assert_eq!(killed.status.code(), None);
    assert_eq!(runs(&cluster)[0]["writes"][0]["object"]["name"], "done-worker-0");
    let file = fs::read_dir(folder(&cluster)).unwrap().next().unwrap().unwrap().path();
    assert_eq!(
        [folder(&cluster), file].map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777),
        [0o700, 0o600]
    );
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn with_no_journal_nothing_is_written() {
    let cluster = Cluster::shared();
    cluster.evict("a", 2);
    cluster.leak("b", 2);
    let proxy = Proxy::recording(&cluster);
    let refused = proxy.run(&args(&["reap", "--yes", "--journal", "/dev/null/journal"])).exits(2);
    assert!(refused.stderr.contains("cannot write the journal") && proxy.writes().is_empty(), "{refused}");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn undo_restores_every_patched_field_and_a_second_undo_does_nothing() {
    let cluster = Cluster::shared();
    let outcomes_of_undo = || -> Vec<String> {
        cluster
            .run(&UNDO)
            .exits(0)
            .actions()
            .iter()
            .map(|action| action.split(' ').next().unwrap().to_owned())
            .collect()
    };
    for (name, compressed) in [("plain", false), ("packed", true)] {
        let (mut flow, stale) = Flow::superseded(name, 2);
        flow.retried("lost", "Running", &["Running"]);
        flow.set(&stale, json!({"taskResultSynced": false}));
        let before = Flow(cluster.create(if compressed { flow.compressed() } else { flow.json() }));
        cluster.create(before.incomplete_result(&stale));
        assert_eq!(cluster.run(&args(&["repair", "wf", name, "--yes"])).exits(0).actions().len(), 3);
        cluster.patch("Workflow", name, json!({}).ignoring("something-unrelated"));

        cluster.run(&["undo"]).exits(1);
        cluster.run(&["undo", "--dry-run=server"]).exits(0);
        assert_eq!(cluster.node(name, &stale)["phase"], "Error");
        assert_eq!(outcomes_of_undo(), ["applied"; 3]);
        assert_eq!(nodes_of(&cluster.get("Workflow", name)), nodes_of(&before.0));
        assert_eq!(cluster.get("WorkflowTaskResult", &stale)["metadata"]["labels"][RESULT_LABEL], "false");
        assert_eq!(outcomes_of_undo(), ["skipped"; 3]);
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn undo_leaves_a_job_that_has_moved_on_and_takes_an_earlier_run_by_its_id() {
    let cluster = Cluster::shared();
    let (_, first_stale) = cluster.supersede("first", 1);
    let first = cluster.run(&args(&["repair", "--yes"])).exits(0).json();
    let (_, stale) = cluster.supersede("second", 1);
    cluster.run(&args(&["repair", "--yes"])).exits(0);
    cluster.patch("Workflow", "second", json!({"status": {"phase": "Succeeded"}}));
    assert!(cluster.run(&UNDO).exits(1).stdout.contains("moved on"));
    assert_eq!(
        [cluster.node("first", &first_stale), cluster.node("second", &stale)].map(|node| node["phase"].clone()),
        ["Error", "Error"]
    );
    cluster.run(&["undo", first["run"].as_str().unwrap(), "--yes"]).exits(0);
    assert_eq!(cluster.node("first", &first_stale)["phase"], "Pending");
    cluster.run(&["undo", "no-such-run", "--yes"]).exits(2);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn undoing_a_completion_time_needs_force_and_deletes_cannot_be_undone() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 2);
    cluster.run(&args(&["reap", "--yes"])).exits(0);
    let refused = cluster.run(&UNDO).exits(1).stdout;
    assert!(
        refused.contains("--force") && refused.contains("a delete cannot be undone") && cluster.is_completed("bert"),
        "{refused}"
    );
    cluster.run(&["undo", "--yes", "--force"]).exits(0);
    assert!(!cluster.is_completed("bert"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn undo_refuses_another_clusters_journal_and_does_not_pass_over_a_damaged_last_run() {
    let (cluster, other) = (Cluster::shared(), Cluster::private(Crds::None));
    let (_, stale) = cluster.supersede("maps", 1);
    cluster.run(&args(&["repair", "--yes"])).exits(0);
    assert!(cluster.run_with(&other.kubeconfig, &UNDO).exits(2).stderr.contains("another cluster"));
    fs::write(folder(&cluster).join("29990101-000000-000000.jsonl"), "damaged\n").unwrap();
    assert!(cluster.run(&UNDO).exits(2).stderr.contains("29990101"));
    assert_eq!(cluster.node("maps", &stale)["phase"], "Error");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_relabel_that_the_controller_answered_is_a_finished_repair_and_is_not_undone() {
    let cluster = Cluster::shared();
    let (flow, stale) = cluster.supersede("maps", 1);
    cluster.create(flow.incomplete_result(&stale));
    let controller = cluster
        .changing(is_patch, |cluster| _ = cluster.patch("Workflow", "maps", json!({"status": {"phase": "Succeeded"}})));
    assert_eq!(controller.run(&args(&["repair", "--yes"])).exits(0).actions()[1], "skipped patch Workflow/maps");
    assert!(controller.run(&UNDO).exits(1).stdout.contains("--force"));
    assert_eq!(cluster.get("WorkflowTaskResult", &stale)["metadata"]["labels"][RESULT_LABEL], "true");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn in_another_context_or_after_a_cut_journal_undo_reverts_only_the_run_that_is_named() {
    let cluster = Cluster::shared();
    let [first, second] = ["first", "second"].map(|name| {
        let stale = cluster.supersede(name, 1).1;
        let run = cluster.run(&args(&["repair", "--yes"])).exits(0).json()["run"].as_str().unwrap().to_owned();
        (name, stale, run)
    });
    let phases = || [&first, &second].map(|(name, stale, _)| cluster.node(name, stale)["phase"].clone());

    let mut config: Value = serde_json::from_str(&fs::read_to_string(&cluster.kubeconfig).unwrap()).unwrap();
    (config["current-context"], config["contexts"][0]["name"]) = (json!("other"), json!("other"));
    let other = cluster.dir().join("other-context");
    fs::write(&other, config.to_string()).unwrap();
    assert!(cluster.run_with(&other, &UNDO).exits(2).stderr.contains("in context test, not other"));

    fs::write(folder(&cluster).join(format!("{}.jsonl", second.2)), "").unwrap();
    cluster.run(&UNDO).exits(2);
    assert_eq!(phases(), ["Error", "Error"]);
    let undone = cluster.run_with(&other, &["undo", &first.2, "--yes"]).exits(0);
    assert!(undone.stderr.contains(&format!("Run {} is the repair of", first.2)), "{undone}");
    assert_eq!(phases(), ["Pending", "Error"]);
}
