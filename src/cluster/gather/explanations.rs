//! Optional evidence: Warning events, and the controllers' Deployments. A run that may not read them is still complete.

use std::collections::{BTreeSet, HashSet};

use super::{Need, Query, Reader, concurrently};
use crate::model::controller::Controller;
use crate::model::kind::Kind;
use crate::model::meta::Meta;

/// For a named job, events are asked for by object, and for no more than this many.
const MOST_OBJECTS: usize = 12;

impl Reader<'_> {
    pub(super) async fn explanations(&self) {
        futures_util::join!(self.events(), self.controllers());
    }

    async fn events(&self) {
        // Those of a pod that runs well or has succeeded explain nothing.
        let objects: Vec<(&str, String, String)> = {
            let seen = self.seen();
            let jobs = seen.jobs().filter(|job| self.selection.includes(&seen, job.meta()));
            let jobs = jobs.filter(|job| !job.stage().finished || job.meta().is_terminating()).map(|job| job.meta());
            let batches = seen.batches.iter().filter(|batch| batch.ending().is_none()).map(|batch| &batch.meta);
            let mut pods: Vec<_> = seen.pods.iter().filter(|pod| pod.is_unwell()).collect();
            pods.sort_by_key(|pod| pod.is_finished());
            let key = |meta: &Meta| (meta.kind.names().kind, meta.namespace.clone(), meta.name.clone());
            jobs.chain(pods.into_iter().map(|pod| &pod.meta)).chain(batches).map(key).collect()
        };
        let warnings = Query::default().field("type", "Warning");
        if self.selection.is_by_name() {
            concurrently(objects.iter().take(MOST_OBJECTS), async |(kind, namespace, name)| {
                let query = warnings.clone().field("involvedObject.kind", kind).field("involvedObject.name", name);
                self.list(Kind::Event, Some(namespace), &query, Need::Optional).await;
            })
            .await;
        } else if !objects.is_empty() {
            self.list(Kind::Event, self.namespace(), &warnings, Need::Optional).await;
            let ours: HashSet<_> = objects.iter().map(|(kind, namespace, name)| (*kind, namespace, name)).collect();
            let events = &mut self.snapshot.borrow_mut().events;
            events.retain(|event| {
                ours.contains(&(&event.involved_object.kind, &event.meta.namespace, &event.involved_object.name))
            });
        }
    }

    async fn controllers(&self) {
        let needed: BTreeSet<Controller> =
            self.seen().jobs().flat_map(|job| Controller::of(job.meta())).copied().collect();
        let usual = needed.iter().map(|controller| controller.usual_name_and_label());
        let queries: Vec<Query> = match self.selection.is_by_name() {
            true => usual.flat_map(|(name, label)| [Query::named(name), Query::labelled(label)]).collect(),
            false => usual.take(1).map(|_| Query::default()).collect(),
        };
        concurrently(&queries, async |query| {
            // Whoever may read one namespace only may have a controller of their own in it.
            if !self.list(Kind::Deployment, None, query, Need::Optional).await && self.namespace().is_some() {
                self.list(Kind::Deployment, self.namespace(), query, Need::Optional).await;
            }
        })
        .await;
    }
}
