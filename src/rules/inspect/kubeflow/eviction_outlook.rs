//! Whether an MPIJob that is marked Failed by an eviction is really over. The mark stays even if the job runs on.

use std::time::Duration;

use crate::kinds::batch::Batch;
use crate::kinds::kubeflow::ReplicaJob;
use crate::rules::inspect::prelude::*;

/// The longest that a batch Job waits before it replaces a failed pod.
const LONGEST_BACK_OFF: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    Over,
    /// Nothing is wrong with it but the mark, which the operator has yet to replace.
    Succeeded,
    Suspended,
    Recovering,
    Elastic,
    LauncherRuns,
    LauncherRetries,
}

impl Outlook {
    pub fn of(context: &Context, job: &ReplicaJob, pods: &[&Pod]) -> Self {
        let launcher = Batch::of(context.snapshot, &job.meta, Kind::Job, &job.launcher_name());
        let ending = launcher.and_then(|launcher| launcher.ending());
        let (workers, launchers): (Vec<&Pod>, Vec<&Pod>) = pods.iter().partition(|pod| job.is_worker(pod));
        let is_launcher_pod = |pod: &&&Pod| pod.meta.controller().is_some_and(|owner| owner.kind() == Some(Kind::Job));
        let has_succeeded = launchers.iter().filter(is_launcher_pod).any(|pod| pod.status.phase == "Succeeded");
        if has_succeeded || ending.is_some_and(|ending| ending.name == "Complete") {
            return Self::Succeeded;
        }
        // The condition outlasts the field until the operator has seen the resume.
        if job.spec.run_policy.suspend || job.status.conditions.first_true(&["Suspended"]).is_some() {
            return Self::Suspended;
        }
        let may_launch = launcher.is_some() && ending.is_none();

        // The status and the pods can each be behind the other, so either may show that the job lives.
        let live_workers = job.active("Worker").max(workers.iter().filter(|pod| pod.is_live()).count() as u32);
        let are_all_back = live_workers >= job.worker_count().max(1);
        // The operator creates any worker that is missing, and only a dead one that remains is never replaced.
        let are_coming_back = context.snapshot.has_pods_of(job)
            && (may_launch || job.started_at() > job.stage().since)
            && workers.iter().all(|pod| pod.status.phase != "Failed" || pod.meta.is_terminating());
        if are_coming_back || (are_all_back && !workers.iter().any(|pod| pod.is_evicted())) {
            return Self::Recovering;
        }
        let runs = job.status.conditions.first_true(&["Running"]).is_some()
            || job.active("Launcher") > 0
            || launchers.iter().any(|pod| pod.is_running());
        let last_try = launchers.iter().max_by_key(|pod| pod.meta.creation_timestamp);
        let backs_off =
            last_try.is_some_and(|pod| pod.is_finished() && !context.older_than(pod.last_changed(), LONGEST_BACK_OFF));
        if job.derived.elastic && (runs || ending.is_none()) {
            Self::Elastic
        } else if runs {
            Self::LauncherRuns
        } else if may_launch && backs_off {
            Self::LauncherRetries
        } else {
            Self::Over
        }
    }

    /// Why the job may carry on, where a person can know better.
    pub fn doubt(self) -> Option<&'static str> {
        match self {
            Self::Over | Self::Succeeded | Self::Suspended => None,
            Self::Recovering => Some("every worker is running again, or on its way, so the job may well carry on"),
            Self::Elastic => Some("it is elastic and its launcher has not ended, so it may carry on"),
            Self::LauncherRuns => {
                Some("its launcher is still running: usually it hangs, but an elastic job may carry on")
            }
            Self::LauncherRetries => Some("its launcher Job is about to try again, and ends the job if it gives up"),
        }
    }

    /// Why no patch is right, whatever the flags.
    pub fn objection(self) -> Option<&'static str> {
        match self {
            Self::Succeeded => Some("its launcher has succeeded, and a patch would leave the job Failed for good"),
            Self::Suspended => Some("the job is suspended or only just resumed, and will run again"),
            Self::Over | Self::Recovering | Self::Elastic | Self::LauncherRuns | Self::LauncherRetries => None,
        }
    }
}
