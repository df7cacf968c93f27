//! The ways in which MPIJobs, TrainJobs, PyTorchJobs and TFJobs get stuck.

mod evicted_unfinished;
mod eviction_outlook;
pub mod gang_deadlock;
mod launcher_lingering;
mod no_completion_time;
mod not_started;
mod reserved_env;
mod runtime_missing;
mod status_stale;
mod suspend_stuck;
mod worker_dead;

use super::Rule;

pub const RULES: &[Rule] = &[
    evicted_unfinished::RULE,
    launcher_lingering::RULE,
    worker_dead::RULE,
    gang_deadlock::RULE,
    not_started::RULE,
    no_completion_time::RULE,
    runtime_missing::RULE,
    status_stale::RULE,
    suspend_stuck::RULE,
    reserved_env::RULE,
];
