//! Kueue, in v1beta1 and v1beta2: its objects, and its arithmetic of quotas.

pub mod demand;
pub mod ledger;
pub mod queues;
pub mod refusal;
pub mod workload;

use crate::k8s::keys;
use crate::k8s::kind::Kind;
use crate::k8s::pod::Pod;
use crate::snapshot::job::{Job, Progress};

/// Whether it is suspended in the way in which Kueue holds a job back.
pub fn is_suspended(job: &dyn Job) -> bool {
    let is_known_to_kueue = !matches!(job.meta().kind, Kind::Workflow | Kind::CronWorkflow | Kind::VolcanoJob);
    is_known_to_kueue && job.stage().progress == Progress::Suspended
}

pub fn queue_name(job: &dyn Job) -> Option<&str> {
    job.meta().labels.get(keys::QUEUE_NAME)
}

/// Whether the job or its pods show that they wait for Kueue.
pub fn holds_back(job: &dyn Job, pods: &[&Pod]) -> bool {
    (is_suspended(job) && queue_name(job).is_some()) || pods.iter().any(|pod| pod.awaits_kueue())
}
