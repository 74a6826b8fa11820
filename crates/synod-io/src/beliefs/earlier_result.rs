//! The frequency of each arc in an earlier result.

use foldhash::HashMap;
use serde::Deserialize;
use synod_files::{ReadError, Source};

/// The `result.json` of `panel`, `learn` or `posterior`. They list their edges under different keys.
#[derive(Debug, Deserialize)]
pub(super) struct EarlierResult {
    pub(super) variables: Vec<String>,
    pairs: Option<Vec<ListedPair>>,
    edge_frequencies: Option<Vec<ListedPair>>,
    edges: Option<Vec<ListedPair>>,
}

#[derive(Debug, Deserialize)]
struct ListedPair {
    from: String,
    to: String,
    /// Absent in a single graph, whose edges are certain.
    #[serde(alias = "share", alias = "probability")]
    forward: Option<f64>,
    backward: Option<f64>,
    directed: Option<bool>,
    adjacency: Option<f64>,
}

/// An [`EarlierResult`] on the nodes of a table.
pub(super) struct Frequencies {
    /// Whether the result has each node.
    is_known: Vec<bool>,
    /// An undirected edge counts for both of its arcs.
    arcs: HashMap<(usize, usize), f64>,
    /// How often a pair is joined in any way, where the result says so; under both of its arcs.
    adjacencies: HashMap<(usize, usize), f64>,
}

impl Frequencies {
    /// The frequency of an arc, unless the result lacks one of its ends.
    pub(super) fn of_arc(&self, from: usize, to: usize) -> Option<f64> {
        if !self.is_known[from] || !self.is_known[to] {
            return None;
        }
        Some(self.arcs.get(&(from, to)).map_or(0.0, |frequency| frequency.clamp(0.0, 1.0)))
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

    fn add(&mut self, from: usize, to: usize, pair: &ListedPair) {
        self.arcs.insert((from, to), pair.forward.unwrap_or(1.0));
        if let Some(backward) = pair.backward {
            self.arcs.insert((to, from), backward);
        } else if pair.directed == Some(false) {
            self.arcs.insert((to, from), 1.0);
        }
        if let Some(adjacency) = pair.adjacency {
            self.adjacencies.insert((from, to), adjacency);
            self.adjacencies.insert((to, from), adjacency);
        }
    }
}

impl EarlierResult {
    pub(super) fn parse(source: &Source) -> Result<Self, ReadError> {
        serde_json::from_str(&source.text()?).map_err(|cause| {
            let message =
                format!("this is not the result of `panel`, `learn` or `posterior`: {cause}");
            source.error(None, message)
        })
    }

    /// The frequency of each arc among `names`.
    pub(super) fn frequencies(&self, names: &[&str]) -> Result<Frequencies, String> {
        let node_of_name: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let node = |name: &String| node_of_name.get(name.as_str()).copied();
        let mut is_known = vec![false; names.len()];
        for known in self.variables.iter().filter_map(node) {
            is_known[known] = true;
        }
        if is_known.iter().filter(|&&is_known| is_known).count() < 2 {
            let message = "the result has no two variables of the table; make the names agree";
            return Err(message.to_owned());
        }

        let listed = self.pairs.as_ref().or(self.edge_frequencies.as_ref()).or(self.edges.as_ref());
        let listed = listed.ok_or("the result lists no edges")?;
        let mut frequencies =
            Frequencies { is_known, arcs: HashMap::default(), adjacencies: HashMap::default() };
        for pair in listed {
            if let (Some(from), Some(to)) = (node(&pair.from), node(&pair.to)) {
                frequencies.add(from, to, pair);
            }
        }
        Ok(frequencies)
    }
}
