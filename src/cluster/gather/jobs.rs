//! The selected jobs, and the workflows that they wait for.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::{Depth, Need, Query, Reader, concurrently};
use crate::model::kind::Kind;

impl Reader<'_> {
    /// Returns the selected kinds that the cluster serves.
    pub(super) async fn jobs(&self) -> Result<Vec<Kind>> {
        let mut kinds: Vec<Kind> = Kind::JOBS.into_iter().filter(|kind| self.selection.wants_kind(*kind)).collect();
        for (kind, error) in self.cluster.discover(&kinds).await {
            self.fail(kind, self.namespace(), &error, Need::Essential);
            kinds.retain(|other| *other != kind);
        }
        let mut served = Vec::new();
        for kind in kinds {
            match self.cluster.served(kind).await? {
                Some(_) => served.push(kind),
                None if self.selection.wanted.is_empty() => {
                    _ = self.snapshot.borrow_mut().coverage.not_installed.insert(kind);
                }
                None => bail!("the server does not serve {}: the CRD of {kind} is not installed", kind.resource()),
            }
        }
        concurrently(served.iter().copied(), async |kind| self.jobs_of(kind).await).await;
        Ok(served)
    }

    async fn jobs_of(&self, kind: Kind) {
        match (self.selection.names(kind).zip(self.namespace()), &self.selection.labels) {
            (Some((names, namespace)), _) => {
                concurrently(names, async |name| self.get(kind, namespace, name, Need::Essential).await).await
            }
            (None, Some(labels)) => {
                _ = self.list(kind, self.namespace(), &Query::labelled(labels.as_str()), Need::Essential).await;
            }
            (None, None) => self.list_all(kind, self.namespace(), Need::Essential).await,
        }
    }

    /// The namespace and name of each run that a CronWorkflow waits for.
    pub(super) fn awaited_runs(&self) -> BTreeSet<(String, String)> {
        let seen = self.seen();
        let runs = seen
            .crons
            .iter()
            .flat_map(|cron| cron.awaited_runs().iter().map(|run| (cron.meta.namespace.clone(), run.name.clone())));
        runs.filter(|(_, name)| !name.is_empty()).collect()
    }

    pub(super) async fn related_workflows(&self) {
        let mut runs = self.awaited_runs();
        runs.retain(|(namespace, name)| self.is_unasked(namespace, name));
        if self.selection.is_by_name() {
            concurrently(runs, async |(namespace, name)| {
                self.get(Kind::Workflow, &namespace, &name, Need::Evidence).await
            })
            .await;
        } else if !runs.is_empty() {
            self.list_all(Kind::Workflow, self.namespace(), Need::Evidence).await;
        }
        if self.depth == Depth::Explain {
            self.lock_holders().await;
        }
    }

    fn is_unasked(&self, namespace: &str, workflow: &str) -> bool {
        let seen = self.seen();
        let known = seen.coverage.basis(Kind::Workflow, namespace, workflow).is_some()
            || seen.coverage.failed(Kind::Workflow, namespace);
        !known && seen.named(Kind::Workflow, namespace, workflow).next().is_none()
    }

    /// One live holder settles it. Only without one is the whole namespace read, since any workflow may hold the lock.
    async fn lock_holders(&self) {
        let awaited: Vec<(String, Vec<(String, String)>)> = {
            let seen = self.seen();
            let waiters = seen.workflows.iter().filter(|workflow| self.selection.includes(&seen, &workflow.meta));
            let holders = |lock: &crate::model::workflow::Lock| {
                lock.holders().map(|holder| (holder.namespace.to_owned(), holder.name.to_owned())).collect()
            };
            waiters
                .flat_map(|workflow| workflow.awaited_locks())
                .map(|(lock, _)| (lock.namespace().to_owned(), holders(lock)))
                .collect()
        };
        let holders: BTreeSet<_> = awaited
            .iter()
            .flat_map(|(_, holders)| holders)
            .filter(|(namespace, name)| self.is_unasked(namespace, name))
            .collect();
        concurrently(holders, async |(namespace, name)| {
            self.get(Kind::Workflow, namespace, name, Need::Evidence).await
        })
        .await;

        let unsettled: BTreeSet<&String> = {
            let seen = self.seen();
            let holds = |(namespace, name): &(String, String)| {
                let mut named = seen.workflows.named(Kind::Workflow, namespace, name);
                named.any(|workflow| !workflow.is_finished() && workflow.ended_holders().next().is_none())
            };
            let doubtful = awaited.iter().filter(|(_, holders)| !holders.iter().any(holds));
            let namespaces = doubtful
                .flat_map(|(namespace, holders)| holders.iter().map(|(namespace, _)| namespace).chain([namespace]));
            namespaces.filter(|namespace| self.is_unasked(namespace, "")).collect()
        };
        concurrently(unsettled, async |namespace| self.list_all(Kind::Workflow, Some(namespace), Need::Evidence).await)
            .await;
    }
}
