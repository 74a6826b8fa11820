//! The E step for one set of linked gaps: by a plain sum if it is small, and otherwise by a junction tree.

use std::mem::take;

use super::gaps::LinkedGaps;
use crate::junction::{Conditioned, JunctionTree};
use crate::{FitError, Network};

/// A sum reads a cell of each family for each combination of the gaps. Past so many, a tree is faster.
const MOST_SUMMED_CELLS: f64 = 4000.0;
/// The product of more probabilities might underflow, which only a tree guards against.
const MOST_SUMMED_FAMILIES: usize = 24;

pub(super) struct Cluster {
    gaps: LinkedGaps,
    method: Method,
}

enum Method {
    /// For each case and each family in turn, the cell in which all gaps have their first state.
    Sum { first_cells: Vec<u32> },
    /// `scopes` has the members of each family.
    Tree { tree: JunctionTree, scopes: Vec<Vec<usize>> },
}

/// Buffers that serve one cluster after another.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each family and each combination of the gaps in turn, its cell counted from the first.
    offsets: Vec<u32>,
    /// The probability of each combination.
    joint: Vec<f64>,
}

impl Cluster {
    pub(super) fn new(
        network: &Network,
        state_counts: &[usize],
        gaps: LinkedGaps,
    ) -> Result<Self, FitError> {
        let LinkedGaps { hidden, families, .. } = &gaps;
        let combinations: f64 = hidden.iter().map(|&node| state_counts[node] as f64).product();
        let is_small = families.len() <= MOST_SUMMED_FAMILIES
            && combinations * families.len() as f64 <= MOST_SUMMED_CELLS;
        let mut observed = vec![None; state_counts.len()];
        let method = if is_small {
            let mut first_cells = Vec::new();
            for (states, _) in &gaps.cases {
                observe(&gaps.border, states, &mut observed);
                let state_of = |member: usize| observed[member].unwrap_or(0);
                first_cells
                    .extend(families.iter().map(|&node| network.cell(node, state_of) as u32));
            }
            Method::Sum { first_cells }
        } else {
            observe(&gaps.border, &gaps.cases[0].0, &mut observed);
            let conditioned = Conditioned::new(network, state_counts, &observed);
            let scopes: Vec<_> =
                families.iter().map(|&node| network.family(node).collect()).collect();
            let tree = JunctionTree::of_tables(conditioned, families, &scopes, &[])
                .map_err(FitError::Gaps)?;
            Method::Tree { tree, scopes }
        };
        Ok(Self { gaps, method })
    }

    /// A case that the network finds impossible adds nothing.
    pub(super) fn add_expected_counts(
        &self,
        network: &Network,
        state_counts: &[usize],
        scratch: &mut Scratch,
        counts: &mut [Vec<f64>],
    ) {
        let LinkedGaps { families, border, cases, .. } = &self.gaps;
        let mut tables: Vec<_> = families.iter().map(|&node| take(&mut counts[node])).collect();
        match &self.method {
            Method::Sum { first_cells } => {
                self.set_offsets(network, state_counts, &mut scratch.offsets);
                self.add_by_sum(network, first_cells, scratch, &mut tables);
            }
            Method::Tree { tree, scopes } => {
                let mut observed = vec![None; state_counts.len()];
                for (states, rows) in cases {
                    observe(border, states, &mut observed);
                    let conditioned = Conditioned::new(network, state_counts, &observed);
                    if let Some(collected) = tree.collect(conditioned) {
                        collected.add_posteriors(scopes, *rows, &mut tables);
                    }
                }
            }
        }
        for (&node, table) in families.iter().zip(tables) {
            counts[node] = table;
        }
    }

    /// The offsets are made anew in each round, as those of all clusters would fill the memory.
    fn set_offsets(&self, network: &Network, state_counts: &[usize], offsets: &mut Vec<u32>) {
        offsets.clear();
        for &node in &self.gaps.families {
            let start = offsets.len();
            offsets.push(0);
            for &gap in &self.gaps.hidden {
                let stride = network.cell(node, |member| u8::from(member == gap)) as u32;
                // Each further state repeats the offsets so far, shifted by the stride.
                let so_far = start..offsets.len();
                for state in 1..state_counts[gap] as u32 {
                    let end = offsets.len();
                    offsets.extend_from_within(so_far.clone());
                    for offset in &mut offsets[end..] {
                        *offset += state * stride;
                    }
                }
            }
        }
    }

    fn add_by_sum(
        &self,
        network: &Network,
        first_cells: &[u32],
        Scratch { offsets, joint }: &mut Scratch,
        tables: &mut [Vec<f64>],
    ) {
        let LinkedGaps { families, cases, .. } = &self.gaps;
        let combinations = offsets.len() / families.len();
        let offsets: Vec<_> = offsets.chunks_exact(combinations).collect();
        joint.resize(combinations, 0.0);
        for ((_, rows), first_cells) in cases.iter().zip(first_cells.chunks_exact(families.len())) {
            joint.fill(1.0);
            for ((&node, &first), &offsets) in families.iter().zip(first_cells).zip(&offsets) {
                let probabilities = &network.tables()[node].probabilities()[first as usize..];
                for (product, &offset) in joint.iter_mut().zip(offsets) {
                    *product *= probabilities[offset as usize];
                }
            }
            let total: f64 = joint.iter().sum();
            if total < f64::MIN_POSITIVE {
                continue;
            }
            for product in joint.iter_mut() {
                *product = *product / total * rows;
            }
            for ((table, &first), &offsets) in tables.iter_mut().zip(first_cells).zip(&offsets) {
                let counts = &mut table[first as usize..];
                for (expected, &offset) in joint.iter().zip(offsets) {
                    counts[offset as usize] += expected;
                }
            }
        }
    }
}

fn observe(nodes: &[usize], states: &[u8], observed: &mut [Option<u8>]) {
    for (&node, &state) in nodes.iter().zip(states) {
        observed[node] = Some(state);
    }
}
