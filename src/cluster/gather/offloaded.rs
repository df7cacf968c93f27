//! The nodes of offloaded workflows, through the Argo Server. They serve diagnosis only, so no plan reads them.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use super::{Reader, concurrently};
use crate::cluster::argo_server::ArgoServer;
use crate::k8s::kind::Kind;
use crate::k8s::meta::JobId;
use crate::kinds::argo::{Offload, Workflow};
use crate::snapshot::job::Job;
use crate::snapshot::search::{Depth, Need};

/// Failed workflows pile up, and each answer is megabytes.
const MOST_FAILED: usize = 50;

impl Reader<'_> {
    pub(super) async fn offloaded_nodes(&self) {
        let wanted = self.offloaded_workflows();
        if wanted.is_empty() {
            return;
        }
        let Some(server) = self.cluster.argo_server().await else { return };
        concurrently(wanted, async |id| {
            let served = match &server {
                Ok(server) => self.served_workflow(server, &id).await.map_err(|error| format!("{error:#}")),
                Err(error) => Err(format!("{error:#}")),
            };
            let mut snapshot = self.snapshot.borrow_mut();
            let Some(stored) = snapshot.objects.find_mut::<Workflow>(Kind::Workflow, &id.namespace, &id.name).next()
            else {
                return;
            };
            match served {
                Ok(served) => stored.take_nodes_of(served),
                Err(reason) => stored.offload = Offload::Unread(reason),
            }
        })
        .await;
    }

    fn offloaded_workflows(&self) -> Vec<JobId> {
        let seen = self.seen();
        let offloaded = seen
            .all::<Workflow>(Kind::Workflow)
            .filter(|it| it.lacks_nodes() && self.selection.includes(&seen, &it.meta));
        let (unfinished, mut failed): (Vec<_>, Vec<_>) = offloaded.partition(|workflow| !workflow.is_finished());
        failed.retain(|workflow| {
            workflow.stage().is_failed() && (self.depth == Depth::Why || self.selection.is_by_name())
        });
        failed.sort_by_key(|workflow| Reverse(workflow.finished_at));
        failed.truncate(MOST_FAILED);
        unfinished.into_iter().chain(failed).map(|workflow| JobId::of(&workflow.meta)).collect()
    }

    /// The server falls back on its archive, so only an answer with the uid and version that Kubernetes has is taken.
    async fn served_workflow(&self, server: &ArgoServer, id: &JobId) -> Result<Workflow> {
        let served = server.workflow(id).await?;
        let is_current = || {
            let seen = self.seen();
            let mut stored = seen.named(Kind::Workflow, &id.namespace, &id.name);
            stored.any(|stored| {
                (&stored.uid, &stored.resource_version) == (&served.meta.uid, &served.meta.resource_version)
            })
        };
        if !is_current() {
            // A busy workflow has moved on since it was listed.
            self.get(Kind::Workflow, Some(&id.namespace), &id.name, Need::Optional).await;
        }
        ensure!(
            is_current(),
            "the Argo Server gave another version of it, as it does from its archive when ARGO_TOKEN is refused"
        );
        ensure!(!served.lacks_nodes(), "the Argo Server has no access to the database");
        Ok(served)
    }
}
