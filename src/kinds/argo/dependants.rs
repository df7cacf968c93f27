//! Finds the TaskGroups that the controller will look at again. It reaches a task only through those that depend on it.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Deserialize;

use super::node::{NodeType, Phase};
use super::templates::Templates;
use super::wire::WireNodes;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Dag {
    target: String,
    tasks: Vec<Task>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Task {
    name: String,
    depends: String,
    dependencies: Vec<String>,
}

impl Task {
    fn needs(&self) -> impl Iterator<Item = &str> {
        let operands = self.depends.split(|c: char| c.is_whitespace() || "&|!()".contains(c));
        operands.filter_map(|operand| operand.split('.').next()).chain(self.dependencies.iter().map(String::as_str))
    }
}

/// The Running groups that a task which has not ended depends on, and those whose DAG cannot be read.
pub(super) fn awaited_groups(nodes: &WireNodes, templates: &Templates) -> BTreeSet<String> {
    let ended: HashSet<&str> = nodes.values().filter(|node| node.phase.is_terminal()).map(|node| &*node.name).collect();
    let needed_in = |boundary: &str| -> Option<HashSet<String>> {
        let boundary = nodes.get(boundary)?;
        let dag: Dag = serde_json::from_str(templates.of(boundary)?.dag?.get()).ok()?;
        let node_name = |task: &str| format!("{}.{task}", boundary.name);
        let open = dag.tasks.iter().filter(|task| !ended.contains(node_name(&task.name).as_str()));
        Some(open.flat_map(Task::needs).chain(dag.target.split_whitespace()).map(node_name).collect())
    };
    let mut needed = HashMap::new();
    let mut awaited = BTreeSet::new();
    for (id, group) in nodes.iter().filter(|(_, node)| node.kind == NodeType::TaskGroup && node.phase == Phase::Running)
    {
        let needed = needed.entry(&group.boundary_id).or_insert_with(|| needed_in(&group.boundary_id));
        if needed.as_ref().is_none_or(|needed| needed.contains(&*group.name)) {
            awaited.insert(id.to_string());
        }
    }
    awaited
}
