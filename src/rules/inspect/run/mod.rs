//! Findings about the run itself, and not about one job's state.

pub mod controller_down;
mod not_checked;
mod unreadable;

use std::collections::BTreeSet;

use super::{Context, Verdict};
use crate::model::job::Job;
use crate::model::kind::Kind;
use crate::model::selection::Selection;
use crate::rules::Rule;

pub const PAGES: &[Rule] = &[controller_down::PAGE, not_checked::PAGE, unreadable::PAGE];

/// A finding for each thing that keeps the run from being complete.
pub fn gaps(
    context: &Context,
    selection: &Selection,
    jobs: &[&dyn Job],
    unseen: BTreeSet<(Kind, String)>,
) -> Vec<Verdict> {
    unreadable::check(context, selection).chain(not_checked::check(context, selection, jobs, unseen)).collect()
}
