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
}

impl Matrix {
    pub(super) fn parse(source: &Source) -> Result<Self, ReadError> {
        serde_json::from_str(&source.text(None)?).map_err(|cause| {
            source.error(
                None,
                format!("this is not the result of `panel`, `learn` or `posterior`: {cause}"),
            )
        })
    }

    /// The frequency of each arc among `names`; one half, which is no opinion, at a variable that the result lacks.
    pub(super) fn over(
        &self,
        names: &[&str],
    ) -> Result<impl Fn(usize, usize) -> f64 + use<>, String> {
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
        let mut shares = HashMap::default();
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
        }
        Ok(move |from: usize, to: usize| {
            if known[from] && known[to] {
                shares.get(&(from, to)).map_or(0.0, |share: &f64| share.clamp(0.0, 1.0))
            } else {
                0.5
            }
        })
    }
}
