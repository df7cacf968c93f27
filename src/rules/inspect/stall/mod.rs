//! The rules that keep a promise: a job that gets nowhere always has a reason, or is said to have none that is known.
//! They run last, and most speak only where no earlier rule has.

mod agent_silent;
mod lock_wait;
mod outlives_work;
mod progress_stale;
mod retry_wait;
mod suspended;
pub mod unexplained;

use super::{Context, Rule};
use crate::activity::working_pods;
use crate::snapshot::job::{Job, Progress};

pub const RULES: &[Rule] = &[
    outlives_work::RULE,
    progress_stale::RULE,
    agent_silent::RULE,
    suspended::RULE,
    lock_wait::RULE,
    retry_wait::RULE,
    unexplained::RULE,
];

/// Whether the job is meant to be running, and no rule has found it held up.
fn is_open(context: &Context, job: &dyn Job) -> bool {
    let meta = job.meta();
    job.stage().progress == Progress::Active
        && meta.stored_at().is_some()
        && !meta.is_terminating()
        && context.obstacle_of(meta).is_none()
}

fn is_open_and_idle(context: &Context, job: &dyn Job) -> bool {
    is_open(context, job) && working_pods(job, context.graph).is_empty()
}
