//! The sign and the strength of each edge, given the other parents of its head.

mod additive;
mod cases;
mod information;
mod products;
mod terms;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;

use rayon::prelude::*;
use serde::Serialize;
use synod_data::{Counter, Index, Table};
use synod_graph::{Dag, Edge};

use self::additive::AdditiveFamily;
use self::cases::{CaseSource, Cases};
use self::information::Information;

/// A relation is not monotone if more than this share of it clearly goes against the rest.
const MOST_CONTRARY: f64 = 0.15;

/// Which way a relation goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Sign {
    /// The two rise together.
    #[serde(rename = "+")]
    Positive,
    /// One falls as the other rises.
    #[serde(rename = "-")]
    Negative,
    /// An end has unordered states, or the relation is not monotone, or too weak to tell.
    #[default]
    #[serde(rename = "none")]
    None,
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Positive => "+",
            Self::Negative => "-",
            Self::None => "none",
        })
    }
}

/// How closely two variables go together, and which way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strength {
    /// From 0 to 1, on the scale of a partial correlation.
    pub(crate) size: f64,
    pub(crate) sign: Sign,
}

/// The strengths of some edges.
pub(crate) struct EdgeStrengths<'a> {
    dag: &'a Dag,
    /// By tail and head.
    of_arc: BTreeMap<(usize, usize), Strength>,
}

impl<'a> EdgeStrengths<'a> {
    /// Measures `edges`, which need not be in `dag`. If `table` has numbers, its rows must be in canonical
    /// order. `index` has the same rows, perhaps with other types of column.
    pub(crate) fn measure<'e>(
        table: &Table,
        index: &Index,
        dag: &'a Dag,
        edges: impl IntoIterator<Item = &'e Edge>,
    ) -> Self {
        let families = families_of(dag, edges);
        let source = CaseSource::new(table);
        let measure = |counter: &mut Counter<'_>, family: &Family| family.measure(&source, counter);
        let by_family: Vec<_> =
            families.par_iter().map_init(|| Counter::new(index), measure).collect();
        let mut of_arc = BTreeMap::new();
        for (family, strengths) in families.iter().zip(by_family) {
            of_arc.extend(family.tails.iter().map(|&tail| (tail, family.head)).zip(strengths));
        }
        Self { dag, of_arc }
    }

    /// The strength of one of the edges that were measured.
    pub(crate) fn of(&self, edge: &Edge) -> Strength {
        self.of_arc[&as_in(self.dag, edge)]
    }
}

/// The tail and the head of `edge`, turned round if `dag` has it so.
fn as_in(dag: &Dag, &Edge { from, to, .. }: &Edge) -> (usize, usize) {
    if dag.has_arc(to, from) { (to, from) } else { (from, to) }
}

/// Arcs into one head that are measured together.
struct Family {
    /// The tails to measure.
    tails: Vec<usize>,
    /// The other parents, which are only held fixed.
    others: Vec<usize>,
    head: usize,
}

/// The families of `dag`, and one more for each of the `edges` that it lacks.
fn families_of<'e>(dag: &Dag, edges: impl IntoIterator<Item = &'e Edge>) -> Vec<Family> {
    let children = (0..dag.node_count()).filter(|&node| !dag.parents(node).is_empty());
    let mut families: Vec<_> = children
        .map(|head| Family { tails: dag.parents(head).to_vec(), others: Vec::new(), head })
        .collect();
    for edge in edges.into_iter().filter(|edge| !dag.adjacent(edge.from, edge.to)) {
        let others = dag.parents(edge.to).to_vec();
        families.push(Family { tails: vec![edge.from], others, head: edge.to });
    }
    families
}

impl Family {
    /// The strength of the arc from each tail.
    fn measure(&self, source: &CaseSource<'_>, counter: &mut Counter<'_>) -> Vec<Strength> {
        let members = [&self.tails[..], &self.others, &[self.head]].concat();
        let cases = source.cases(&members, counter);
        let additive = AdditiveFamily::new(&cases);
        if additive.has_enough_rows() {
            return (0..self.tails.len()).map(|tail| strength(&cases, &additive, tail)).collect();
        }
        let of_pair_alone = |&tail: &usize| {
            let cases = source.cases(&[tail, self.head], counter);
            strength(&cases, &AdditiveFamily::new(&cases), 0)
        };
        self.tails.iter().map(of_pair_alone).collect()
    }
}

/// The strength between the member at place `tail` and the last one, given the rest.
fn strength(cases: &Cases, additive: &AdditiveFamily<'_>, tail: usize) -> Strength {
    let mut strength = additive.strength(tail);
    // Additive terms miss an interaction, which a table of counts shows.
    if cases.are_categorical() {
        let information = Information::between(cases, tail);
        strength.size = strength.size.max(information.as_correlation());
        if information.goes_both_ways() {
            strength.sign = Sign::None;
        }
    }
    strength
}
