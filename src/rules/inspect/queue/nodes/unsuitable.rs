//! Why no Node would take a pod even if it were empty.

use std::collections::{BTreeMap, BTreeSet};

use super::Fit;
use crate::k8s::node::{Bar, Node};
use crate::k8s::placement::Placement;
use crate::k8s::resources::{amount_of, number};
use crate::rules::inspect::prelude::*;
use crate::rules::inspect::queue::MOST_NAMED;
use crate::text::closest;

/// `None` where some Node would.
pub fn explain(nodes: &[&Node], pod: &Placement) -> Option<Fit> {
    if nodes.iter().any(|node| node.suits(pod)) {
        return None;
    }
    let selected: Vec<&Node> = nodes.iter().copied().filter(|node| pod.selects(&node.meta)).collect();
    Some(if nodes.is_empty() {
        Fit::new(Outlook::Blocked, Blame::Platform, "the cluster has no node".to_owned(), "add nodes")
    } else if selected.is_empty() {
        unselected(nodes, pod)
    } else if selected.iter().any(|node| node.is_large_enough_for(pod)) {
        barred(&selected, pod)
    } else {
        too_large(&selected, pod, selected.len() < nodes.len())
    })
}

pub fn requests(pod: &Placement) -> String {
    let amounts = some_of(pod.requests.iter().map(|(resource, amount)| amount_of(resource, amount)), 4);
    if amounts.is_empty() { "no resources".to_owned() } else { amounts }
}

fn unselected(nodes: &[&Node], pod: &Placement) -> Fit {
    let advice = "correct nodeSelector or the node affinity, or add such a node";
    let blocked = |cause| Fit::new(Outlook::Blocked, Blame::User, cause, advice);
    let Some(unmet) = pod.requirements().find(|wanted| !nodes.iter().any(|node| wanted.is_met_by(&node.meta.labels)))
    else {
        let fit = blocked("no one node meets all of its nodeSelector and node affinity".to_owned());
        let wanted = some_of(pod.requirements().map(ToString::to_string), 6);
        return if wanted.is_empty() { fit } else { fit.evidence(format!("it requires {wanted}")) };
    };
    let values: BTreeSet<&str> = nodes.iter().filter_map(|node| node.meta.labels.get(&unmet.key)).collect();
    blocked(format!("it requires {unmet}, which no node has")).evidence(if values.is_empty() {
        format!("no node has the label {}", unmet.key)
    } else {
        format!("the nodes' values of that label are {}", some_of(values, 6))
    })
}

fn too_large(nodes: &[&Node], pod: &Placement, is_narrowed: bool) -> Fit {
    let scope = if is_narrowed { " that it selects" } else { "" };
    let advice = "ask for less in each pod, or add a larger node";
    let largest = |resource| nodes.iter().rev().max_by_key(|node| node.status.allocatable.get(resource));
    let mut beyond = pod.requests.iter().filter_map(|(resource, amount)| Some((resource, amount, largest(resource)?)));
    let Some((resource, amount, node)) =
        beyond.find(|(resource, amount, node)| *amount > node.status.allocatable.get(resource))
    else {
        return Fit::new(
            Outlook::Blocked,
            Blame::User,
            format!("no one node{scope} has all of {}", requests(pod)),
            advice,
        );
    };
    let (asked, most) = (amount_of(resource, amount), node.status.allocatable.get(resource));
    let cause = match most {
        0 => format!("a pod asks for {asked}, and no node{scope} offers any"),
        _ => format!("a pod asks for {asked}, and the largest node{scope} has {} allocatable", number(resource, most)),
    };
    let fit = Fit::new(Outlook::Blocked, Blame::User, cause, advice);
    let is_device = resource.contains('/');
    if let Some(Node { meta, status, .. }) = nodes.iter().find(|node| node.status.capacity.get(resource) >= amount) {
        let has = format!("{} has a capacity of {}", meta.name, number(resource, status.capacity.get(resource)));
        if is_device {
            let fit = fit.evidence(format!("{has}, so its device plugin takes some to be unhealthy"));
            return Fit { blame: Blame::Node, advice: "have that node's devices and device plugin checked", ..fit };
        }
        return fit.evidence(format!("{has}, but some of that is reserved for the system"));
    }
    if most > 0 || !is_device {
        return fit;
    }
    let offered = nodes.iter().flat_map(|node| node.status.allocatable.iter()).map(|(name, _)| name);
    let devices: BTreeSet<&str> = offered.filter(|name| name.contains('/')).collect();
    match closest(resource, devices.iter().copied()) {
        Some(meant) => Fit { advice: "correct the resource's name", ..fit.evidence(format!("did you mean {meant}?")) },
        None => {
            let fit =
                if devices.is_empty() { fit } else { fit.evidence(format!("they offer {}", some_of(devices, 6))) };
            Fit {
                blame: Blame::Platform,
                advice: "check the resource's name and that its device plugin runs, or add such a node",
                ..fit
            }
        }
    }
}

fn barred(nodes: &[&Node], pod: &Placement) -> Fit {
    let mut bars = bars(nodes, pod).into_iter();
    let (blame, first) = bars.next().unwrap_or((Blame::Unknown, String::new()));
    let advice = match blame {
        Blame::User => "add the toleration if the job is meant to run there, or add another node",
        _ => "have those nodes repaired or uncordoned, or add another",
    };
    let fit =
        Fit::new(Outlook::Blocked, blame, format!("every node that could hold it is closed to it; {first}"), advice);
    Fit { evidence: bars.take(MOST_NAMED).map(|(_, line)| line).collect(), ..fit }
}

/// A sentence for each thing that keeps the pod off nodes that are large enough, the most common first.
pub fn bars(nodes: &[&Node], pod: &Placement) -> Vec<(Blame, String)> {
    let mut by_bar: BTreeMap<String, (Blame, Vec<&str>)> = BTreeMap::new();
    for node in nodes.iter().filter(|node| node.is_large_enough_for(pod) && pod.selects(&node.meta)) {
        let (blame, bar) = match node.bar_to(pod) {
            None => continue,
            Some(Bar::Cordon) => (Blame::Platform, "cordoned".to_owned()),
            Some(Bar::NotReady) => (Blame::Node, "NotReady".to_owned()),
            Some(Bar::Taint(taint)) if taint.key.starts_with("node.kubernetes.io/") => {
                (Blame::Node, format!("tainted {taint}"))
            }
            Some(Bar::Taint(taint)) => (Blame::User, format!("tainted {taint}, which it does not tolerate")),
        };
        by_bar.entry(bar).or_insert((blame, Vec::new())).1.push(&node.meta.name);
    }
    let mut bars: Vec<_> = by_bar.into_iter().collect();
    bars.sort_by_key(|(_, (_, names))| std::cmp::Reverse(names.len()));
    let sentence = |(bar, (blame, names)): (String, (Blame, Vec<&str>))| {
        (blame, format!("{} {} {bar}", some_of(&names, MOST_NAMED), if names.len() == 1 { "is" } else { "are" }))
    };
    bars.into_iter().map(sentence).collect()
}
