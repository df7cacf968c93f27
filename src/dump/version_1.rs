//! The coverage of a version 1 snapshot, which did not record the selector of a list.

use serde::Deserialize;

use crate::k8s::kind::Kind;
use crate::k8s::meta::Meta;
use crate::snapshot::Snapshot;
use crate::snapshot::coverage::Basis;
use crate::snapshot::search::{Search, Which};

#[derive(Deserialize)]
pub struct Listing {
    kind: Kind,
    namespace: Option<String>,
    /// The object's own name or, for pods and batch Jobs, their job's.
    only: Option<String>,
    #[serde(default)]
    pub basis: Basis,
}

impl Listing {
    /// What it really stood for, once the objects of its file are in the snapshot.
    pub fn searches(&self, snapshot: &Snapshot, file: usize) -> Vec<Search> {
        let namespace = self.namespace.as_deref();
        let is_within = |object: &Meta| {
            object.origin.is_some_and(|origin| origin.file == file)
                && namespace.is_none_or(|own| own == object.namespace)
        };
        let jobs = snapshot.jobs().filter(|job| {
            let meta = job.meta();
            is_within(meta) && meta.kind.has_remedies() && self.only.as_ref().is_none_or(|only| *only == meta.name)
        });
        if self.kind == Kind::Pod {
            // It held the pods of its own jobs, and no others.
            return jobs.flat_map(|job| job.pod_searches()).collect();
        }
        if self.kind == Kind::Job && self.only.is_some() {
            let owners = snapshot.pods().filter(|pod| is_within(&pod.meta)).filter_map(|pod| pod.meta.holder());
            let parts = owners.map(|(kind, owner)| (kind, owner.name.clone())).chain(jobs.flat_map(|job| job.parts()));
            let names = parts.filter(|(kind, _)| *kind == Kind::Job).map(|(_, name)| Which::Named(name));
            return names.map(|which| Search::new(Kind::Job, namespace, which)).collect();
        }
        vec![Search::new(self.kind, namespace, self.only.clone().map_or(Which::All, Which::Named))]
    }
}
