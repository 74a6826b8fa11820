//! Edges between variables that are called by name.

use std::fmt;

use serde::Serialize;
use synod_graph::Edge;

use crate::Sign;

/// An edge between two variables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NamedEdge {
    /// The tail of an arc, or one end of an undirected edge.
    pub from: String,
    /// The other end.
    pub to: String,
    /// Whether the edge is an arc.
    pub directed: bool,
}

impl NamedEdge {
    #[doc(hidden)]
    pub fn new(Edge { from, to, directed }: Edge, names: &[&str]) -> Self {
        Self { from: names[from].to_owned(), to: names[to].to_owned(), directed }
    }
}

impl fmt::Display for NamedEdge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.from, arrow(self.directed), self.to)
    }
}

/// What stands between the ends of an edge in text.
pub fn arrow(directed: bool) -> &'static str {
    if directed { "->" } else { "--" }
}

/// One edge of a learned graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LearnedEdge {
    /// The tail. An undirected edge is listed in the direction that the model gives it.
    pub from: String,
    /// The head.
    pub to: String,
    /// Whether the data and the user's knowledge settle the direction.
    pub directed: bool,
    /// The share of the resamples, or of the averaged graphs, that join the two in any way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The share with this direction or none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forward: Option<f64>,
    /// The share with the opposite direction or none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backward: Option<f64>,
    /// Whether the study or the prior requires this arc.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// Whether the direction is from the study's `orient`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub oriented_by_user: bool,
    /// From 0 to 1, on the scale of a partial correlation given the other parents of the head in the model.
    pub strength: f64,
    /// Which way the relation goes.
    pub sign: Sign,
}

/// Two variables that at least one of the resamples, or of the averaged graphs, joins.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JoinedPair {
    /// The first of the two by name.
    pub from: String,
    /// The other.
    pub to: String,
    /// The share of the graphs that join them in any way.
    pub adjacency: f64,
    /// The share with an arc from the first, or an undirected edge.
    pub forward: f64,
    /// The share with an arc into the first, or an undirected edge.
    pub backward: f64,
}

impl JoinedPair {
    pub(crate) fn new(votes: &synod_constraint::Votes, a: usize, b: usize, names: &[&str]) -> Self {
        Self {
            from: names[a].to_owned(),
            to: names[b].to_owned(),
            adjacency: votes.adjacency(a, b),
            forward: votes.direction(a, b),
            backward: votes.direction(b, a),
        }
    }
}
