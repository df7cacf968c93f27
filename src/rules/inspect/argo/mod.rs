//! The ways in which Argo's Workflows and CronWorkflows get stuck.

mod completed_unfinished_nodes;
mod container_unfinished;
mod cron_blocked;
mod cron_silent;
mod daemon_deadlock;
mod finalizer_stuck;
mod lock_deadlock;
mod lock_stale;
mod never_started;
mod node_patch;
mod parent_unfinished;
mod pod_finalizer_stuck;
mod pod_finished;
mod pod_missing;
mod pod_terminating;
mod postponed;
mod resubmit_stuck;
mod root_cause;
mod shutdown_stuck;
mod size_limit;
mod superseded_attempt;
mod task_result_incomplete;
mod unresolved_reference;

use std::time::Duration;

use super::Rule;

/// The controller's timers run every 10 seconds.
const A_FEW_SYNCS: Duration = Duration::from_secs(30);

pub const RULES: &[Rule] = &[
    superseded_attempt::RULE,
    pod_missing::RULE,
    container_unfinished::RULE,
    resubmit_stuck::RULE,
    task_result_incomplete::RULE,
    pod_finished::RULE,
    daemon_deadlock::RULE,
    parent_unfinished::RULE,
    unresolved_reference::RULE,
    lock_stale::RULE,
    lock_deadlock::RULE,
    never_started::RULE,
    postponed::RULE,
    pod_terminating::RULE,
    shutdown_stuck::RULE,
    finalizer_stuck::RULE,
    pod_finalizer_stuck::RULE,
    completed_unfinished_nodes::RULE,
    size_limit::RULE,
    cron_blocked::RULE,
    cron_silent::RULE,
];
