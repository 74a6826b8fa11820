//! How two graphs on the same nodes differ.

use crate::{Edge, Pdag};

/// A found graph against a reference.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The number of pairs that both graphs join.
    pub shared: usize,
    /// Edges of the found graph that the reference has with another direction, or with none.
    pub turned: Vec<Edge>,
    /// Edges that only the found graph has.
    pub extra: Vec<Edge>,
    /// Edges that only the reference has.
    pub missing: Vec<Edge>,
}

impl Comparison {
    /// Compares the graphs as they are. For DAGs, pass their essential graphs.
    pub fn new(found: &Pdag, reference: &Pdag) -> Self {
        let mut comparison = Self::default();
        for edge in found.edges() {
            let Edge { from, to, directed } = edge;
            if !reference.adjacent(from, to) {
                comparison.extra.push(edge);
                continue;
            }
            comparison.shared += 1;
            let agrees = if directed {
                reference.has_arc(from, to)
            } else {
                reference.has_undirected(from, to)
            };
            if !agrees {
                comparison.turned.push(edge);
            }
        }
        for edge in reference.edges() {
            if !found.adjacent(edge.from, edge.to) {
                comparison.missing.push(edge);
            }
        }
        comparison
    }

    /// The structural Hamming distance: the pairs on which the graphs differ.
    pub fn distance(&self) -> usize {
        self.turned.len() + self.extra.len() + self.missing.len()
    }

    /// The share of found edges that the reference has, direction aside; 1 if none was found.
    pub fn precision(&self) -> f64 {
        share(self.shared, self.extra.len())
    }

    /// The share of the reference's edges that were found; 1 if it has none.
    pub fn recall(&self) -> f64 {
        share(self.shared, self.missing.len())
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        share(2 * self.shared, self.extra.len() + self.missing.len())
    }
}

fn share(right: usize, wrong: usize) -> f64 {
    if wrong == 0 { 1.0 } else { right as f64 / (right + wrong) as f64 }
}
