//! `argo-cron-blocked`. A working controller makes this change itself, so it is stopped for the repair.

use serde_json::{Value, json};

use super::{Argo, Work, with};
use crate::controllers::{apply, assert_nothing_to_do, name};

impl Argo {
    /// A CronWorkflow that is due every few seconds, one run at a time.
    pub(super) fn submit_cron(&self, work: Work, more: Value) {
        let every = "@every 3s";
        let schedule = if self.version == "v4_1" { json!({"schedules": [every]}) } else { json!({"schedule": every}) };
        let workflow = json!({"entrypoint": "main", "templates": [work.template("main")]});
        let spec = with(schedule, with(json!({"concurrencyPolicy": "Forbid", "workflowSpec": workflow}), more));
        self.cluster.create(json!({"kind": "CronWorkflow", "metadata": {"name": "nightly"}, "spec": spec}));
    }

    fn active_runs(&self) -> Vec<String> {
        let cron = self.cluster.get("CronWorkflow", "nightly");
        let active = cron["status"]["active"].as_array().into_iter().flatten();
        active.map(|run| run["name"].as_str().unwrap().to_owned()).collect()
    }

    /// Stops the controller during the first run, and returns that run's name.
    fn stop_during_a_run(&mut self, more: Value) -> String {
        self.controller.start();
        self.submit_cron(Work::Held, more);
        self.run_until("a run is active", || !self.active_runs().is_empty());
        let run = self.active_runs().remove(0);
        self.await_node(&run, "Running");
        self.controller.stop();
        assert_nothing_to_do(&self.cluster, &["repair"]);
        run
    }

    /// As if the controller had died between ending the workflow and telling the CronWorkflow.
    fn end_behind_the_crons_back(&self, run: &str) {
        self.release(run);
        let ended = json!({"phase": "Succeeded", "finishedAt": crate::support::ago(600)});
        self.overwrite_node(run, ended.clone());
        let labels = json!({"workflows.argoproj.io/completed": "true", "workflows.argoproj.io/phase": "Succeeded"});
        self.cluster.patch("Workflow", run, json!({"metadata": {"labels": labels}, "status": ended}));
    }

    fn assert_repair_brings_the_next_run(&mut self, previous: &str) {
        apply(&self.cluster, "argo-cron-blocked", &["repair"]);
        assert_eq!(self.active_runs(), [""; 0]);
        self.controller.start();
        self.run_until("the next run is active", || self.active_runs().iter().any(|run| run != previous));
    }
}

prove!(the_next_run_follows_a_deleted_one on v2_8, v3_5, v3_7, v4_1);
fn the_next_run_follows_a_deleted_one(mut argo: Argo) {
    let run = argo.stop_during_a_run(json!({}));
    argo.cluster.delete("Workflow", &run);
    argo.assert_repair_brings_the_next_run(&run);
}

prove!(the_next_run_follows_a_finished_one on v2_8, v3_5, v3_7, v4_1);
fn the_next_run_follows_a_finished_one(mut argo: Argo) {
    let run = argo.stop_during_a_run(json!({}));
    argo.end_behind_the_crons_back(&run);
    argo.assert_repair_brings_the_next_run(&run);
}

// The controller counts a run when it takes it off the list. If `repair` did that, a run too many would follow.
prove!(a_run_that_a_stop_strategy_counts_is_left_on_the_list on v3_7, v4_1);
fn a_run_that_a_stop_strategy_counts_is_left_on_the_list(mut argo: Argo) {
    let run = argo.stop_during_a_run(json!({"stopStrategy": {"expression": "cronworkflow.succeeded >= 1"}}));
    argo.end_behind_the_crons_back(&run);
    assert_nothing_to_do(&argo.cluster, &["repair"]);

    argo.controller.start();
    argo.run_until("the cron stops", || argo.cluster.get("CronWorkflow", "nightly")["status"]["phase"] == "Stopped");
    assert_eq!(argo.cluster.list("Workflow").iter().map(name).collect::<Vec<_>>(), [run]);
}
