//! Which nodes made a workflow fail. Most of the failed ones only pass a failure on, or were made up for.

use std::collections::{HashMap, HashSet};

use super::nodes::DEEPEST_NESTING;
use super::{Node, NodeType, Phase, Workflow};

/// The messages of nodes that the controller ended because of something else.
const COLLATERAL: &[&str] = &["failFast enabled", "workflow shutdown with strategy"];

impl Workflow {
    /// The innermost nodes whose failure decided the outcome, the earliest first.
    pub fn failed_steps(&self) -> Vec<&Node> {
        let of_root = self.causes_under(self.nodes.get(&self.meta.name));
        if of_root.is_empty() { self.failed_exit_steps() } else { of_root }
    }

    /// The same for the exit handler, which decides only if the rest has succeeded.
    pub fn failed_exit_steps(&self) -> Vec<&Node> {
        let name = format!("{}.onExit", self.meta.name);
        self.causes_under(self.nodes.iter().find(|node| *node.name == name))
    }

    fn causes_under<'a>(&'a self, top: Option<&'a Node>) -> Vec<&'a Node> {
        let Some(top) = top.filter(|top| top.phase.is_failure()) else { return Vec::new() };
        let made_up_for = self.tasks_made_up_for();
        let mut failed_members: HashMap<&str, Vec<&Node>> = HashMap::new();
        for node in self.nodes.iter().filter(|node| node.phase.is_failure() && node.next_attempt.is_none()) {
            failed_members.entry(self.nodes.parent(node).map_or("", |parent| &parent.id)).or_default().push(node);
        }
        let (mut causes, mut open) = (Vec::new(), vec![top]);
        // Each node's members are taken out as it is opened, so a cycle ends.
        while let Some(node) = open.pop() {
            let mut members = failed_members.remove(&*node.id).unwrap_or_default();
            members.retain(|member| !COLLATERAL.iter().any(|words| member.message.contains(words)));
            let counts = |member: &&Node| {
                !member.facts.failure_is_allowed && !member.hooked && !made_up_for.contains(&*member.id)
            };
            if members.iter().any(counts) {
                members.retain(counts);
            }
            if members.is_empty() {
                causes.push(node);
            }
            open.extend(members);
        }
        causes.sort_by_key(|node| (node.finished_at.is_none(), node.finished_at, &node.name));
        causes
    }

    /// The failed tasks of DAGs whose dependants all ran, as after `depends: a.Failed`.
    fn tasks_made_up_for(&self) -> HashSet<&str> {
        let mut all_ran: HashMap<&str, bool> = HashMap::new();
        for node in self.nodes.iter() {
            for dependant in self.nodes.children(node).filter(|child| !child.hooked) {
                let Some(dag) = self.nodes.parent(dependant).filter(|parent| parent.kind == NodeType::Dag) else {
                    continue;
                };
                // A dependant is the child of the innermost last nodes of the task before it.
                let mut outwards =
                    std::iter::successors(Some(node), |inner| self.nodes.parent(inner)).take(DEEPEST_NESTING);
                if let Some(task) = outwards.find(|task| self.nodes.parent(task).is_some_and(|own| own.id == dag.id)) {
                    *all_ran.entry(&task.id).or_insert(true) &=
                        !matches!(dependant.phase, Phase::Omitted | Phase::Skipped);
                }
            }
        }
        all_ran.into_iter().filter_map(|(id, all_ran)| all_ran.then_some(id)).collect()
    }
}
