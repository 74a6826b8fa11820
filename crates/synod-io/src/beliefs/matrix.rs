//! The frequency of each arc in an earlier result.

use foldhash::HashMap;
use serde::Deserialize;

use crate::{ReadError, Source};

#[derive(Debug, Deserialize)]
pub(super) struct Matrix {
    pub(super) variables: Vec<String>,
    pairs: Option<Vec<Listed>>,
    edge_frequencies: Option<Vec<Listed>>,
    edges: Option<Vec<Listed>>,
}

#[derive(Debug, Deserialize)]
struct Listed {
    from: String,
    to: String,
    #[serde(alias = "share", alias = "probability")]
    forward: Option<f64>,
    backward: Option<f64>,
    directed: Option<bool>,
    adjacency: Option<f64>,
}

/// A [`Matrix`] on the nodes of a table.
pub(super) struct Frequencies {
    /// Whether the result has each node.
    known: Vec<bool>,
    /// An undirected edge counts for both of its arcs.
    arcs: HashMap<(usize, usize), f64>,
    /// How often a pair is joined in any way, where the result says so; under both of its arcs.
    adjacencies: HashMap<(usize, usize), f64>,
}

impl Frequencies {
    /// The frequency of an arc, unless the result lacks one of its ends.
    pub(super) fn of_arc(&self, from: usize, to: usize) -> Option<f64> {
        (self.known[from] && self.known[to])
            .then(|| self.arcs.get(&(from, to)).map_or(0.0, |share| share.clamp(0.0, 1.0)))
    }

    /// An arc's part of how often its pair is joined, so that an undirected edge counts once.
    pub(super) fn share(&self, from: usize, to: usize) -> f64 {
        let forward = self.of_arc(from, to).unwrap_or(0.0);
        if forward == 0.0 {
            return 0.0;
        }
        let both = forward + self.of_arc(to, from).unwrap_or(0.0);
        let joined = self.adjacencies.get(&(from, to)).copied().unwrap_or(both);
        joined.clamp(0.0, 1.0) * forward / both
    }
}

impl Matrix {
    pub(super) fn parse(source: &Source) -> Result<Self, ReadError> {
        serde_json::from_str(&source.text()?).map_err(|cause| {
            source.error(
                None,
                format!("this is not the result of `panel`, `learn` or `posterior`: {cause}"),
            )
        })
    }

    /// The frequency of each arc among `names`.
    pub(super) fn over(&self, names: &[&str]) -> Result<Frequencies, String> {
        let node_of: HashMap<_, _> = names.iter().copied().zip(0..).collect();
        let mut known = vec![false; names.len()];
        self.variables
            .iter()
            .filter_map(|name| node_of.get(name.as_str()))
            .for_each(|&node: &usize| known[node] = true);
        if known.iter().filter(|&&known| known).count() < 2 {
            return Err(
                "the result has no two variables of the table; make the names agree".to_owned()
            );
        }
        let (mut shares, mut adjacencies) = (HashMap::default(), HashMap::default());
        for arc in self
            .pairs
            .as_ref()
            .or(self.edge_frequencies.as_ref())
            .or(self.edges.as_ref())
            .ok_or("the result lists no edges")?
        {
            let Some((&from, &to)) =
                node_of.get(arc.from.as_str()).zip(node_of.get(arc.to.as_str()))
            else {
                continue;
            };
            shares.insert((from, to), arc.forward.unwrap_or(1.0));
            shares.extend(
                arc.backward
                    .or((arc.directed == Some(false)).then_some(1.0))
                    .map(|share| ((to, from), share)),
            );
            if let Some(adjacency) = arc.adjacency {
                adjacencies.extend([((from, to), adjacency), ((to, from), adjacency)]);
            }
        }
        Ok(Frequencies { known, arcs: shares, adjacencies })
    }
}
