//! Where a Workload stands, as far as it and its own queues tell.

use crate::k8s::kind::Kind;
use crate::kinds::kueue::demand::{Demand, Excess};
use crate::kinds::kueue::ledger::Id;
use crate::kinds::kueue::queues::Queue;
use crate::kinds::kueue::refusal::Refusal;
use crate::kinds::kueue::workload::Workload;
use crate::rules::inspect::queue::listed;
use crate::snapshot::Snapshot;

pub enum Standing<'a> {
    Reserved,
    Deactivated,
    Shut(Shut<'a>),
    /// With the name of its ClusterQueue or, failing that, of its LocalQueue.
    NeverFits(&'a str, Misfit<'a>),
    /// Another controller keeps it out of the queue.
    Withheld,
    BackingOff,
    /// With the name of its queue, as above, and what was not seen.
    Unweighed(&'a str, Kind),
    InLine(Place<'a>),
}

/// Why its queue lets nothing of its namespace in.
pub enum Shut<'a> {
    Unnamed,
    /// Of this kind and name.
    Missing(Kind, &'a str),
    Stopped(&'a Queue),
    Inactive(&'a Queue),
    /// The ClusterQueue of this name does not select the namespace.
    Namespace(&'a str),
    Cycle(&'a Queue),
    /// The queues were not seen, but Kueue says so.
    Reported,
}

pub enum Misfit<'a> {
    Uncovered(&'a Queue, &'a str),
    NoFlavor(Demand<'a>),
    TooBig(&'a Queue, Vec<Excess<'a>>),
    /// Only Kueue's message shows it.
    Reported,
}

pub struct Place<'a> {
    pub queue: &'a Queue,
    pub id: Id,
    pub demands: Vec<Demand<'a>>,
    /// How many go before it, of those that can ever fit.
    pub ahead: usize,
    /// Under StrictFIFO, the first before it that never fits.
    pub blocker: Option<&'a Workload>,
    /// A resource that its pods ask for and the queue lacks. Kueue may be set to ignore it.
    pub doubtful: Option<&'a str>,
}

/// As far as the way from a queue's name to its ClusterQueue could be followed.
pub enum Route<'a> {
    Open(&'a Queue),
    Shut(Shut<'a>),
    /// The last name on the way, and its kind.
    Unseen(&'a str, Kind),
}

/// `refusal` is Kueue's last word. It counts where a queue was not seen, or may only have been left out of a file.
pub fn route<'a>(snapshot: &'a Snapshot, namespace: &str, name: &'a str, refusal: Option<Refusal>) -> Route<'a> {
    let is_absent = |kind, name| !snapshot.has(kind, namespace, name) && listed(snapshot, kind, namespace).is_some();
    let is_refused = matches!(refusal, Some(Refusal::QueueMissing | Refusal::QueueInactive));
    let Some(local) = snapshot.find::<Queue>(Kind::LocalQueue, namespace, name).next() else {
        return match refusal {
            _ if name.is_empty() => Route::Shut(Shut::Unnamed),
            Some(Refusal::Turn | Refusal::Preempting) => Route::Unseen(name, Kind::LocalQueue),
            _ if is_absent(Kind::LocalQueue, name) => Route::Shut(Shut::Missing(Kind::LocalQueue, name)),
            Some(Refusal::Namespace) => Route::Shut(Shut::Reported),
            _ if is_refused => Route::Shut(Shut::Reported),
            _ => Route::Unseen(name, Kind::LocalQueue),
        };
    };
    let name = &local.spec.cluster_queue;
    let cluster = snapshot.find::<Queue>(Kind::ClusterQueue, "", name).next();
    let selects_nothing = cluster.is_some_and(|queue| queue.spec.namespace_selector.is_none());
    Route::Shut(match cluster {
        _ if local.is_stopped() => Shut::Stopped(local),
        Some(queue) if queue.is_stopped() => Shut::Stopped(queue),
        Some(queue) if queue.inactive().is_some() => Shut::Inactive(queue),
        _ if refusal == Some(Refusal::Namespace) || (selects_nothing && refusal.is_none()) => Shut::Namespace(name),
        Some(queue) => return Route::Open(queue),
        None if local.is_active() => return Route::Unseen(name, Kind::ClusterQueue),
        None if is_absent(Kind::ClusterQueue, name) => Shut::Missing(Kind::ClusterQueue, name),
        None if local.inactive().is_some() => Shut::Inactive(local),
        None if is_refused => Shut::Reported,
        None => return Route::Unseen(name, Kind::ClusterQueue),
    })
}
