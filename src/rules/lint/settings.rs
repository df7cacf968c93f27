//! What the flags and the config file decide for a run.

use std::collections::HashMap;

use super::release::Releases;
use crate::model::finding::Severity;
use crate::rules::RuleFilter;

#[derive(Default)]
pub struct Settings {
    pub filter: RuleFilter,
    pub severities: HashMap<&'static str, Severity>,
    pub releases: Releases,
    /// More variables that no job may set.
    pub reserved_env: Vec<String>,
}
