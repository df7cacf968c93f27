//! Kubernetes' own Job, and JobSet, which is made of Jobs. Either may be a part of a larger job.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::k8s::keys;
use crate::k8s::kind::Kind;
use crate::k8s::meta::{Condition, Conditions, Meta};
use crate::k8s::pod::Pod;
use crate::k8s::view::view;
use crate::snapshot::Snapshot;
use crate::snapshot::graph::Graph;
use crate::snapshot::job::{Job, Stage, other_manager};
use crate::snapshot::search::{Depth, Search, Want, Which, selector};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Batch {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: Spec,
    status: Status,
}
view!(Batch);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Spec {
    pub suspend: bool,
    managed_by: String,
    manual_selector: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Status {
    conditions: Conditions,
    start_time: Option<Timestamp>,
    succeeded: u32,
}

impl Batch {
    /// The JobSet or Job of this name, if `owner` controls it.
    pub fn of<'a>(snapshot: &'a Snapshot, owner: &Meta, kind: Kind, name: &str) -> Option<&'a Self> {
        snapshot.find::<Self>(kind, &owner.namespace, name).find(|batch| batch.meta.is_controlled_by(owner))
    }

    /// A Job says `Complete`, a JobSet `Completed`.
    pub fn ending(&self) -> Option<&Condition> {
        self.status.conditions.first_true(&["Complete", "Completed", "Failed"])
    }
}

/// The Jobs of the JobSet that has this object's name.
pub fn jobs_of_set(set: &Meta) -> Want {
    let labelled = Which::labelled(selector(keys::JOBSET_NAME, Some(&set.name)));
    Want::evidence(Search::new(Kind::Job, Some(&set.namespace), labelled), Depth::Recheck)
}

impl Job for Batch {
    fn stage(&self) -> Stage<'_> {
        match self.ending() {
            Some(ending) => Stage::finished(&ending.name, ending.since()),
            None => Stage::unfinished("Active", self.spec.suspend, self.started_at().or(self.meta.creation_timestamp)),
        }
    }

    fn pod_searches(&self) -> Vec<Search> {
        let Meta { kind, namespace, name, .. } = &self.meta;
        if self.spec.manual_selector && self.ending().is_none() {
            // Its pods have only the user's labels, so only their owner references tell.
            return vec![Search::new(Kind::Pod, Some(namespace), Which::All)];
        }
        Search::pods(*kind, Some(namespace), Some(name)).into_iter().collect()
    }

    fn wants(&self, _: &Graph) -> Vec<Want> {
        if self.meta.kind == Kind::JobSet { vec![jobs_of_set(&self.meta)] } else { Vec::new() }
    }

    fn started_at(&self) -> Option<Timestamp> {
        self.status.start_time.max(self.status.conditions.get("Suspended").and_then(Condition::since))
    }

    fn foreign_manager(&self) -> Option<&str> {
        let is_set = self.meta.kind == Kind::JobSet;
        let usual = if is_set { "jobset.sigs.k8s.io/jobset-controller" } else { "kubernetes.io/job-controller" };
        other_manager(&self.spec.managed_by, usual)
    }

    /// A list leaves succeeded pods out, so the count must show that a retry may have got through.
    fn has_replaced(&self, pod: &Pod) -> bool {
        pod.is_finished() && self.status.succeeded > 0
    }
}
