//! Latent variables that a file lists among the measured ones.
//!
//! A [`NamedGraph`] holds a latent variable only as a common cause of measured ones. The latent
//! projection gives any DAG that form, and keeps every separation among the measured variables.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use synod_graph::Edge;
use synod_words::listed;

use super::named::NamedGraph;

/// The limit on the edges visited in following all paths through latent variables.
const MAX_STEPS: usize = 2_000_000;

/// The name of the common cause that a bidirected edge stands for.
pub(super) fn bidirected_name(a: &str, b: &str) -> String {
    format!("{} <-> {}", a.min(b), a.max(b))
}

/// `graph` without the `latent` nodes, and with a common cause for each of them and for each
/// `bidirected` pair. An arc into a latent node goes on to its measured descendants.
pub(super) fn project(
    graph: &NamedGraph,
    latent: &BTreeSet<usize>,
    bidirected: &BTreeSet<(usize, usize)>,
) -> Result<NamedGraph, String> {
    let names = &graph.names;
    let mut paths = Paths::new(graph, latent)?;
    let measured: Vec<_> = (0..names.len()).filter(|node| !latent.contains(node)).collect();
    let renumbered = |node: usize| measured.partition_point(|&other| other < node);

    let mut projected = graph.clone();
    projected.names = measured.iter().map(|&node| names[node].clone()).collect();
    projected.edges.clear();
    projected.confidences.clear();
    projected.lines.clear();
    for (edge, origin) in measured_edges(graph, &mut paths)? {
        projected.edges.push(Edge { from: renumbered(edge.from), to: renumbered(edge.to), ..edge });
        projected.confidences.push(graph.confidences[origin]);
        projected.lines.push(graph.lines[origin]);
    }

    let named = latent.iter().map(|&node| (names[node].clone(), vec![node]));
    let unnamed =
        bidirected.iter().map(|&(a, b)| (bidirected_name(&names[a], &names[b]), vec![a, b]));
    for (name, starts) in named.chain(unnamed) {
        let children: Vec<_> = paths.measured_ends(&starts)?.into_iter().map(renumbered).collect();
        if !children.is_empty() {
            projected.latent.push((name, children));
        }
    }
    projected.notes.extend(notes(graph, latent, bidirected));
    Ok(projected)
}

/// The edges among the measured nodes, each with the position of the edge that it starts as.
fn measured_edges(graph: &NamedGraph, paths: &mut Paths<'_>) -> Result<Vec<(Edge, usize)>, String> {
    let mut edges = IndexMap::new();
    for (origin, &Edge { from, to, directed }) in graph.edges.iter().enumerate() {
        if paths.latent.contains(&from) {
            continue;
        }
        for to in paths.measured_ends(&[to])? {
            let edge = Edge { from, to, directed };
            let (known, _) = edges.entry((from.min(to), from.max(to))).or_insert((edge, origin));
            if from == to || (directed && known.directed && *known != edge) {
                return Err(cycle_through(&graph.names[to]));
            }
            // An undirected edge against a directed path would close a cycle.
            if directed {
                *known = edge;
            }
        }
    }
    Ok(edges.into_values().collect())
}

fn cycle_through(name: &str) -> String {
    format!("the arcs form a cycle through `{name}` and a latent variable; remove one of them")
}

fn notes(
    graph: &NamedGraph,
    latent: &BTreeSet<usize>,
    bidirected: &BTreeSet<(usize, usize)>,
) -> Vec<String> {
    let names = &graph.names;
    let mut notes = Vec::new();
    if !latent.is_empty() {
        let mut note = format!(
            "the graph marks {} as latent, and such a variable counts only as an unmeasured common \
             cause",
            listed(latent.iter().map(|&node| &names[node]))
        );
        if graph.edges.iter().any(|edge| latent.contains(&edge.to)) {
            note += "; a directed path through one counts as an arc";
        }
        notes.push(note);
    }
    if !bidirected.is_empty() {
        notes.push(format!(
            "a bidirected edge counts as an unmeasured common cause, and not as an edge: {}",
            listed(bidirected.iter().map(|&(a, b)| bidirected_name(&names[a], &names[b])))
        ));
    }
    notes
}

/// The directed paths through latent nodes.
struct Paths<'a> {
    latent: &'a BTreeSet<usize>,
    /// The children of each latent node.
    children: Vec<Vec<usize>>,
    steps: usize,
}

impl<'a> Paths<'a> {
    fn new(graph: &NamedGraph, latent: &'a BTreeSet<usize>) -> Result<Self, String> {
        let mut children = vec![Vec::new(); graph.names.len()];
        for &Edge { from, to, directed } in &graph.edges {
            if !directed && (latent.contains(&from) || latent.contains(&to)) {
                return Err(format!(
                    "the undirected edge {} -- {} has a latent end; give it a direction",
                    graph.names[from], graph.names[to]
                ));
            }
            if latent.contains(&from) {
                children[from].push(to);
            }
        }
        Ok(Self { latent, children, steps: 0 })
    }

    /// The measured nodes among `starts`, and those that the latent ones lead to.
    fn measured_ends(&mut self, starts: &[usize]) -> Result<Vec<usize>, String> {
        let mut reached = BTreeSet::new();
        let mut pending = starts.to_vec();
        while let Some(node) = pending.pop() {
            if reached.insert(node) {
                pending.extend(&self.children[node]);
                self.steps += self.children[node].len();
            }
            if self.steps > MAX_STEPS {
                return Err(format!(
                    "the paths through latent variables pass the limit of {MAX_STEPS} edges; mark \
                     fewer as latent"
                ));
            }
        }
        Ok(reached.into_iter().filter(|node| !self.latent.contains(node)).collect())
    }
}
