//! Graphviz's DOT.

use super::named::{Encoded, NamedGraph};

pub(super) fn encode(graph: &NamedGraph) -> Encoded {
    let mut text = "digraph {\n".to_owned();
    for name in &graph.names {
        text += &format!("  {}{};\n", quoted(name), attribute_list(&node_attributes(name)));
    }
    for (edge, confidence) in graph.edges_with_confidence() {
        let mut attributes = Vec::new();
        if !edge.directed {
            attributes.push("dir=none".to_owned());
        }
        if let Some(confidence) = confidence {
            attributes.push(format!("label=\"{confidence:.2}\""));
            attributes.push(format!("penwidth={:.2}", 0.5 + 2.5 * confidence));
        }
        let from = quoted(&graph.names[edge.from]);
        let to = quoted(&graph.names[edge.to]);
        text += &format!("  {from} -> {to}{};\n", attribute_list(&attributes));
    }
    text += "}\n";
    (text.into(), Vec::new())
}

/// Graphviz would show `&lt;` and its like as the characters that they stand for, so a name that may
/// hold one gets an escaped label.
fn node_attributes(name: &str) -> Vec<String> {
    let may_hold_entity = name.split_once('&').is_some_and(|(_, rest)| rest.contains(';'));
    if may_hold_entity {
        vec![format!("label={}", quoted(name).replace('&', "&amp;"))]
    } else {
        Vec::new()
    }
}

fn attribute_list(attributes: &[String]) -> String {
    if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
