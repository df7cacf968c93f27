//! What only jobs that wait need: the pods on the Nodes that they could use, and a few Normal events.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::{Query, Reader, concurrently};
use crate::k8s::kind::Kind;
use crate::k8s::meta::Meta;
use crate::k8s::pod::Pod;
use crate::k8s::table::Controller;
use crate::k8s::view::{View, decode};
use crate::kinds::occupancy::Census;
use crate::kinds::waiting::{NO_SCALE_UP, NOT_ENQUEUED, NOT_PROVISIONED, SCALE_UPS, Waits};
use crate::snapshot::Snapshot;
use crate::snapshot::search::Need;

/// For more Nodes than this, one list of pods is quicker than a list for each.
const MOST_LISTS_OF_PODS: usize = 8;
const UNFINISHED: &str = "status.phase!=Succeeded,status.phase!=Failed";

/// An object's kind, namespace and name, as an event gives them.
pub(super) type Involved = (&'static str, String, String);

pub(super) struct Leads {
    contested_nodes: BTreeSet<String>,
    /// Each reason of a Normal event that would be quoted, with the kind that it is about.
    notices: Vec<(&'static str, Kind)>,
    /// The claims and PodGroups that are waited for.
    pub obstacles: Vec<Involved>,
    pub controllers: BTreeSet<&'static Controller>,
}

pub(super) fn involved(meta: &Meta) -> Involved {
    (meta.kind.info().kind, meta.namespace.clone(), meta.name.clone())
}

impl Leads {
    pub(super) fn of(waits: &Waits, seen: &Snapshot) -> Self {
        let claims: BTreeSet<Involved> = waits.claims.iter().map(|claim| involved(&claim.meta)).collect();
        let groups = waits.groups.iter().filter(|group| group.is_queued());
        let groups: Vec<Involved> = groups.map(|group| involved(&group.meta)).collect();

        let mut notices = Vec::new();
        if !waits.unschedulable.is_empty() {
            notices.extend(SCALE_UPS.into_iter().chain([NO_SCALE_UP]).map(|reason| (reason, Kind::Pod)));
        }
        if !claims.is_empty() {
            notices.extend(NOT_PROVISIONED.map(|reason| (reason, Kind::PersistentVolumeClaim)));
        }
        if !groups.is_empty() {
            notices.push((NOT_ENQUEUED, Kind::VolcanoPodGroup));
        }
        Self {
            contested_nodes: waits.contested_nodes(seen),
            notices,
            obstacles: claims.into_iter().chain(groups).collect(),
            controllers: waits.controllers.clone(),
        }
    }
}

impl Reader<'_> {
    pub(super) async fn notices(&self, leads: &Leads) {
        concurrently(&leads.notices, async |(reason, kind)| {
            let query = Query::default().field("reason", reason).field("involvedObject.kind", kind.info().kind);
            self.list(Kind::Event, self.namespace(), &query, Need::Optional).await;
        })
        .await;
    }

    /// These pods never enter the snapshot, since they are no evidence about their own jobs.
    pub(super) async fn occupants(&self, leads: &Leads) {
        let nodes = &leads.contested_nodes;
        if nodes.is_empty() {
            return;
        }
        let (census, is_whole) = (RefCell::new(Census::default()), Cell::new(!self.unresponsive.get()));
        let count = async |query: Query| {
            if !is_whole.get() {
                return;
            }
            let listed = self.cluster.list(Kind::Pod, None, &query, |_, json| match decode::<Pod>(json) {
                Ok(mut pod) => {
                    pod.narrow();
                    census.borrow_mut().count(&self.seen(), &pod);
                }
                Err(_) => is_whole.set(false),
            });
            if listed.await.is_err() {
                is_whole.set(false);
            }
        };
        let unfinished = Query { fields: UNFINISHED.to_owned(), ..Query::default() };
        if nodes.len() > MOST_LISTS_OF_PODS {
            count(unfinished).await;
        } else {
            // The pods with no node show which gangs are incomplete. They go first, so that a refusal is met only once.
            count(unfinished.clone().field("spec.nodeName", "")).await;
            concurrently(nodes.iter().map(|node| unfinished.clone().field("spec.nodeName", node)), count).await;
        }
        if is_whole.get() {
            census.into_inner().record(&mut self.snapshot.borrow_mut(), nodes, false);
        }
    }
}
