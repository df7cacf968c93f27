//! The quotas of ClusterQueues and their cohorts: the most that a queue can ever get, and what is free for it now.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use super::queues::Queue;
use crate::k8s::kind::Kind;
use crate::k8s::resources::{Amount, Resources};

/// A flavor, and a resource of it.
pub type Key<'a> = (&'a str, &'a str);

/// A ClusterQueue's or a cohort's place in the ledger.
pub type Id = usize;

/// Cohorts that are nested deeper than this are taken to form a cycle.
const DEEPEST: usize = 64;

#[derive(Default)]
pub struct Ledger<'a> {
    accounts: Vec<Account<'a>>,
    ids: HashMap<(Kind, &'a str), Id>,
}

#[derive(Default)]
struct Account<'a> {
    parent: Option<Id>,
    is_in_cycle: bool,
    shares: BTreeMap<Key<'a>, Share>,
}

#[derive(Clone, Default)]
struct Share {
    /// Its own quota, and what those below it lend.
    total: Amount,
    lending_limit: Option<Amount>,
    borrowing_limit: Option<Amount>,
    /// For a cohort, what those below it use beyond what they keep.
    used: Cell<Amount>,
}

impl Share {
    /// What it lends to nobody.
    fn kept(&self) -> Amount {
        self.lending_limit.map_or(0, |limit| (self.total - limit).max(0))
    }

    fn drawn_from_parent(&self) -> Amount {
        (self.used.get() - self.kept()).max(0)
    }
}

impl<'a> Ledger<'a> {
    /// From ClusterQueues and Cohorts, with nothing in use. A cohort needs no object of its own.
    pub fn of(queues: impl Iterator<Item = &'a Queue>) -> Self {
        let mut ledger = Self::default();
        for queue in queues {
            let id = ledger.open(queue.meta.kind, &queue.meta.name);
            if !queue.spec.cohort.is_empty() {
                ledger.accounts[id].parent = Some(ledger.open(Kind::Cohort, &queue.spec.cohort));
            }
            for (flavor, quota) in queue.quotas() {
                let share = Share {
                    total: quota.nominal_quota.0,
                    lending_limit: quota.lending_limit.map(|limit| limit.0),
                    borrowing_limit: quota.borrowing_limit.map(|limit| limit.0),
                    used: Cell::new(0),
                };
                ledger.accounts[id].shares.insert((flavor, &quota.name), share);
            }
        }
        let mut by_depth: Vec<(usize, Id)> =
            (0..ledger.accounts.len()).map(|id| (ledger.path(id).count(), id)).collect();
        by_depth.sort_unstable();
        for (depth, id) in by_depth.into_iter().rev() {
            if depth == DEEPEST {
                ledger.accounts[id] = Account { is_in_cycle: true, ..Account::default() };
            }
            let Some(parent) = ledger.accounts[id].parent else { continue };
            for (key, share) in ledger.accounts[id].shares.clone() {
                ledger.accounts[parent].shares.entry(key).or_default().total += share.total - share.kept();
            }
        }
        ledger
    }

    fn open(&mut self, kind: Kind, name: &'a str) -> Id {
        *self.ids.entry((kind, name)).or_insert_with(|| {
            self.accounts.push(Account::default());
            self.accounts.len() - 1
        })
    }

    pub fn id(&self, kind: Kind, name: &str) -> Option<Id> {
        let ids: &HashMap<(Kind, &str), Id> = &self.ids;
        ids.get(&(kind, name)).copied()
    }

    fn path(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |id| self.accounts[*id].parent).take(DEEPEST)
    }

    /// The same for all that share quota.
    pub fn root(&self, id: Id) -> Id {
        self.path(id).last().unwrap_or(id)
    }

    pub fn is_in_cycle(&self, id: Id) -> bool {
        self.accounts[id].is_in_cycle
    }

    fn share(&self, id: Id, key: Key) -> Share {
        let shares: &BTreeMap<Key, Share> = &self.accounts[id].shares;
        shares.get(&key).cloned().unwrap_or_default()
    }

    pub fn used(&self, id: Id, key: Key) -> Amount {
        self.share(id, key).used.get()
    }

    /// What it could use if nothing else ran.
    pub fn most(&self, id: Id, key: Key) -> Amount {
        let share = self.share(id, key);
        let Some(parent) = self.accounts[id].parent else { return share.total };
        let with_all = share.kept() + self.most(parent, key);
        share.borrowing_limit.map_or(with_all, |limit| with_all.min(share.total + limit))
    }

    /// It is negative where a quota was lowered below its use.
    pub fn free(&self, id: Id, key: Key) -> Amount {
        let share = self.share(id, key);
        let Some(parent) = self.accounts[id].parent else { return share.total - share.used.get() };
        let with_all = (share.kept() - share.used.get()).max(0) + self.free(parent, key);
        share.borrowing_limit.map_or(with_all, |limit| with_all.min(share.total + limit - share.used.get()))
    }

    /// Records that a queue uses this much more, which may be of a quota that it no longer has.
    pub fn charge(&mut self, id: Id, key: Key<'a>, amount: Amount) {
        for id in self.path(id).collect::<Vec<_>>() {
            self.accounts[id].shares.entry(key).or_default();
        }
        self.shift(id, key, amount);
    }

    /// Takes a usage that was charged off the books (-1), or puts it back (1).
    pub fn suppose(&self, id: Id, usage: &BTreeMap<&str, Resources>, sign: Amount) {
        for (flavor, resources) in usage {
            resources.iter().for_each(|(resource, amount)| self.shift(id, (flavor, resource), sign * amount));
        }
    }

    fn shift(&self, id: Id, key: Key, mut amount: Amount) {
        for id in self.path(id) {
            let shares: &BTreeMap<Key, Share> = &self.accounts[id].shares;
            let Some(share) = shares.get(&key) else { return };
            let before = share.drawn_from_parent();
            share.used.set(share.used.get() + amount);
            amount = share.drawn_from_parent() - before;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::option::of;
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::k8s::resources::ONE;
    use crate::testing::seeded;

    const GPU: Key = ("a100", "gpu");

    fn queue(kind: Kind, name: usize, cohort: usize, (nominal, borrowing, lending): Limits) -> Queue {
        let quota =
            json!({"name": "gpu", "nominalQuota": nominal, "borrowingLimit": borrowing, "lendingLimit": lending});
        let groups = json!([{"flavors": [{"name": "a100", "resources": [quota]}]}]);
        let spec = json!({"cohort": cohort.to_string(), "resourceGroups": groups});
        let mut queue: Queue = serde_json::from_value(json!({"spec": spec})).unwrap();
        (queue.meta.kind, queue.meta.name) = (kind, name.to_string());
        queue
    }

    type Limits = (u8, Option<u8>, Option<u8>);

    fn limits() -> impl Strategy<Value = Limits> {
        (0..9_u8, of(0..9_u8), of(0..9_u8))
    }

    #[test]
    fn a_queue_borrows_what_the_others_lend_up_to_its_limit() {
        let limits = [(8, Some(4), None), (8, None, None), (40, None, Some(2))];
        let queues: Vec<Queue> =
            limits.into_iter().enumerate().map(|(n, own)| queue(Kind::ClusterQueue, n, 9, own)).collect();
        let mut ledger = Ledger::of(queues.iter());
        let ids = ["0", "1", "2"].map(|name| ledger.id(Kind::ClusterQueue, name).unwrap());
        assert_eq!(ids.map(|id| ledger.most(id, GPU) / ONE), [12, 18, 56]);
        ledger.charge(ids[1], GPU, 15 * ONE);
        assert_eq!(ids.map(|id| ledger.free(id, GPU) / ONE), [3, 3, 41]);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        /// The cohorts' parents are arbitrary, so many of these have a cycle.
        #[test]
        fn what_is_free_can_be_taken_and_comes_back(
            cohorts in prop::collection::vec((0..6_usize, limits()), 0..4),
            members in prop::collection::vec((0..4_usize, limits(), 0..12_i128), 1..6),
        ) {
            let cohorts = cohorts.iter().enumerate().map(|(n, (parent, own))| queue(Kind::Cohort, n, *parent, *own));
            let queues = members.iter().enumerate().map(|(n, (parent, own, _))| queue(Kind::ClusterQueue, n, *parent, *own));
            let queues: Vec<Queue> = queues.chain(cohorts).collect();
            let mut ledger = Ledger::of(queues.iter());
            let ids: Vec<Id> = (0..members.len()).map(|n| ledger.id(Kind::ClusterQueue, &n.to_string()).unwrap()).collect();
            let mut taken = Vec::new();
            for (id, (_, _, wanted)) in ids.iter().zip(&members) {
                let free = ledger.free(*id, GPU);
                let amount = free.min(wanted * ONE);
                ledger.charge(*id, GPU, amount);
                prop_assert_eq!(ledger.free(*id, GPU), free - amount);
                prop_assert!(ids.iter().all(|id| (0..=ledger.most(*id, GPU)).contains(&ledger.free(*id, GPU))));
                taken.push((*id, BTreeMap::from([(GPU.0, Resources::from_iter([(GPU.1, amount)]))])));
            }
            taken.iter().for_each(|(id, usage)| ledger.suppose(*id, usage, -1));
            prop_assert!(ids.iter().all(|id| ledger.free(*id, GPU) == ledger.most(*id, GPU)));
        }
    }
}
