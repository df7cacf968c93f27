//! Rules about jobs that a queue or a gang scheduler holds back.

use super::Rule;

pub const RULES: &[Rule] = &[];
