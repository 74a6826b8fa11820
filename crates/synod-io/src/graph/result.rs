//! The graph in a `result.json`.

use serde::Deserialize;
use serde_json::Value;
use synod_data::position_of;
use synod_files::{ReadError, Source};

use super::builder::{GraphBuilder, ListedEdge};
use super::named::NamedGraph;

#[derive(Deserialize)]
struct Learned {
    variables: Vec<String>,
    edges: Value,
    /// A posterior has every possible arc under `edges`, and the probable ones here.
    graph: Option<Value>,
    #[serde(default)]
    latent: Vec<Latent>,
}

#[derive(Deserialize)]
struct Latent {
    name: String,
    children: Vec<String>,
}

pub(super) fn parse(source: &Source, text: &str) -> Result<NamedGraph, ReadError> {
    let not_a_result =
        |cause| source.error(None, format!("this is not the result of `synod learn`: {cause}"));
    let learned: Learned = serde_json::from_str(text).map_err(not_a_result)?;
    let edges: Vec<ListedEdge> =
        serde_json::from_value(learned.graph.unwrap_or(learned.edges)).map_err(not_a_result)?;

    let mut builder = GraphBuilder::new(source);
    for name in learned.variables {
        builder.add_node(name);
    }
    for edge in edges {
        builder.add_edge(edge, None)?;
    }
    let mut graph = builder.finish(true)?;
    graph.is_learned = true;
    for Latent { name, children } in learned.latent {
        let node = |child: &String| {
            position_of("variable", child, graph.names.iter().map(String::as_str))
                .map_err(|unknown| source.error(None, unknown))
        };
        let children = children.iter().map(node).collect::<Result<_, _>>()?;
        graph.latent.push((name, children));
    }
    Ok(graph)
}
