//! The figure of a learned graph, whose threshold the reader can move, and the table of its edges.

use std::collections::{HashMap, HashSet};

use synod_analysis::{Grid, MOST_EDGES, MOST_ROWS, row};
use synod_learn::{LearnedEdge, WEAKEST_THRESHOLD};
use synod_report::{Candidate, Link, Node, Report, Role};
use synod_words::{counted, two_places};

use super::LearnResult;
use super::summary::from_user;
use crate::edge_words::with_strength;

/// The variables without an edge are drawn only if there are no more than so many.
const MOST_ISOLATED: usize = 100;
/// Above any threshold.
const ALWAYS: f64 = 2.0;

/// How an edge changes as the threshold rises.
pub(super) struct EdgeThresholds {
    pub(super) present_below: f64,
    undirected_below: f64,
}

impl LearnResult {
    pub(super) fn thresholds_of(&self, edge: &LearnedEdge) -> EdgeThresholds {
        match (edge.forward, edge.backward) {
            (Some(forward), Some(backward)) if self.votes_by_direction => EdgeThresholds {
                present_below: forward.max(backward),
                undirected_below: if edge.oriented_by_user { 0.0 } else { forward.min(backward) },
            },
            _ => EdgeThresholds {
                present_below: edge.confidence.unwrap_or(ALWAYS),
                undirected_below: if edge.directed { 0.0 } else { ALWAYS },
            },
        }
    }

    /// Adds the figure and its table to `report`, and what they leave out to `notes`.
    pub(super) fn draw_graph(&self, report: &mut Report, notes: &mut Vec<String>) {
        let threshold = self.threshold.unwrap_or(0.0);
        let mut edges = self.edges_by_support(threshold);
        let most = MOST_EDGES.min(self.edges.len() + 2 * self.variables.len()).min(edges.len());
        let mut undrawn = edges.split_off(most);
        let support = |edge: &LearnedEdge| self.thresholds_of(edge).present_below;
        let lowest_threshold = undrawn.first().map_or(WEAKEST_THRESHOLD, |first| support(first));
        undrawn.retain(|edge| support(edge) > threshold);
        let variables = self.variables_to_draw(&edges, notes);
        let node_of: HashMap<&str, usize> = variables.iter().copied().zip(0..).collect();
        let mut nodes: Vec<_> = variables.iter().map(|name| self.node(name)).collect();

        let mut candidates = Vec::new();
        let mut rows = Vec::new();
        for edge in edges {
            let shown = in_likelier_direction(edge);
            let link = Link::new(node_of[&*shown.from], node_of[&*shown.to], edge.directed);
            let mut link = with_strength(link, edge.strength, edge.sign);
            link.confidence = edge.confidence;
            link.by_user = !from_user(edge).is_empty();
            let EdgeThresholds { present_below, undirected_below } = self.thresholds_of(edge);
            candidates.push(Candidate { link, present_below, undirected_below });

            let [confidence, forward, backward] =
                [shown.confidence, shown.forward, shown.backward].map(two_places);
            rows.push(row![
                shown.from,
                "→",
                shown.to,
                confidence,
                forward,
                backward,
                two_places(edge.strength),
                edge.sign,
                from_user(edge)
            ]);
        }
        for latent in &self.latent {
            for child in &latent.children {
                let mut link = Link::new(nodes.len(), node_of[child.as_str()], true);
                link.by_user = true;
                candidates.push(Candidate { link, present_below: ALWAYS, undirected_below: 0.0 });
            }
            let mut node = Node::new(&latent.name);
            node.role = Role::Latent;
            node.remark = Some("(latent)".to_owned());
            nodes.push(node);
        }

        let header = [
            "from",
            "direction",
            "to",
            "confidence",
            "this way",
            "other way",
            "strength",
            "sign",
            "from you",
        ];
        report.adjustable_graph(
            [&self.figure_caption(&candidates), "The edges, the surest first."],
            &nodes,
            &candidates,
            [lowest_threshold, threshold],
            Grid::new(header, rows).without_empty_columns().rows().to_vec(),
        );
        let rows = undrawn.into_iter().take(MOST_ROWS).map(|edge| {
            let arrow = if edge.directed { "→" } else { "—" };
            row![
                edge.from,
                arrow,
                edge.to,
                two_places(edge.confidence),
                two_places(edge.strength),
                edge.sign
            ]
        });
        let table = Grid::new(["from", "direction", "to", "confidence", "strength", "sign"], rows);
        report.table(
            "The edges that the figure has no room for.",
            table.without_empty_columns().rows(),
        );
    }

    /// The result's edges and some weaker ones, the most confident first.
    fn edges_by_support(&self, threshold: f64) -> Vec<&LearnedEdge> {
        let support = |edge: &LearnedEdge| self.thresholds_of(edge).present_below;
        let weaker = self.weaker_edges.iter().filter(|edge| support(edge) <= threshold);
        let mut edges: Vec<_> = self.edges.iter().chain(weaker).collect();
        edges.sort_by(|a, b| support(b).total_cmp(&support(a)));
        edges
    }

    fn variables_to_draw(&self, edges: &[&LearnedEdge], notes: &mut Vec<String>) -> Vec<&str> {
        let ends = edges.iter().flat_map(|edge| [&edge.from, &edge.to]);
        let children_of_latents = self.latent.iter().flat_map(|latent| &latent.children);
        let joined: HashSet<&str> = ends.chain(children_of_latents).map(String::as_str).collect();

        let mut variables: Vec<_> = self.variables.iter().map(String::as_str).collect();
        let isolated = variables.len() - joined.len();
        if isolated > MOST_ISOLATED {
            variables.retain(|name| joined.contains(name));
            let left_out = counted(isolated, "variable");
            notes.push(format!("the figure leaves out {left_out} without an edge in it"));
        }
        variables
    }

    fn node(&self, name: &str) -> Node {
        let mut node = Node::new(name);
        node.role = match &self.target {
            Some(target) if target.variable == name => Role::Target,
            Some(target) if target.blanket.iter().any(|member| member.variable == name) => {
                Role::Blanket
            }
            _ => Role::Plain,
        };
        node
    }

    fn figure_caption(&self, candidates: &[Candidate]) -> String {
        let mut caption = "The direct relations.".to_owned();
        if self.target.is_some() {
            caption += " The target is dark, and the variables that predict it (its Markov blanket) are light blue.";
        }
        if candidates.iter().any(|candidate| candidate.link.by_user) {
            caption += " Orange arrows with hollow heads, and latent variables, are from the study and \
                        not from the data.";
        }
        caption
    }
}

/// An undirected edge that gains a direction at a higher threshold gains the more frequent one.
fn in_likelier_direction(edge: &LearnedEdge) -> LearnedEdge {
    let mut shown = edge.clone();
    if !edge.directed && edge.backward > edge.forward {
        std::mem::swap(&mut shown.from, &mut shown.to);
        std::mem::swap(&mut shown.forward, &mut shown.backward);
    }
    shown
}
