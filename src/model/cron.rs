//! Argo's CronWorkflow.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::job::{Fate, Job, Stage};
use super::meta::Meta;
use super::pod::Pod;
use super::view::view;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CronWorkflow {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    spec: Spec,
    status: Status,
    derived: Derived,
}
view!(CronWorkflow, derive_facts);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Derived {
    when_counts_runs: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Spec {
    concurrency_policy: String,
    suspend: bool,
    stop_strategy: Option<StopStrategy>,
    #[serde(skip_serializing)]
    when: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct StopStrategy {}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Status {
    active: Vec<ActiveRun>,
    last_scheduled_time: Option<Timestamp>,
    phase: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ActiveRun {
    pub name: String,
    pub uid: String,
}

impl CronWorkflow {
    fn derive_facts(&mut self) {
        let when = std::mem::take(&mut self.spec.when);
        self.derived.when_counts_runs |= when.contains("failed") || when.contains("succeeded");
    }

    /// Whether the next run depends on how the earlier ones ended.
    pub fn counts_runs(&self) -> bool {
        self.spec.stop_strategy.is_some() || self.derived.when_counts_runs
    }

    /// The runs that must end before another may start.
    pub fn awaited_runs(&self) -> &[ActiveRun] {
        let forbids = self.spec.concurrency_policy == "Forbid" && self.stage().name == "Scheduled";
        if forbids { &self.status.active } else { &[] }
    }
}

impl Job for CronWorkflow {
    fn meta(&self) -> &Meta {
        &self.meta
    }

    fn stage(&self) -> Stage<'_> {
        let stopped = self.status.phase == "Stopped";
        let name = match (stopped, self.spec.suspend) {
            (true, _) => "Stopped",
            (_, true) => "Suspended",
            _ => "Scheduled",
        };
        Stage { name, since: self.status.last_scheduled_time.or(self.meta.creation_timestamp), finished: stopped }
    }

    fn fate(&self, _: &Pod) -> Fate {
        Fate::Stays
    }
}
