//! The Markov blanket of a target.

use serde::Serialize;
use synod_constraint::Votes;
use synod_graph::Pdag;

/// One variable of a Markov blanket.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BlanketMember {
    /// Its name.
    pub variable: String,
    /// `parent`, `child`, `neighbor` (by an undirected edge) or `spouse`.
    pub role: &'static str,
    /// The share of the resamples, or of the averaged graphs, in which it is in the blanket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}

impl BlanketMember {
    /// Whether an edge joins it to the target.
    pub fn is_neighbor(&self) -> bool {
        self.role != "spouse"
    }
}

/// The blanket of `target` in `graph`, the most confident member first.
pub(crate) fn blanket(
    graph: &Pdag,
    target: usize,
    votes: Option<&Votes>,
    names: &[&str],
) -> Vec<BlanketMember> {
    let mut members = Vec::new();
    for member in graph.markov_blanket(target) {
        let role = if graph.has_arc(member, target) {
            "parent"
        } else if graph.has_arc(target, member) {
            "child"
        } else if graph.has_undirected(member, target) {
            "neighbor"
        } else {
            "spouse"
        };
        let share = |votes: &Votes| votes.share(votes.blanket.get(&member).copied().unwrap_or(0));
        let variable = names[member].to_owned();
        members.push(BlanketMember { variable, role, confidence: votes.map(share) });
    }
    members.sort_by(|a, b| b.confidence.unwrap_or(0.0).total_cmp(&a.confidence.unwrap_or(0.0)));
    members
}
