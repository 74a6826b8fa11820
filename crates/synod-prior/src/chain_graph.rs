//! How the features of a set of beliefs depend on each other.

use std::collections::BTreeSet;

use crate::stage::CheckedStage;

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
    pub(crate) fn add_stage(&mut self, features: &[usize], stage: &CheckedStage<'_>) {
        self.stages.push(features.to_vec());
        self.arcs.extend(&stage.arcs);
        for interaction in &stage.interactions {
            for &a in interaction {
                self.edges.extend(interaction.iter().filter(|&&b| a < b).map(|&b| (a, b)));
            }
        }
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        self.edges.contains(&(a.min(b), a.max(b)))
    }

    /// The largest sets of features of which each two share an interaction.
    pub fn cliques(&self) -> Vec<Vec<usize>> {
        let mut cliques = Vec::new();
        for stage in &self.stages {
            self.extend_clique(Vec::new(), stage.clone(), Vec::new(), &mut cliques);
        }
        cliques
    }

    /// Bron and Kerbosch's recursion.
    fn extend_clique(
        &self,
        clique: Vec<usize>,
        mut candidates: Vec<usize>,
        mut tried: Vec<usize>,
        found: &mut Vec<Vec<usize>>,
    ) {
        if candidates.is_empty() && tried.is_empty() {
            found.push(clique);
            return;
        }
        while !candidates.is_empty() {
            let next = candidates.remove(0);
            let neighbors_in = |features: &[usize]| {
                features.iter().copied().filter(|&other| self.joins(next, other)).collect()
            };
            let larger = [&clique[..], &[next]].concat();
            self.extend_clique(larger, neighbors_in(&candidates), neighbors_in(&tried), found);
            tried.push(next);
        }
    }

    /// The local Markov property (Lauritzen, Wermuth and Frydenberg): each feature is independent of the
    /// first list given the second, its parents and neighbours. It holds for the beliefs as stated.
    pub fn independences(&self) -> Vec<(usize, Vec<usize>, Vec<usize>)> {
        let mut statements = Vec::new();
        for (number, stage) in self.stages.iter().enumerate() {
            for &feature in stage {
                let not_later = self.stages[..=number].iter().flatten().copied();
                let is_boundary = |&other: &usize| {
                    self.joins(feature, other) || self.arcs.contains(&(other, feature))
                };
                let (given, independent): (Vec<_>, Vec<_>) =
                    not_later.filter(|&other| other != feature).partition(is_boundary);
                if !independent.is_empty() {
                    statements.push((feature, independent, given));
                }
            }
        }
        statements
    }
}
