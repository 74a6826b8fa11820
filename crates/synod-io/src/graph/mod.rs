//! Structures without tables: edge lists, model strings and results.

mod write;

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use synod_data::Variable;
use synod_files::unescape_cell;
use synod_graph::Edge;
use synod_infer::Network;
use synod_words::Setting;

use crate::{Dialect, ReadError, Sheet, Source, parse_if_model};

/// A graph whose nodes have names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedGraph {
    /// The name of each node.
    pub names: Vec<String>,
    /// The edges, the most confident first. They may form cycles.
    pub edges: Vec<Edge>,
    /// The confidence of each edge, as far as the file gives them.
    pub confidences: Vec<Option<f64>>,
    /// False for an edge list, which cannot mention a node without edges.
    pub lists_all_nodes: bool,
    /// The variables with their states, if the graph came from a model; otherwise empty.
    pub variables: Vec<Variable>,
}

impl From<&Network> for NamedGraph {
    fn from(network: &Network) -> Self {
        let names = network.variables().iter().map(|variable| variable.name().to_owned()).collect();
        let edges =
            network.dag().arcs().map(|(from, to)| Edge { from, to, directed: true }).collect();
        Self {
            names,
            edges,
            confidences: Vec::new(),
            lists_all_nodes: true,
            variables: network.variables().to_vec(),
        }
    }
}

impl NamedGraph {
    /// Whether the edges have confidences, by which a cycle can be resolved.
    pub fn is_ranked(&self) -> bool {
        self.confidences.iter().any(Option::is_some)
    }

    /// Reads a model, a `result.json`, a `from,to` edge list or a model string such as `[A][B|A]`.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        if let Some(model) = parse_if_model(source).transpose()? {
            return match model.networks() {
                [network] => Ok(network.into()),
                networks => Err(source.error(
                    None,
                    format!("this multinet has {} graphs, and one is needed; `convert` with {} parts them", networks.len(), Setting::PerCluster),
                )),
            };
        }
        let text = source.text().unwrap_or_default();
        match text.trim().chars().next() {
            Some('{') => from_result(source, &text),
            Some('[') => from_model_string(source, text.trim()),
            _ if is_bare_header(&text) => Ok(Builder::new(source).finish(false)),
            _ => from_edge_list(source),
        }
    }
}

/// The edge list of a graph without edges.
fn is_bare_header(text: &str) -> bool {
    let mut lines = text.trim().lines();
    lines.next().is_some_and(|header| header.contains("from") && header.contains("to"))
        && lines.next().is_none()
}

struct Builder<'a> {
    source: &'a Source,
    names: IndexSet<String>,
    /// Each edge with its confidence, by its lower and higher end.
    edges: IndexMap<(usize, usize), (Edge, Option<f64>)>,
}

/// An edge as a file lists it.
#[derive(Deserialize)]
struct Listed {
    from: String,
    to: String,
    directed: bool,
    confidence: Option<f64>,
}

impl<'a> Builder<'a> {
    fn new(source: &'a Source) -> Self {
        Self { source, names: IndexSet::new(), edges: IndexMap::new() }
    }

    /// A pair that is listed both ways is undirected, as in bnlearn's lists of arcs.
    fn edge(
        &mut self,
        Listed { from, to, directed, confidence }: Listed,
        line: Option<usize>,
    ) -> Result<(), ReadError> {
        if from == to || from.is_empty() || to.is_empty() {
            return Err(self.source.error(
                line,
                format!("`{from} -> {to}` is not an edge; it needs two different variables"),
            ));
        }
        let [from, to] = [from, to].map(|name| self.names.insert_full(name).0);
        let edge = Edge { from, to, directed };
        let (known, _) =
            self.edges.entry((from.min(to), from.max(to))).or_insert((edge, confidence));
        known.directed &= *known == edge;
        Ok(())
    }

    fn finish(self, lists_all_nodes: bool) -> NamedGraph {
        let names: Vec<_> = self.names.into_iter().collect();
        let mut edges: Vec<_> = self.edges.into_values().collect();

        edges.sort_by(|a, b| b.1.unwrap_or(f64::INFINITY).total_cmp(&a.1.unwrap_or(f64::INFINITY)));
        NamedGraph {
            names,
            confidences: edges.iter().map(|edge| edge.1).collect(),
            edges: edges.into_iter().map(|(edge, _)| edge).collect(),
            lists_all_nodes,
            variables: Vec::new(),
        }
    }
}

fn from_result(source: &Source, text: &str) -> Result<NamedGraph, ReadError> {
    #[derive(Deserialize)]
    struct Learned {
        variables: Vec<String>,
        edges: serde_json::Value,
        /// A posterior has every possible arc under `edges`, and the probable ones here.
        graph: Option<serde_json::Value>,
    }
    let unknown =
        |cause| source.error(None, format!("this is not the result of `synod learn`: {cause}"));
    let learned: Learned = serde_json::from_str(text).map_err(unknown)?;
    let edges: Vec<Listed> =
        serde_json::from_value(learned.graph.unwrap_or(learned.edges)).map_err(unknown)?;
    let mut builder = Builder::new(source);
    builder.names.extend(learned.variables);
    for edge in edges {
        builder.edge(edge, None)?;
    }
    Ok(builder.finish(true))
}

fn from_model_string(source: &Source, text: &str) -> Result<NamedGraph, ReadError> {
    let mut builder = Builder::new(source);
    let mut families = Vec::new();
    for part in text.split_inclusive(']').map(str::trim) {
        let inner = part
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .filter(|inner| !inner.contains('['));
        let family = inner
            .map(|inner| inner.split_once('|').unwrap_or((inner, "")))
            .filter(|(child, _)| !child.trim().is_empty());
        let (child, parents) = family.ok_or_else(|| {
            source.error(None, format!("`{part}` is not a family; write `[A]` or `[C|A:B]`"))
        })?;
        if !builder.names.insert(child.trim().to_owned()) {
            return Err(source.error(None, format!("`{child}` has two families; keep one")));
        }
        families.extend(parents.split_terminator(':').map(|parent| (parent.trim(), child.trim())));
    }
    for (parent, child) in families {
        builder.edge(
            Listed {
                from: parent.to_owned(),
                to: child.to_owned(),
                directed: true,
                confidence: None,
            },
            None,
        )?;
    }
    if let Some((edge, _)) = builder.edges.values().find(|(edge, _)| !edge.directed) {
        let (a, b) = (&builder.names[edge.from], &builder.names[edge.to]);
        return Err(source.error(
            None,
            format!("the arcs form the cycle {a} -> {b} -> {a}; remove one of them"),
        ));
    }
    Ok(builder.finish(true))
}

fn from_edge_list(source: &Source) -> Result<NamedGraph, ReadError> {
    let sheet = Sheet::parse(source, &Dialect::default())?;
    let find = |name: &str| sheet.headers().position(|header| header.eq_ignore_ascii_case(name));
    let (Some(from), Some(to)) = (find("from"), find("to")) else {
        let message = "this is no graph; give a model file, a result.json, a table with the columns `from` and `to`, or a string such as [A][B|A]";
        return Err(source.error(None, message));
    };
    let mut directions = find("directed").map(|column| sheet.texts(column));
    let mut confidences = find("confidence").map(|column| sheet.texts(column));
    let mut builder = Builder::new(source);
    for (row, (from, to)) in sheet.texts(from).zip(sheet.texts(to)).enumerate() {
        let directed =
            match directions.as_mut().and_then(Iterator::next).map(str::to_lowercase).as_deref() {
                None | Some("true" | "yes" | "1") => true,
                Some("false" | "no" | "0") => false,
                Some(other) => {
                    return Err(sheet.error(
                        Some(row),
                        format!("`directed` is `{other}`; write true or false"),
                    ));
                }
            };
        let confidence = confidences
            .as_mut()
            .and_then(Iterator::next)
            .and_then(|text| text.replace(',', ".").parse().ok());
        builder.edge(
            Listed {
                from: unescape_cell(from).to_owned(),
                to: unescape_cell(to).to_owned(),
                directed,
                confidence,
            },
            Some(sheet.line(row)),
        )?;
    }
    Ok(builder.finish(false))
}
