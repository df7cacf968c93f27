//! Argo's CronWorkflow.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::k8s::kind::Kind;
use crate::k8s::meta::{JobId, Meta};
use crate::k8s::view::view;
use crate::snapshot::job::{Job, Progress, Stage};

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
        let forbids = self.spec.concurrency_policy == "Forbid" && self.stage().progress == Progress::Active;
        if forbids { &self.status.active } else { &[] }
    }
}

impl Job for CronWorkflow {
    fn stage(&self) -> Stage<'_> {
        let since = self.status.last_scheduled_time.or(self.meta.creation_timestamp);
        if self.status.phase == "Stopped" {
            Stage::finished("Stopped", since)
        } else {
            Stage::unfinished("Scheduled", self.spec.suspend, since)
        }
    }

    fn awaited_jobs(&self) -> Vec<JobId> {
        let named = self.awaited_runs().iter().filter(|run| !run.name.is_empty());
        named.map(|run| JobId::new(Kind::Workflow, &self.meta.namespace, &run.name)).collect()
    }
}
