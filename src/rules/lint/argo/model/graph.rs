//! Who waits for whom, among the tasks of a DAG or the containers of a set. Nothing here recurses.

const UNSEEN: usize = usize::MAX;

pub struct Graph {
    /// For each node, the nodes that it waits for.
    edges: Vec<Vec<usize>>,
    /// The nodes in the order that a depth-first search left them: outside a cycle, after all that they wait for.
    order: Vec<usize>,
    /// Each node's place in `order`.
    place: Vec<usize>,
    /// The search reached all of `order[first[node]..place[node]]` through the node.
    first: Vec<usize>,
    /// Cycles that share no node. Each node waits for the next, and the lowest comes first.
    pub cycles: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(edges: Vec<Vec<usize>>) -> Self {
        let count = edges.len();
        let mut awaited = vec![false; count];
        edges.iter().flatten().for_each(|&node| awaited[node] = true);
        let (place, first) = (vec![UNSEEN; count], vec![UNSEEN; count]);
        let mut graph = Self { edges, order: Vec::with_capacity(count), place, first, cycles: Vec::new() };
        let mut depth = vec![0; count];
        // Starting from the last tasks makes a chain one subtree, in whatever order it is written.
        for root in (0..count).filter(|&node| !awaited[node]).chain(0..count) {
            if graph.first[root] == UNSEEN {
                graph.search(root, &mut depth);
            }
        }
        graph
    }

    fn search(&mut self, root: usize, depth: &mut [usize]) {
        struct Visit {
            node: usize,
            next_edge: usize,
            /// A cycle that starts at this depth or deeper shares no node with one already found.
            free_from: usize,
        }
        self.first[root] = self.order.len();
        let mut path = vec![Visit { node: root, next_edge: 0, free_from: 0 }];
        while let Some(visit) = path.last_mut() {
            let Some(&next) = self.edges[visit.node].get(visit.next_edge) else {
                self.place[visit.node] = self.order.len();
                self.order.push(visit.node);
                path.pop();
                continue;
            };
            visit.next_edge += 1;
            let free_from = visit.free_from;
            if self.first[next] == UNSEEN {
                self.first[next] = self.order.len();
                depth[next] = path.len();
                path.push(Visit { node: next, next_edge: 0, free_from });
            } else if self.place[next] == UNSEEN && depth[next] >= free_from {
                let mut cycle = Vec::new();
                for (at, visit) in path.iter_mut().enumerate().skip(depth[next]) {
                    visit.free_from = at + 1;
                    cycle.push(visit.node);
                }
                let lowest = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap_or_default();
                cycle.rotate_left(lowest);
                self.cycles.push(cycle);
            }
        }
    }

    /// Marks, besides the nodes already marked, those that wait for a marked node or for a cycle.
    pub fn spread(&self, marked: &mut [bool]) {
        for &node in &self.order {
            marked[node] |= self.edges[node].iter().any(|&next| marked[next] || self.place[next] >= self.place[node]);
        }
    }

    /// For each pair, whether the first node waits for the second, however indirectly.
    /// The answer means nothing for a node that waits for a cycle.
    pub fn waits_for(&self, pairs: &[(usize, usize)]) -> Vec<bool> {
        let mut answers = vec![false; pairs.len()];
        let mut open = Vec::new();
        for (index, &(node, other)) in pairs.iter().enumerate() {
            if self.place[other] < self.place[node] {
                // The search tree and a look at the first few edges settle nearly every pair.
                let is_near = self.edges[node].iter().take(16).any(|&next| next == other);
                answers[index] = is_near || self.place[other] >= self.first[node];
                if !answers[index] {
                    open.push(index);
                }
            }
        }
        // The rest take one sweep for every 128 places, with a bit for each place.
        let block = |index: usize| self.place[pairs[index].1] / 128;
        open.sort_unstable_by_key(|&index| block(index));
        let mut reached = vec![0u128; if open.is_empty() { 0 } else { self.order.len() }];
        for batch in open.chunk_by(|&a, &b| block(a) == block(b)) {
            let start = block(batch[0]) * 128;
            let end = batch.iter().map(|&index| self.place[pairs[index].0]).max().unwrap_or(start);
            let bit = |place: usize| if place - start < 128 { 1 << (place - start) } else { 0 };
            for place in start..=end {
                let awaited = self.edges[self.order[place]].iter().map(|&next| self.place[next]);
                reached[place] =
                    awaited.filter(|&next| next >= start).fold(0, |bits, next| bits | reached[next] | bit(next));
            }
            for &index in batch {
                let (node, other) = pairs[index];
                answers[index] = reached[self.place[node]] & bit(self.place[other]) != 0;
            }
        }
        answers
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn reachable(edges: &[Vec<usize>], from: usize) -> Vec<bool> {
        let mut seen = vec![false; edges.len()];
        let mut todo = edges[from].clone();
        while let Some(node) = todo.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                todo.extend(&edges[node]);
            }
        }
        seen
    }

    #[test]
    fn a_long_ring_is_one_cycle() {
        let graph = Graph::new((0..200_000).map(|node| vec![(node + 1) % 200_000]).collect());
        assert_eq!(graph.cycles.iter().map(|cycle| (cycle[0], cycle.len())).collect::<Vec<_>>(), [(0, 200_000)]);
    }

    #[test]
    fn separate_cycles_are_all_found() {
        let mut cycles = Graph::new(vec![vec![1], vec![0, 2], vec![3], vec![2], vec![4]]).cycles;
        cycles.sort();
        assert_eq!(cycles, [vec![0, 1], vec![2, 3], vec![4]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..seeded(256) })]

        #[test]
        fn ancestry_agrees_with_a_plain_search(seed: u64, count in 1..300usize) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut names: Vec<usize> = (0..count).collect();
            random.shuffle(&mut names);
            let mut edges = vec![Vec::new(); count];
            for at in 1..count {
                edges[names[at]] = (0..random.usize(..4)).map(|_| names[random.usize(..at)]).collect();
            }
            let graph = Graph::new(edges.clone());
            prop_assert!(graph.cycles.is_empty());
            let pairs: Vec<_> = (0..count).flat_map(|node| (0..count).map(move |other| (node, other))).collect();
            let expected: Vec<_> = (0..count).flat_map(|node| reachable(&edges, node)).collect();
            prop_assert!(graph.waits_for(&pairs) == expected);
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn cycles_are_real_and_spread_to_all_that_wait_for_one(
            edges in prop::collection::vec(prop::collection::vec(0..12usize, 0..3), 12)
        ) {
            let graph = Graph::new(edges.clone());
            let on_cycle: Vec<_> = (0..12).map(|node| reachable(&edges, node)[node]).collect();
            prop_assert_eq!(graph.cycles.is_empty(), !on_cycle.contains(&true));
            for cycle in &graph.cycles {
                prop_assert!(cycle.iter().zip(cycle.iter().cycle().skip(1)).all(|(node, next)| edges[*node].contains(next)));
            }
            let mut marked = [false; 12];
            graph.spread(&mut marked);
            for (node, marked) in marked.into_iter().enumerate() {
                prop_assert_eq!(marked, reachable(&edges, node).iter().zip(&on_cycle).any(|(a, b)| *a && *b));
            }
        }
    }
}
