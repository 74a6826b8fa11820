//! Writing a graph as dagitty's text.

use foldhash::HashSet;

use super::latent::bidirected_name;
use super::named::{Encoded, NamedGraph};

/// dagitty refuses these as the names of variables.
const RESERVED: [&str; 2] = ["graph", "node"];

pub(super) fn encode(graph: &NamedGraph) -> Encoded {
    let (edges, mut notes) = graph.edges_without_cycles();
    let latent_names = graph.latent.iter().map(|(name, _)| name);
    let names = spelt(&graph.names.iter().chain(latent_names).collect::<Vec<_>>(), &mut notes);
    let (measured, unmeasured) = names.split_at(graph.names.len());

    let mut lines = measured.to_vec();
    for (written, (name, children)) in unmeasured.iter().zip(&graph.latent) {
        match children[..] {
            [a, b] if *name == bidirected_name(&graph.names[a], &graph.names[b]) => {
                lines.push(format!("{} <-> {}", measured[a], measured[b]));
            }
            _ => {
                lines.push(format!("{written} [latent]"));
                lines.extend(children.iter().map(|&to| format!("{written} -> {}", measured[to])));
            }
        }
    }
    for edge in &edges {
        let arrow = if edge.directed { "->" } else { "--" };
        lines.push(format!("{} {arrow} {}", measured[edge.from], measured[edge.to]));
    }
    let kind = if edges.iter().all(|edge| edge.directed) { "dag" } else { "pdag" };
    (format!("{kind} {{\n{}\n}}\n", lines.join("\n")).into(), notes)
}

/// Each name as the text has it. Adds a note for each that dagitty cannot hold.
fn spelt(names: &[&String], notes: &mut Vec<String>) -> Vec<String> {
    let mut taken: HashSet<_> = names.iter().map(|&name| name.clone()).collect();
    let mut spelt = Vec::new();
    for &name in names {
        let mut held = name.replace(char::is_control, " ");
        // A backslash at the end would escape the closing quote.
        if held.ends_with('\\') || RESERVED.contains(&held.as_str()) {
            held.push('_');
        }
        if held != *name {
            while !taken.insert(held.clone()) {
                held.push('_');
            }
            notes.push(format!("dagitty cannot hold the name `{name}`, which became `{held}`"));
        }
        let is_plain = held.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
        spelt.push(if is_plain { held } else { format!("\"{}\"", held.replace('"', "\\\"")) });
    }
    spelt
}
