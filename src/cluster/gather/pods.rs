//! The jobs' pods. The server filters them by the label that each controller itself finds them by.

use std::collections::BTreeSet;

use super::{Need, Query, Reader, concurrently};
use crate::model::keys;
use crate::model::kind::Kind;
use crate::model::label_selector::is_label_value;

fn job_label(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Workflow => Some(keys::WORKFLOW),
        Kind::TrainJob => Some(keys::JOBSET_NAME),
        Kind::CronWorkflow => None,
        _ => Some(keys::JOB_NAME),
    }
}

/// Selects one job's objects or, with no name or one that cannot be a label's value, every job's.
pub(super) fn of_job(label: &str, name: Option<&str>) -> String {
    name.filter(|name| is_label_value(name)).map_or(label.to_owned(), |name| format!("{label}={name}"))
}

impl Reader<'_> {
    pub(super) async fn pods(&self, kinds: &[Kind]) {
        let mut reads: BTreeSet<(&str, Option<String>)> = BTreeSet::new();
        for (kind, label) in kinds.iter().filter_map(|kind| Some((*kind, job_label(*kind)?))) {
            match self.selection.names(kind) {
                Some(names) => reads.extend(names.into_iter().map(|name| (label, Some(name.to_owned())))),
                None if self.may_have_pods(kind) => _ = reads.insert((label, None)),
                None => {}
            }
        }
        let by_name = self.selection.is_by_name();
        reads.extend(self.awaited_runs().into_iter().map(|(_, run)| (keys::WORKFLOW, by_name.then_some(run))));

        let needed = reads.iter().filter(|(label, name)| name.is_none() || !reads.contains(&(label, None)));
        concurrently(needed, async |(label, name)| {
            if self
                .list(Kind::Pod, self.namespace(), &Query::labelled(of_job(label, name.as_deref())), Need::Essential)
                .await
            {
                self.record(Kind::Pod, self.namespace(), name.as_deref());
            }
        })
        .await;
    }

    /// Whether any were found, or all were listed, so that a pod of none of them is an orphan.
    fn may_have_pods(&self, kind: Kind) -> bool {
        let seen = self.seen();
        seen.coverage.has_all(kind, self.namespace().unwrap_or_default())
            || seen.jobs().any(|job| job.meta().kind == kind)
    }
}
