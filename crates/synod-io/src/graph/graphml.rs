//! GraphML.

use synod_words::{TextUse, escape_markup};

use super::named::{Encoded, NamedGraph};

/// Tools refuse a graph with both kinds of edge, so every edge is directed, and a key says which are not.
const OPENING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="directed" for="edge" attr.name="directed" attr.type="boolean"/>
  <key id="confidence" for="edge" attr.name="confidence" attr.type="double"/>
  <graph edgedefault="directed">
"#;

pub(super) fn encode(graph: &NamedGraph) -> Encoded {
    let ids: Vec<_> = graph.names.iter().map(|name| escape_markup(name, TextUse::Stored)).collect();
    let mut text = OPENING.to_owned();
    for id in &ids {
        text += &format!("    <node id=\"{id}\"><data key=\"label\">{id}</data></node>\n");
    }
    for (edge, confidence) in graph.edges_with_confidence() {
        text += &format!("    <edge source=\"{}\" target=\"{}\">", ids[edge.from], ids[edge.to]);
        text += &format!("<data key=\"directed\">{}</data>", edge.directed);
        if let Some(confidence) = confidence {
            text += &format!("<data key=\"confidence\">{confidence}</data>");
        }
        text += "</edge>\n";
    }
    text += "  </graph>\n</graphml>\n";
    (text.into(), Vec::new())
}
