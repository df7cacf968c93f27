//! One named job in detail: the path from a workflow's root to the nodes that block it, or a training job's pods.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;

use super::table::columns;
use crate::finding::Finding;
use crate::k8s::meta::JobId;
use crate::k8s::pod::Pod;
use crate::k8s::view::downcast;
use crate::kinds::argo::{Node, Workflow};
use crate::snapshot::world::World;
use crate::text::{clipped, printable, span};

/// With these, a workflow of any size fits on a screen.
const MOST_BLOCKERS: usize = 5;
const MOST_LEVELS: usize = 8;
const MOST_SIBLINGS: usize = 3;
const MOST_PODS: usize = 20;

pub fn draw(world: &World, findings: &[Finding], now: Timestamp, wide: bool) -> Vec<String> {
    let drawings = world.selected.iter().map(|job| match downcast(*job) {
        Some(workflow) => tree(workflow, findings, now),
        None => pods(world.graph.pods_of(job.meta()), now, wide),
    });
    drawings.filter(|drawing| !drawing.is_empty()).collect()
}

fn tree(workflow: &Workflow, findings: &[Finding], now: Timestamp) -> String {
    let nodes = &workflow.nodes;
    let job = Some(JobId::of(&workflow.meta));
    let named = findings.iter().filter(|finding| finding.job == job).flat_map(|finding| {
        finding.items.iter().filter_map(|item| Some((nodes.get(item.id.as_ref()?)?, finding.rule)))
    });
    let named: Vec<(&Node, &str)> = named.collect();
    let mut blockers: Vec<&Node> = named.iter().map(|(node, _)| *node).collect();
    if blockers.is_empty() {
        blockers.extend(nodes.iter().filter(|node| !node.is_fulfilled() && !node.kind.is_parent()));
    }

    let mut tree =
        Tree { now, members: HashMap::new(), on_path: HashSet::new(), rules: HashMap::new(), text: String::new() };
    tree.rules = named.iter().rev().map(|(node, rule)| (&*node.id, *rule)).collect();
    for node in nodes.iter() {
        tree.members.entry(nodes.parent(node).map_or("", |parent| &parent.id)).or_default().push(node);
    }
    tree.members.values_mut().for_each(|members| {
        members.sort_by_key(|node| (node.started_at.is_none(), node.started_at, node.name.len(), &node.name))
    });
    let mut tops: Vec<&Node> = Vec::new();
    for blocker in blockers.into_iter().take(MOST_BLOCKERS).chain(nodes.get(&workflow.meta.name)) {
        // A path that is too long, or a cycle, is cut at its top.
        let path: Vec<&Node> =
            std::iter::successors(Some(blocker), |node| nodes.parent(node)).take(MOST_LEVELS).collect();
        let fresh = path.iter().take_while(|node| tree.on_path.insert(&node.id)).count();
        let joins_earlier_path = path.get(fresh).is_some_and(|met| !path[..fresh].iter().any(|own| own.id == met.id));
        if !joins_earlier_path {
            tops.extend(path[..fresh].last());
        }
    }
    for top in tops {
        tree.draw(top, if nodes.parent(top).is_some() { "… " } else { "" }, "");
    }
    tree.text
}

struct Tree<'a> {
    now: Timestamp,
    members: HashMap<&'a str, Vec<&'a Node>>,
    /// Nodes to draw. Each is taken out as it is drawn, so a cycle ends.
    on_path: HashSet<&'a str>,
    rules: HashMap<&'a str, &'a str>,
    text: String,
}

impl<'a> Tree<'a> {
    fn draw(&mut self, node: &'a Node, branch: &str, indent: &str) {
        let line = self.describe(node);
        self.text += &format!("{branch}{}\n", printable(&line));
        let members =
            self.on_path.remove(&*node.id).then(|| self.members.remove(&*node.id)).flatten().unwrap_or_default();
        let few = members.len() <= MOST_SIBLINGS;
        let (shown, folded): (Vec<&Node>, Vec<&Node>) =
            members.into_iter().partition(|member| few || self.on_path.contains(&*member.id));
        for (index, member) in shown.iter().enumerate() {
            let (branch, below) =
                if index + 1 == shown.len() && folded.is_empty() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            self.draw(member, &format!("{indent}{branch}"), &format!("{indent}{below}"));
        }
        if !folded.is_empty() {
            self.text += &format!(
                "{indent}└─ {} more: {}\n",
                folded.len(),
                tally(folded.iter().map(|node| node.phase.to_string()))
            );
        }
    }

    fn describe(&self, node: &Node) -> String {
        let mut line = format!("{} ({}) {}", node.display_name(), node.kind, node.phase);
        if let Some(start) = node.started_at
            && node.phase.is_open()
        {
            line += &format!(" for {}", span(start, self.now));
        }
        let message = node.message.strip_prefix("omitted: ").unwrap_or(&node.message);
        line.extend((!message.is_empty()).then(|| format!(": {}", clipped(message))));
        line.extend(self.rules.get(&*node.id).map(|rule| format!("  <- {rule}")));
        line
    }
}

fn tally(states: impl Iterator<Item = String>) -> String {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    states.for_each(|state| *counts.entry(state).or_default() += 1);
    counts.iter().map(|(state, count)| format!("{count} {state}")).collect::<Vec<_>>().join(", ")
}

fn pods(mut pods: Vec<&Pod>, now: Timestamp, wide: bool) -> String {
    if pods.is_empty() {
        return String::new();
    }
    let fits = wide || pods.len() <= MOST_PODS;
    pods.sort_by_key(|pod| (!pod.leads(), !fits && !pod.is_unwell()));
    let (shown, folded) = pods.split_at(if fits { pods.len() } else { MOST_PODS });
    let rows = shown.iter().map(|pod| {
        let age = pod.started_at().map(|start| span(start, now)).unwrap_or_default();
        vec![
            pod.meta.name.clone(),
            pod.role().to_owned(),
            pod.state().to_owned(),
            pod.gpus_held().to_string(),
            age,
            pod.spec.node_name.clone(),
        ]
    });
    let table = columns(&["POD", "ROLE", "STATE", "GPUS", "AGE", "NODE"], rows);
    match folded.len() {
        0 => table,
        more => {
            format!("{table}and {more} more: {}\n", printable(&tally(folded.iter().map(|pod| pod.state().to_owned()))))
        }
    }
}
