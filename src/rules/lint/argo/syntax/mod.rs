//! The small languages inside Argo's string fields. Nothing here knows about YAML.

pub mod depends;
pub mod duration;
pub mod expr;
pub mod pattern;
pub mod schedule;
pub mod tag;
pub mod variable;
pub mod when;
