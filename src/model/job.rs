//! What differs between kinds of job, so that a rule about any job is written once.

use jiff::Timestamp;

use super::meta::Meta;
use super::pod::Pod;

pub const MULTIKUEUE: &str = "kueue.x-k8s.io/multikueue";

pub trait Job {
    fn meta(&self) -> &Meta;

    fn stage(&self) -> Stage<'_>;

    /// What the job's own policy means for one of its pods.
    fn fate(&self, pod: &Pod) -> Fate;

    /// When it was last started, retried or resumed.
    fn started_at(&self) -> Option<Timestamp> {
        None
    }

    /// The `managedBy` value, where it takes the job away from its usual controller.
    fn foreign_manager(&self) -> Option<&str> {
        None
    }

    /// Whether the job has gone on without this pod, as after a retry.
    fn has_replaced(&self, _: &Pod) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub struct Stage<'a> {
    /// As the job's own controller calls it.
    pub name: &'a str,
    pub since: Option<Timestamp>,
    pub finished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// At work, or left on purpose for its logs.
    Stays,
    /// Runs on after the job's end, since the policy is `None` (`explicitly`) or unset.
    Kept { explicitly: bool },
    /// Should have gone at this time.
    Leaked { since: Option<Timestamp> },
}
