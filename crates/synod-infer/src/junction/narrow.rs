//! Leaving out the states that the evidence and the zeros of the tables rule out.
//!
//! A state stays only if each table has a positive cell for it among the states that stay (arc consistency).
//! A third fewer states for each variable makes a clique of ten nearly sixty times smaller.

use std::collections::VecDeque;
use std::mem::replace;

use super::conditioned::Conditioned;
use super::tree::relevant_nodes;
use crate::Network;

/// A network with evidence, in which each variable has only its possible states.
pub(crate) struct Narrowed<'a> {
    whole: Conditioned<'a>,
    /// For each variable, its possible states, ascending.
    states: Vec<Vec<usize>>,
    state_counts: Vec<usize>,
    /// A variable with one state left counts as observed.
    observed: Vec<Option<u8>>,
    /// `None` for a table that is as it was.
    tables: Vec<Option<Vec<f64>>>,
}

impl<'a> Narrowed<'a> {
    /// For a question about `scopes`. `None` if the evidence is found to be impossible.
    pub(crate) fn new(whole: Conditioned<'a>, scopes: &[Vec<usize>]) -> Option<Self> {
        let relevant = relevant_nodes(whole, scopes, &[]);
        let states = possible_states(whole, &relevant)?;
        let state_counts: Vec<_> = states.iter().map(Vec::len).collect();
        let mut observed = vec![None; states.len()];
        for (variable, state) in observed.iter_mut().enumerate() {
            *state = (state_counts[variable] == 1).then_some(0);
        }
        let has_lost_states = |member: usize| state_counts[member] < whole.state_counts[member];
        let mut tables = vec![None; whole.network.variables().len()];
        for (node, table) in tables.iter_mut().enumerate() {
            if whole.network.family(node).any(has_lost_states) {
                let cells = cells_of(whole.network.family(node), &states, whole.state_counts);
                *table = Some(cells.into_iter().map(|cell| whole.table(node)[cell]).collect());
            }
        }
        Some(Self { whole, states, state_counts, observed, tables })
    }

    pub(crate) fn conditioned(&self) -> Conditioned<'_> {
        let Self { whole, state_counts, observed, tables, .. } = self;
        Conditioned { network: whole.network, state_counts, observed, narrowed_tables: tables }
    }

    /// Adds a `narrow` table over `scope` to the `whole` one over all its states.
    pub(crate) fn add_to_whole(&self, scope: &[usize], narrow: &[f64], whole: &mut [f64]) {
        let cells = cells_of(scope.iter().copied(), &self.states, self.whole.state_counts);
        for (cell, p) in cells.into_iter().zip(narrow) {
            whole[cell] += p;
        }
    }
}

/// The cells of a table over `axes` in which each has one of its `states`, ascending.
fn cells_of(
    axes: impl Iterator<Item = usize>,
    states: &[Vec<usize>],
    state_counts: &[usize],
) -> Vec<usize> {
    let mut cells = vec![0];
    for axis in axes {
        let mut longer = Vec::with_capacity(cells.len() * states[axis].len());
        for cell in cells {
            longer.extend(states[axis].iter().map(|state| cell * state_counts[axis] + state));
        }
        cells = longer;
    }
    cells
}

/// Revisits the tables of the `relevant` nodes until none rules out a further state.
fn possible_states(whole: Conditioned<'_>, relevant: &[usize]) -> Option<Vec<Vec<usize>>> {
    let network = whole.network;
    let at_first = |(observed, &count): (&Option<u8>, &usize)| match observed {
        Some(state) => vec![usize::from(*state)],
        None => Vec::from_iter(0..count),
    };
    let mut states: Vec<_> = whole.observed.iter().zip(whole.state_counts).map(at_first).collect();
    let can_rule_out =
        |node: &usize| network.has_zeros[*node] && relevant.binary_search(node).is_ok();
    let mut queue: VecDeque<_> =
        network.dag().topological_order().into_iter().filter(can_rule_out).collect();
    // The other tables count as queued for good, so that they never join.
    let mut is_queued = vec![true; network.variables().len()];
    while let Some(node) = queue.pop_front() {
        for (member, supported) in
            network.family(node).zip(supported_states(network, node, &states))
        {
            let count_before = states[member].len();
            states[member].retain(|&state| supported[state]);
            if states[member].is_empty() {
                return None;
            }
            if states[member].len() < count_before {
                let tables = network.dag().children(member).iter().copied().chain([member]);
                queue.extend(tables.filter(|&other| !replace(&mut is_queued[other], true)));
            }
        }
        is_queued[node] = false;
    }
    Some(states)
}

/// For each member of the family of `node` and each state, whether a positive cell among the `states` has it.
fn supported_states(network: &Network, node: usize, states: &[Vec<usize>]) -> Vec<Vec<bool>> {
    let cpt = &network.tables()[node];
    let state_count = |member: usize| network.variables()[member].state_count();
    let mut of_parents: Vec<_> =
        cpt.parents().iter().map(|&parent| vec![false; state_count(parent)]).collect();
    let mut of_node = vec![false; state_count(node)];
    // For each parent, the place of its present state among its `states`.
    let mut places = vec![0; cpt.parents().len()];
    loop {
        let parent_states = cpt
            .parents()
            .iter()
            .zip(&places)
            .map(|(&parent, &place)| (parent, states[parent][place]));
        let row =
            parent_states.clone().fold(0, |row, (parent, state)| row * state_count(parent) + state);
        let probabilities = &cpt.probabilities()[row * of_node.len()..];
        let mut is_possible = false;
        for &state in &states[node] {
            let is_positive = probabilities[state] > 0.0;
            of_node[state] |= is_positive;
            is_possible |= is_positive;
        }
        for (supported, (_, state)) in of_parents.iter_mut().zip(parent_states) {
            supported[state] |= is_possible;
        }
        // The places count on like an odometer.
        let has_next = |&axis: &usize| places[axis] + 1 < states[cpt.parents()[axis]].len();
        let Some(axis) = (0..places.len()).rev().find(has_next) else { break };
        places[axis] += 1;
        places[axis + 1..].fill(0);
    }
    of_parents.push(of_node);
    of_parents
}
