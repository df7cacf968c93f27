//! What was seen and what was not, so that absent is never mistaken for unknown.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::kind::Kind;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Coverage {
    listed: BTreeSet<Listing>,
    pub gaps: Vec<Gap>,
    /// Kinds of job that the cluster does not serve. They are passed over, with any pods that name them.
    pub not_installed: BTreeSet<Kind>,
}

/// A list that is complete.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Listing {
    pub kind: Kind,
    /// `None` is every namespace.
    #[serde(default)]
    pub namespace: Option<String>,
    /// The one name that was asked for: the object's own or, for pods and helpers, their job's.
    #[serde(default)]
    pub only: Option<String>,
    #[serde(default)]
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// An API server answered.
    #[default]
    Listed,
    /// A file holds one such object, and is taken to hold them all.
    Inferred,
}

/// A read that failed. It outranks any listing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    pub kind: Kind,
    #[serde(default)]
    pub namespace: Option<String>,
    #[serde(default)]
    pub message: String,
    /// The selected jobs or their pods, without which the run has not done its job.
    #[serde(default)]
    pub essential: bool,
}

impl Gap {
    pub fn covers(&self, kind: Kind, namespace: &str) -> bool {
        self.kind == kind && (!kind.is_namespaced() || self.namespace.as_ref().is_none_or(|own| own == namespace))
    }
}

impl Coverage {
    pub fn record(&mut self, mut listing: Listing) {
        listing.namespace.take_if(|_| !listing.kind.is_namespaced());
        self.listed.insert(listing);
    }

    pub fn record_gap(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.listed.extend(other.listed);
        self.not_installed.extend(other.not_installed);
        other.gaps.into_iter().for_each(|gap| self.record_gap(gap));
    }

    /// A dump of a whole cluster would otherwise lend a snapshot the names of all its namespaces.
    pub fn forget_inferred_outside(&mut self, namespaces: &HashSet<&str>) {
        let is_outside = |listing: &Listing| listing.namespace.as_deref().is_some_and(|own| !namespaces.contains(own));
        self.listed.retain(|listing| listing.basis == Basis::Listed || !is_outside(listing));
    }

    pub fn failed(&self, kind: Kind, namespace: &str) -> bool {
        self.gaps.iter().any(|gap| gap.covers(kind, namespace))
    }

    /// Why an object of this kind that we lack may be taken to be absent, if it may.
    pub fn basis(&self, kind: Kind, namespace: &str, name: &str) -> Option<Basis> {
        let scopes = [(None, None), (Some(namespace), None), (Some(namespace), Some(name)), (None, Some(name))];
        let has = |basis: &Basis| {
            scopes.iter().any(|(namespace, only)| {
                let (namespace, only) = (namespace.map(str::to_owned), only.map(str::to_owned));
                self.listed.contains(&Listing { kind, namespace, only, basis: *basis })
            })
        };
        [Basis::Listed, Basis::Inferred].into_iter().find(has).filter(|_| !self.failed(kind, namespace))
    }

    /// Whether every object of the kind in the namespace was seen.
    pub fn has_all(&self, kind: Kind, namespace: &str) -> bool {
        self.basis(kind, namespace, "").is_some()
    }
}
