//! Argo's CronWorkflow.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::k8s::kind::Kind;
use crate::k8s::meta::{Condition, Conditions, JobId, Meta};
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
    /// The longest that its schedules can go without a run, unless a `when` may skip runs.
    longest_gap_seconds: Option<i64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Spec {
    concurrency_policy: String,
    suspend: bool,
    stop_strategy: Option<StopStrategy>,
    #[serde(skip_serializing)]
    when: String,
    #[serde(skip_serializing)]
    schedule: String,
    #[serde(skip_serializing)]
    schedules: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct StopStrategy {}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Status {
    active: Vec<ActiveRun>,
    last_scheduled_time: Option<Timestamp>,
    phase: String,
    conditions: Conditions,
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
        let schedules =
            std::mem::take(&mut self.spec.schedules).into_iter().chain([std::mem::take(&mut self.spec.schedule)]);
        if let Some(gap) = schedules.filter_map(|schedule| longest_gap(&schedule)).min()
            && when.is_empty()
        {
            self.derived.longest_gap_seconds = Some(gap.as_secs());
        }
    }

    /// The controller's complaint about its spec, or about its last try at a run.
    pub fn error(&self) -> Option<&Condition> {
        self.status.conditions.first_true(&["SpecError", "SubmissionError"])
    }

    pub fn has_run(&self) -> bool {
        self.status.last_scheduled_time.is_some()
    }

    /// The time by which another run must have begun. An edit may have resumed it.
    pub fn due_by(&self) -> Option<Timestamp> {
        let last = self.status.last_scheduled_time.max(self.meta.stored_at()).max(self.meta.last_edited())?;
        last.checked_add(SignedDuration::from_secs(self.derived.longest_gap_seconds?)).ok()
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

/// A bound, from the widest field that is not `*`. A change to daylight saving time can skip a day's run.
fn longest_gap(schedule: &str) -> Option<SignedDuration> {
    let words: Vec<&str> = schedule.split_whitespace().filter(|word| !word.contains("TZ=")).collect();
    let is_any = |field: &str| matches!(field, "*" | "?");
    let days = |days: i64| Some(SignedDuration::from_hours(24 * days + 1));
    match words[..] {
        ["@every", interval] => interval.parse().ok(),
        ["@hourly"] => Some(SignedDuration::from_hours(2)),
        ["@daily" | "@midnight"] => days(2),
        ["@weekly"] => days(7),
        ["@monthly"] => days(31),
        [_, _, _, month, _] if !is_any(month) => None,
        [_, _, day, _, _] if !is_any(day) => days(62),
        [_, _, _, _, weekday] if !is_any(weekday) => days(14),
        [_, hour, _, _, _] if !is_any(hour) => days(2),
        [_, _, _, _, _] => Some(SignedDuration::from_hours(2)),
        _ => None,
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
