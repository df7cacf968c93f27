//! `status.synchronization`: the controller's mirror of the locks that it keeps in memory.

use serde::{Deserialize, Serialize};

use crate::k8s::kind::Kind;
use crate::snapshot::search::{Search, Which};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Locks {
    mutex: Entries,
    semaphore: Entries,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Entries {
    holding: Vec<Lock>,
    waiting: Vec<Lock>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Lock {
    mutex: String,
    semaphore: String,
    holder: String,
    holders: Vec<String>,
}

/// Who holds a lock: a workflow, or one of its nodes.
pub struct Holder<'a> {
    pub namespace: &'a str,
    /// Up to v3.5, Argo may store one name alone, which is a workflow's or a node's id.
    pub name: &'a str,
    pub node: Option<&'a str>,
}

impl Locks {
    pub fn holding(&self) -> impl Iterator<Item = &Lock> {
        self.mutex.holding.iter().chain(&self.semaphore.holding)
    }

    /// Each entry names the lock's holders, not the waiter. An entry outlives the wait.
    pub fn waiting(&self) -> impl Iterator<Item = &Lock> {
        self.mutex.waiting.iter().chain(&self.semaphore.waiting)
    }

    pub(super) fn retain_waiting(&mut self, keep: impl Fn(&Lock) -> bool) {
        self.mutex.waiting.retain(&keep);
        self.semaphore.waiting.retain(&keep);
    }
}

impl Lock {
    /// `ns/Mutex/name`, `ns/ConfigMap/name/key` or `ns/Database/name`.
    pub fn name(&self) -> &str {
        if self.mutex.is_empty() { &self.semaphore } else { &self.mutex }
    }

    pub fn is_mutex(&self) -> bool {
        !self.mutex.is_empty()
    }

    pub fn namespace(&self) -> &str {
        self.name().split('/').next().unwrap_or_default()
    }

    /// Finds the workflows of a namespace that hold it.
    pub fn search_in(&self, namespace: &str) -> Search {
        Search::new(Kind::Workflow, Some(namespace), Which::Holding(self.name().to_owned()))
    }

    /// Such a lock may be held from another cluster.
    pub fn is_in_database(&self) -> bool {
        self.name().split('/').nth(1) == Some("Database")
    }

    pub fn holders(&self) -> impl Iterator<Item = Holder<'_>> {
        self.holders.iter().chain([&self.holder]).filter(|key| !key.is_empty()).map(|key| {
            let mut parts = key.splitn(3, '/');
            match (parts.next().unwrap_or_default(), parts.next()) {
                (namespace, Some(name)) => Holder { namespace, name, node: parts.next() },
                (name, None) => Holder { namespace: self.namespace(), name, node: None },
            }
        })
    }
}
