//! Choosing an order in which to eliminate variables.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::MAX_JUNCTION_TREE_CELLS;

/// What the choice of the next variable to eliminate minimises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heuristic {
    /// The fill-in edges, each weighted by the state counts of its ends.
    WeightedMinFill,
    /// The number of fill-in edges.
    MinFill,
    /// The cells of its clique.
    MinWeight,
    /// The weighted fill-in, times a factor that follows from this number and the variable.
    Jittered(usize),
}

/// A variable with its neighbours at the time of its elimination.
pub(super) struct Step {
    pub(super) variable: usize,
    pub(super) neighbors: Vec<usize>,
}

pub(super) struct Elimination<'a> {
    pub(super) state_counts: &'a [usize],
    /// These variables are eliminated after all others, as sums must come before maxima.
    pub(super) is_maximised: &'a [bool],
    pub(super) heuristic: Heuristic,
    /// Each variable's neighbours, ascending.
    pub(super) neighbors: Vec<Vec<usize>>,
}

/// A clique that alone passes the limit on the whole tree.
pub(super) struct CliqueTooLarge {
    pub(super) cells: f64,
}

/// The cost of eliminating a variable next. The fields are compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    is_maximised: bool,
    fill: u64,
    cells: u64,
}

/// The fill and the cells of a clique that is too large.
const PAST_THE_LIMIT: u64 = u64::MAX;

impl Elimination<'_> {
    /// Eliminates `variables` greedily.
    pub(super) fn run(mut self, variables: &[usize]) -> Result<Vec<Step>, CliqueTooLarge> {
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
            // An entry stays in the queue after its cost has changed.
            if costs[variable] != Some(cost) {
                continue;
            }
            costs[variable] = None;
            let neighbors = std::mem::take(&mut self.neighbors[variable]);
            if cost.cells == PAST_THE_LIMIT {
                let clique = neighbors.iter().chain([&variable]);
                let cells = clique.map(|&member| self.state_counts[member] as f64).product();
                return Err(CliqueTooLarge { cells });
            }
            self.fill_in(variable, &neighbors, &mut changed);
            steps.push(Step { variable, neighbors });
        }
    }

    /// Removes a variable and joins its `neighbors`. Adds the variables whose cost may change to
    /// `changed`.
    fn fill_in(&mut self, eliminated: usize, neighbors: &[usize], changed: &mut Vec<usize>) {
        for &neighbor in neighbors {
            self.neighbors[neighbor].retain(|&other| other != eliminated);
        }
        changed.extend(neighbors);
        for (place, &a) in neighbors.iter().enumerate() {
            for &b in &neighbors[..place] {
                let Err(slot) = self.neighbors[a].binary_search(&b) else { continue };
                // The new edge is no longer fill-in for the common neighbours of its ends.
                if self.heuristic != Heuristic::MinWeight {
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
        let is_maximised = self.is_maximised[variable];
        let grow = |cells: u64, &member: &usize| {
            Some(cells * states(member)).filter(|&cells| cells <= MAX_JUNCTION_TREE_CELLS as u64)
        };
        // Stopping at the limit also spares a hub the quadratic count below.
        let Some(cells) = neighbors.iter().try_fold(states(variable), grow) else {
            return Cost { is_maximised, fill: PAST_THE_LIMIT, cells: PAST_THE_LIMIT };
        };
        let pairs = neighbors
            .iter()
            .enumerate()
            .flat_map(|(place, &a)| neighbors[..place].iter().map(move |&b| (a, b)));
        let missing = pairs.filter(|&(a, b)| !self.adjacent(a, b));
        let fill = match self.heuristic {
            Heuristic::WeightedMinFill => missing.map(|(a, b)| states(a) * states(b)).sum(),
            Heuristic::MinFill => missing.count() as u64,
            Heuristic::MinWeight => 0,
            Heuristic::Jittered(seed) => {
                let weighted: u64 = missing.map(|(a, b)| states(a) * states(b)).sum();
                weighted * jitter(seed, variable)
            }
        };
        Cost { is_maximised, fill, cells }
    }
}

/// A number from 64 to 191 that looks random.
fn jitter(seed: usize, variable: usize) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = ((seed as u64) << 32 | variable as u64).wrapping_mul(GOLDEN_RATIO);
    64 + ((mixed ^ mixed >> 32).wrapping_mul(GOLDEN_RATIO) >> 57)
}
