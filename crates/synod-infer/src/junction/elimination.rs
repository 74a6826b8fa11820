//! Choosing an order in which to eliminate variables.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MAX_JUNCTION_TREE_CELLS;

/// What the next variable to go should keep smallest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heuristic {
    /// The new edges, each weighed by the states of its ends.
    WeightedFill,
    /// The number of new edges.
    Fill,
    /// The cells of its clique.
    Cells,
}

/// A variable with its neighbours at the time it went.
pub(super) struct Step {
    pub(super) variable: usize,
    pub(super) neighbors: Vec<usize>,
}

pub(super) struct Elimination<'a> {
    pub(super) state_counts: &'a [usize],
    /// Variables that must go after all others.
    pub(super) deferred: &'a [bool],
    pub(super) heuristic: Heuristic,
    /// Ascending lists.
    pub(super) neighbors: Vec<Vec<usize>>,
}

type Cost = (bool, u64, u64);

impl Elimination<'_> {
    /// Eliminates `variables` greedily. Fails with the cells of the first clique past the limit.
    pub(super) fn run(mut self, variables: &[usize]) -> Result<Vec<Step>, f64> {
        let mut costs: Vec<Option<Cost>> = vec![None; self.neighbors.len()];
        let mut queue = BinaryHeap::new();
        let mut changed = variables.to_vec();
        let mut steps = Vec::with_capacity(variables.len());
        loop {
            for variable in changed.drain(..) {
                let cost = self.cost(variable);
                if costs[variable].replace(cost) != Some(cost) {
                    queue.push(Reverse((cost, variable)));
                }
            }
            let Some(Reverse((cost, variable))) = queue.pop() else { return Ok(steps) };
            if costs[variable] != Some(cost) {
                continue;
            }
            costs[variable] = None;
            let neighbors = std::mem::take(&mut self.neighbors[variable]);
            if cost.2 == u64::MAX {
                return Err(neighbors
                    .iter()
                    .chain([&variable])
                    .map(|&member| self.state_counts[member] as f64)
                    .product());
            }
            self.join(variable, &neighbors, &mut changed);
            steps.push(Step { variable, neighbors });
        }
    }

    /// Joins the `neighbors` of a departing variable, and lists the variables whose cost changes.
    fn join(&mut self, departing: usize, neighbors: &[usize], changed: &mut Vec<usize>) {
        for &neighbor in neighbors {
            self.neighbors[neighbor].retain(|&other| other != departing);
        }
        changed.extend(neighbors);
        for (place, &a) in neighbors.iter().enumerate() {
            for &b in &neighbors[..place] {
                let Err(slot) = self.neighbors[a].binary_search(&b) else { continue };
                if self.heuristic != Heuristic::Cells {
                    changed.extend(
                        self.neighbors[a].iter().filter(|&&common| self.adjacent(b, common)),
                    );
                }
                self.neighbors[a].insert(slot, b);
                let slot = self.neighbors[b].partition_point(|&other| other < a);
                self.neighbors[b].insert(slot, a);
            }
        }
        changed.sort_unstable();
        changed.dedup();
    }

    fn adjacent(&self, a: usize, b: usize) -> bool {
        self.neighbors[a].binary_search(&b).is_ok()
    }

    fn cost(&self, variable: usize) -> Cost {
        let states = |member: usize| self.state_counts[member] as u64;
        let neighbors = &self.neighbors[variable];
        let grow = |cells: u64, &member: &usize| {
            Some(cells * states(member)).filter(|&cells| cells <= MAX_JUNCTION_TREE_CELLS as u64)
        };
        // Stopping at the limit also spares a hub the quadratic count below.
        let Some(cells) = neighbors.iter().try_fold(states(variable), grow) else {
            return (self.deferred[variable], u64::MAX, u64::MAX);
        };
        let pairs = neighbors
            .iter()
            .enumerate()
            .flat_map(|(place, &a)| neighbors[..place].iter().map(move |&b| (a, b)));
        let missing = pairs.filter(|&(a, b)| !self.adjacent(a, b));
        let fill = match self.heuristic {
            Heuristic::WeightedFill => missing.map(|(a, b)| states(a) * states(b)).sum(),
            Heuristic::Fill => missing.count() as u64,
            Heuristic::Cells => 0,
        };
        (self.deferred[variable], fill, cells)
    }
}
