//! What a rule may ask about the world.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;

use crate::model::coverage::Basis;
use crate::model::kind::Kind;
use crate::model::meta::Meta;
use crate::model::ownership::Ownership;
use crate::model::pod::Pod;
use crate::model::selection::JobId;
use crate::model::snapshot::Snapshot;
use crate::model::suggest::Suggest;
use crate::model::text::span;
use crate::rules::RuleFilter;

/// The terms on which jobs are judged.
#[derive(Clone)]
pub struct Terms {
    pub now: Timestamp,
    pub grace: Duration,
    pub filter: RuleFilter,
    pub consent: Consent,
    pub suggest: Suggest,
}

/// Remedies that need a person's judgement, and that the person asked for.
#[derive(Clone, Copy, Default)]
pub struct Consent {
    pub even_if_running: bool,
    pub include_kept: bool,
    pub include_unowned: bool,
    /// This is the second judgement, just before a write, when the plan's earlier writes may have been made.
    pub plan_confirmed: bool,
}

/// A rule's question whether something is absent, and how far the answer can be trusted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Consulted {
    pub kind: Kind,
    pub namespace: String,
    pub basis: Option<Basis>,
}

pub struct Context<'a> {
    pub snapshot: &'a Snapshot,
    pub ownership: Ownership<'a>,
    pub terms: &'a Terms,
    consulted: RefCell<BTreeSet<Consulted>>,
}

impl<'a> Context<'a> {
    pub fn new(snapshot: &'a Snapshot, terms: &'a Terms) -> Self {
        Self { snapshot, ownership: Ownership::of(snapshot), terms, consulted: RefCell::default() }
    }

    /// Whether the state has outlasted the grace period. One that cannot be dated has not.
    pub fn lasted(&self, since: Option<Timestamp>) -> bool {
        self.older_than(since, self.terms.grace)
    }

    pub fn older_than(&self, since: Option<Timestamp>, age: Duration) -> bool {
        since
            .and_then(|since| Duration::try_from(self.terms.now.duration_since(since)).ok())
            .is_some_and(|found| found >= age)
    }

    /// "9h".
    pub fn age(&self, since: Option<Timestamp>) -> String {
        since.map_or_else(|| "some time".to_owned(), |since| span(since, self.terms.now))
    }

    /// Whether an object that the snapshot lacks is absent, and not merely unseen.
    ///
    /// Asking is recorded: a "no" becomes a `not-checked` note, and a "yes" that is only inferred is said so.
    pub fn knows(&self, kind: Kind, namespace: &str, name: &str) -> bool {
        let basis = self.snapshot.coverage.basis(kind, namespace, name);
        let namespace = if kind.is_namespaced() { namespace } else { "" };
        self.consulted.borrow_mut().insert(Consulted { kind, namespace: namespace.to_owned(), basis });
        basis.is_some()
    }

    pub fn knows_pods_of(&self, job: &Meta) -> bool {
        self.knows(Kind::Pod, &job.namespace, &job.name)
    }

    pub fn take_consulted(&self) -> BTreeSet<Consulted> {
        self.consulted.take()
    }

    /// The job's pods, less those whose annotation silences the rule.
    pub fn pods_for(&self, rule: &str, job: &'a Meta) -> Vec<&'a Pod> {
        let mut pods = self.ownership.pods_of(job);
        pods.retain(|pod| !pod.meta.ignores(rule));
        pods
    }

    /// One of our own commands, for this job.
    pub fn command(&self, subcommand: &str, job: &Meta, flags: &[&str]) -> String {
        self.terms.suggest.ours(subcommand, &JobId::of(job), flags)
    }
}
