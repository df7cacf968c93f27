//! What a pending Workload needs of a ClusterQueue, and in which flavors it can have that.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::Key;
use super::queues::{Flavor, Queue};
use super::workload::Workload;
use crate::k8s::placement::{Placement, Requirement, Taint};
use crate::k8s::resources::{Amount, ONE};

/// What one pod set needs of one resource group. All of it must come from one flavor.
pub struct Demand<'a> {
    pub needs: Vec<(&'a str, Amount)>,
    /// Those that suit it, in the queue's order.
    pub flavors: Vec<&'a str>,
    pub unsuitable: Vec<(&'a str, Mismatch<'a>)>,
}

pub enum Mismatch<'a> {
    Taint(&'a Taint),
    Label(&'a Requirement),
}

/// A need that is above the most that its flavors can ever give.
pub struct Excess<'a> {
    pub resource: &'a str,
    pub need: Amount,
    /// By flavor.
    pub most: Vec<(&'a str, Amount)>,
}

/// How much of which flavor a Workload would take.
pub type Assignment<'a> = Vec<(Key<'a>, Amount)>;

/// A flavor that was not seen is taken to suit.
pub fn demands<'a>(workload: &'a Workload, queue: &'a Queue, flavors: &BTreeMap<&str, &'a Flavor>) -> Vec<Demand<'a>> {
    let mut demands = Vec::new();
    for set in &workload.spec.pod_sets {
        let (pods, mut requests) = workload.least_of(set);
        requests.set("pods", Amount::from(pods) * ONE);
        for group in &queue.spec.resource_groups {
            let covered = |resource| group.covered_resources.iter().find(|covered| *covered == resource);
            let needs = requests.iter().filter_map(|(resource, need)| Some((covered(resource)?.as_str(), need)));
            let mut demand = Demand { needs: needs.collect(), flavors: Vec::new(), unsuitable: Vec::new() };
            for name in group.flavors.iter().map(|flavor| flavor.name.as_str()) {
                match flavors.get(name).and_then(|flavor| mismatch(&set.placement, flavor)) {
                    Some(mismatch) => demand.unsuitable.push((name, mismatch)),
                    None => demand.flavors.push(name),
                }
            }
            if !demand.needs.is_empty() {
                demands.push(demand);
            }
        }
    }
    demands
}

fn mismatch<'a>(pod: &'a Placement, Flavor { spec, .. }: &'a Flavor) -> Option<Mismatch<'a>> {
    let taint =
        spec.node_taints.iter().find(|taint| !pod.tolerates(taint) && !taint.is_tolerated_by(&spec.tolerations));
    taint.map(Mismatch::Taint).or_else(|| pod.contradicted_by(&spec.node_labels).map(Mismatch::Label))
}

/// As Kueue does, gives each demand the first flavor in which `room` has all of it. `favorite` is tried first.
pub fn assign<'a>(demands: &[Demand<'a>], favorite: &str, room: impl Fn(Key) -> Amount) -> Option<Assignment<'a>> {
    let mut assignment = Assignment::new();
    for demand in demands {
        let taken = |key| assignment.iter().find(|(own, _)| *own == key).map_or(0, |(_, amount)| *amount);
        let has_room = |flavor: &&'a str| {
            demand.needs.iter().all(|(resource, need)| taken((*flavor, *resource)) + need <= room((flavor, resource)))
        };
        let flavors = demand.flavors.iter().copied();
        let flavor =
            flavors.clone().filter(|flavor| *flavor == favorite).chain(flavors).find(|flavor| has_room(flavor))?;
        for (resource, need) in &demand.needs {
            match assignment.iter_mut().find(|(key, _)| *key == (flavor, *resource)) {
                Some((_, amount)) => *amount += need,
                None => assignment.push(((flavor, resource), *need)),
            }
        }
    }
    Some(assignment)
}

/// The proof that no choice of flavors can ever hold the demands. It is empty where there is none.
pub fn excesses<'a>(demands: &[Demand<'a>], most: impl Fn(Key) -> Amount) -> Vec<Excess<'a>> {
    // The pod sets that are confined to some flavors need no more than those have together.
    for Demand { needs, flavors, .. } in demands {
        let confined = || demands.iter().filter(|other| other.flavors.iter().all(|flavor| flavors.contains(flavor)));
        for &(resource, alone) in needs {
            let alike = confined().flat_map(|other| &other.needs).filter(|(other, _)| *other == resource);
            let need: Amount = alike.map(|(_, need)| need).sum();
            let most: Vec<_> = flavors.iter().map(|flavor| (*flavor, most((flavor, resource)))).collect();
            if need > most.iter().map(|(_, most)| most).sum() {
                return vec![Excess { resource, need, most }];
            }
            if most.iter().all(|(_, most)| alone > *most) {
                return vec![Excess { resource, need: alone, most }];
            }
        }
    }
    // Or each flavor is too small for one pod set, in a resource of its own.
    let in_each_flavor = |demand: &Demand<'a>| {
        let in_flavor = |&flavor: &&'a str| {
            let &(resource, need) = demand.needs.iter().find(|(resource, need)| *need > most((flavor, resource)))?;
            Some(Excess { resource, need, most: vec![(flavor, most((flavor, resource)))] })
        };
        demand.flavors.iter().map(in_flavor).collect()
    };
    demands.iter().find_map(in_each_flavor).unwrap_or_default()
}

pub fn flavors_of<'a>(demands: &[Demand<'a>]) -> BTreeSet<&'a str> {
    demands.iter().flat_map(|demand| &demand.flavors).copied().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;
    use crate::testing::seeded;

    const FLAVORS: [&str; 3] = ["a", "b", "c"];

    /// Tries every choice of flavors.
    fn can_fit(demands: &[Demand], room: [[Amount; 2]; 3]) -> bool {
        let Some((first, rest)) = demands.split_first() else { return true };
        (0..3).filter(|flavor| first.flavors.contains(&FLAVORS[*flavor])).any(|flavor| {
            let mut room = room;
            (0..2).for_each(|resource| room[flavor][resource] -= first.needs[resource].1);
            room[flavor].iter().all(|left| *left >= 0) && can_fit(rest, room)
        })
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn an_assignment_and_an_excess_are_both_proofs(
            sets in prop::collection::vec((1..7_i128, 1..7_i128, subsequence(&FLAVORS, 1..=3)), 1..4),
            room in prop::array::uniform3(prop::array::uniform2(0..12_i128)),
        ) {
            let demand = |(gpu, cpu, flavors)| Demand { needs: vec![("gpu", gpu), ("cpu", cpu)], flavors, unsuitable: Vec::new() };
            let demands: Vec<Demand> = sets.into_iter().map(demand).collect();
            let most = |(flavor, resource): Key| {
                room[FLAVORS.iter().position(|known| *known == flavor).unwrap()][usize::from(resource == "cpu")]
            };
            let (fits, never) = (assign(&demands, "", most).is_some(), !excesses(&demands, most).is_empty());
            let is_wrong = if can_fit(&demands, room) { never } else { fits };
            prop_assert!(!is_wrong);
            prop_assert!(demands.len() > 1 || fits || never);
        }
    }
}
