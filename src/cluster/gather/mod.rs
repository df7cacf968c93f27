//! Reads the selected jobs, and then only the evidence that those jobs need.
//!
//! The order matters. A controller creates a pod before it records it in a status, so jobs are read before pods;
//! and an owner is created before its pod, so JobSets and Jobs are read after.

mod explanations;
mod helpers;
mod jobs;
mod pods;
mod second_look;

use std::cell::{Cell, Ref, RefCell};

use anyhow::Result;
use futures_util::StreamExt;
use indicatif::ProgressBar;

use super::{Cluster, Error, Query};
use crate::model::coverage::{Basis, Gap, Listing};
use crate::model::kind::Kind;
use crate::model::selection::Selection;
use crate::model::snapshot::Snapshot;

const READS_AT_ONCE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Just before a write, which has direct GETs of its own.
    Recheck,
    /// All that a remedy can rest on.
    Plan,
    /// Also events, controllers and runtimes.
    Explain,
}

/// What a failed read means for the run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Essential,
    Evidence,
    Optional,
}

/// A failed read becomes a gap in the snapshot. The only error is a kind that was asked for and is not installed.
pub async fn gather(
    cluster: &Cluster,
    selection: &Selection,
    depth: Depth,
    progress: &ProgressBar,
) -> Result<Snapshot> {
    let reader =
        Reader { cluster, selection, depth, progress, snapshot: RefCell::default(), unresponsive: Cell::new(false) };
    let kinds = reader.jobs().await?;
    reader.snapshot.borrow_mut().taken_at = Some(cluster.now());
    reader.related_workflows().await;
    reader.pods(&kinds).await;
    reader.helpers().await;
    if depth >= Depth::Plan {
        reader.second_look().await;
    }
    if depth == Depth::Explain {
        reader.explanations().await;
    }
    Ok(reader.snapshot.into_inner())
}

struct Reader<'a> {
    cluster: &'a Cluster,
    selection: &'a Selection,
    depth: Depth,
    progress: &'a ProgressBar,
    snapshot: RefCell<Snapshot>,
    /// The server has hung, gone or refused our credentials, so optional reads are not worth their wait.
    unresponsive: Cell<bool>,
}

async fn concurrently<T>(items: impl IntoIterator<Item = T>, read: impl AsyncFn(T)) {
    futures_util::stream::iter(items).for_each_concurrent(READS_AT_ONCE, |item| read(item)).await;
}

impl Reader<'_> {
    fn seen(&self) -> Ref<'_, Snapshot> {
        self.snapshot.borrow()
    }

    fn namespace(&self) -> Option<&str> {
        self.selection.namespace.as_deref()
    }

    fn fail(&self, kind: Kind, namespace: Option<&str>, error: &Error, need: Need) {
        self.unresponsive.set(self.unresponsive.get() || error.is_general());
        if need != Need::Optional {
            let (namespace, message) = (namespace.map(str::to_owned), error.to_string());
            self.snapshot.borrow_mut().coverage.record_gap(Gap {
                kind,
                namespace,
                message,
                essential: need == Need::Essential,
            });
        }
    }

    fn record(&self, kind: Kind, namespace: Option<&str>, only: Option<&str>) {
        let listing = Listing {
            kind,
            namespace: namespace.map(str::to_owned),
            only: only.map(str::to_owned),
            basis: Basis::Listed,
        };
        self.snapshot.borrow_mut().coverage.record(listing);
    }

    /// Adds what matches to the snapshot, and says whether that was all of it.
    async fn list(&self, kind: Kind, namespace: Option<&str>, query: &Query, need: Need) -> bool {
        if need == Need::Optional && self.unresponsive.get() {
            return false;
        }
        self.progress.set_message(kind.names().plural);
        let listed = self.cluster.list(kind, namespace, query, |from, json| {
            self.snapshot.borrow_mut().add(from, json);
            self.progress.inc(1);
        });
        listed.await.map_err(|error| self.fail(kind, namespace, &error, need)).is_ok()
    }

    async fn list_all(&self, kind: Kind, namespace: Option<&str>, need: Need) {
        if self.list(kind, namespace, &Query::default(), need).await {
            self.record(kind, namespace, None);
        }
    }

    /// Adds the object if it exists, and records that it was looked for.
    async fn get(&self, kind: Kind, namespace: &str, name: &str, need: Need) {
        match self.cluster.get(kind, namespace, name).await {
            Ok(found) => {
                if let Some((from, json)) = found {
                    self.snapshot.borrow_mut().add(from, &json);
                }
                self.record(kind, Some(namespace), Some(name));
            }
            Err(error) => self.fail(kind, Some(namespace), &error, need),
        }
    }
}
