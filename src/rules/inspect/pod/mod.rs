//! Rules about the pods of any kind of job.

pub mod config_missing;
mod crash_loop;
mod disrupted;
pub mod image_pull;
pub mod kept;
pub mod leaked;
pub mod oom_killed;
mod orphaned;
mod quota;
pub mod terminating;
mod trouble;
mod unschedulable;

use super::Rule;

pub const RULES: &[Rule] = &[
    leaked::RULE,
    kept::RULE,
    orphaned::RULE,
    terminating::RULE,
    unschedulable::RULE,
    image_pull::RULE,
    config_missing::RULE,
    crash_loop::RULE,
    oom_killed::RULE,
    quota::RULE,
    disrupted::RULE,
];
