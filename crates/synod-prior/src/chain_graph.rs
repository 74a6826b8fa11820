//! How the features of a set of beliefs depend on each other.

use std::collections::BTreeSet;

use crate::stage::Resolved;

/// Features joined by undirected edges within a stage, and by arcs from earlier stages to later ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChainGraph {
    /// The features of each stage.
    pub stages: Vec<Vec<usize>>,
    /// The pairs that share an interaction, the lower first.
    pub edges: BTreeSet<(usize, usize)>,
    /// Each earlier feature with a later one whose odds it changes.
    pub arcs: BTreeSet<(usize, usize)>,
}

impl ChainGraph {
    pub(crate) fn add_stage(&mut self, features: &[usize], stage: &Resolved<'_>) {
        self.stages.push(features.to_vec());
        self.arcs.extend(&stage.arcs);
        for link in &stage.links {
            self.edges.extend(
                link.iter().flat_map(|&a| link.iter().map(move |&b| (a, b))).filter(|(a, b)| a < b),
            );
        }
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        self.edges.contains(&(a.min(b), a.max(b)))
    }

    /// The largest sets of features of which each two share an interaction.
    pub fn cliques(&self) -> Vec<Vec<usize>> {
        let mut cliques = Vec::new();
        self.stages
            .iter()
            .for_each(|stage| self.grow(Vec::new(), stage.clone(), Vec::new(), &mut cliques));
        cliques
    }

    /// Bron and Kerbosch's recursion.
    fn grow(
        &self,
        clique: Vec<usize>,
        mut candidates: Vec<usize>,
        mut tried: Vec<usize>,
        found: &mut Vec<Vec<usize>>,
    ) {
        if candidates.is_empty() && tried.is_empty() {
            return found.push(clique);
        }
        while !candidates.is_empty() {
            let next = candidates.remove(0);
            let beside = |features: &[usize]| {
                features.iter().copied().filter(|&other| self.joins(next, other)).collect()
            };
            self.grow([&clique[..], &[next]].concat(), beside(&candidates), beside(&tried), found);
            tried.push(next);
        }
    }

    /// The local Markov property (Lauritzen, Wermuth and Frydenberg): each feature is independent of the
    /// first list given the second, its parents and neighbours. It holds for the beliefs as stated.
    pub fn independences(&self) -> Vec<(usize, Vec<usize>, Vec<usize>)> {
        let of_stage = |number: usize| {
            self.stages[number].iter().map(move |&feature| {
                let others =
                    self.stages[..=number].iter().flatten().filter(|&&other| other != feature);
                let (given, rest) = others.partition(|&&other| {
                    self.joins(feature, other) || self.arcs.contains(&(other, feature))
                });
                (feature, rest, given)
            })
        };
        (0..self.stages.len())
            .flat_map(of_stage)
            .filter(|(_, rest, _): &(_, Vec<_>, _)| !rest.is_empty())
            .collect()
    }
}
