//! What the flags and the config file decide for a run.

use std::collections::HashMap;

use super::fields::Schema;
use super::release::Releases;
use crate::finding::Severity;
use crate::rules::RuleFilter;

#[derive(Default)]
pub struct Settings {
    pub filter: RuleFilter,
    pub severities: HashMap<&'static str, Severity>,
    pub releases: Releases,
    /// The user's own definitions, which replace ours for the kinds that they define.
    pub crds: Schema,
    /// More variables that no job may set.
    pub reserved_env: Vec<String>,
}
