//! bnlearn's model strings, such as `[A][B][C|A:B]`.

use synod_files::{ReadError, Source};
use synod_graph::{Constraints, resolve};
use synod_model_files::{NameRules, plain_names};

use super::builder::{GraphBuilder, ListedEdge};
use super::named::{Encoded, NamedGraph};

const PUNCTUATION: [char; 4] = ['[', ']', '|', ':'];

pub(super) fn parse(source: &Source, text: &str) -> Result<NamedGraph, ReadError> {
    let mut builder = GraphBuilder::new(source);
    // The arcs are added last, so that the nodes keep the order of their families.
    let mut arcs = Vec::new();
    for family in text.split_inclusive(']').map(str::trim) {
        let Some((child, parents)) = split_family(family) else {
            let message = format!("`{family}` is not a family; write `[A]` or `[C|A:B]`");
            return Err(source.error(None, message));
        };
        if !builder.add_node(child.trim().to_owned()) {
            return Err(source.error(None, format!("`{child}` has two families; keep one")));
        }
        for parent in parents.split_terminator(':') {
            arcs.push(ListedEdge {
                from: parent.trim().to_owned(),
                to: child.trim().to_owned(),
                directed: true,
                confidence: None,
            });
        }
    }
    for arc in arcs {
        builder.add_edge(arc, None)?;
    }

    let graph = builder.finish(true)?;
    // Only two opposed arcs can have made an undirected edge.
    if let Some(edge) = graph.edges.iter().find(|edge| !edge.directed) {
        let (a, b) = (&graph.names[edge.from], &graph.names[edge.to]);
        let message = format!("the arcs form the cycle {a} -> {b} -> {a}; remove one of them");
        return Err(source.error(None, message));
    }
    Ok(graph)
}

/// `[C|A:B]` as `C` and `A:B`.
fn split_family(family: &str) -> Option<(&str, &str)> {
    let inner = family.strip_prefix('[')?.strip_suffix(']')?;
    let (child, parents) = inner.split_once('|').unwrap_or((inner, ""));
    let is_sound = !inner.contains('[') && !child.trim().is_empty();
    is_sound.then_some((child, parents))
}

pub(super) fn encode(graph: &NamedGraph) -> Encoded {
    let names = if graph.names.iter().any(|name| name.contains(PUNCTUATION)) {
        let rules = NameRules { allows_integers: true, ..NameRules::default() };
        plain_names(graph.names.iter().map(String::as_str), rules)
    } else {
        graph.names.clone()
    };
    let mut notes = Vec::new();
    for (old, new) in graph.names.iter().zip(&names) {
        if old != new {
            notes.push(format!("in this model string, `{old}` became `{new}`"));
        }
    }
    let (dag, repairs) = resolve(&graph.edges, &Constraints::none(names.len()));
    if !repairs.is_empty() || graph.has_undirected_edge() {
        notes.push("a model string holds one DAG, so edges were directed to make one".to_owned());
    }

    let mut text = String::new();
    for node in dag.topological_order() {
        let parents: Vec<_> = dag.parents(node).iter().map(|&parent| &*names[parent]).collect();
        let parents = parents.join(":");
        let bar = if parents.is_empty() { "" } else { "|" };
        text += &format!("[{}{bar}{parents}]", names[node]);
    }
    text.push('\n');
    (text.into(), notes)
}
