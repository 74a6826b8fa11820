//! Writing a graph without its tables.

use std::path::Path;

use synod_files::{format_of, gzip_if_named_so};
use synod_graph::{Constraints, Edge, resolve};
use synod_model_files::plain_names;
use synod_words::{TextUse, escape_markup};

use crate::{CsvWriter, NamedGraph, WriteError};

type Encoded = (Vec<u8>, Vec<String>);

impl NamedGraph {
    /// The bytes of the graph, and notes, if the extension of `path` names a format for graphs: `.csv`,
    /// `.dot`, `.graphml`, or `.txt` for a model string.
    pub fn encode(&self, path: &Path) -> Option<Result<Encoded, WriteError>> {
        let mut notes = Vec::new();
        let bytes = match format_of(path).as_str() {
            "csv" => self.edge_list(&mut notes),
            "dot" | "gv" => self.dot().into(),
            "graphml" => self.graphml().into(),
            "txt" => self.model_string(&mut notes).into(),
            _ => return None,
        };
        Some(gzip_if_named_so(bytes, path).map(|bytes| (bytes, notes)))
    }

    /// Whether the extension of `path` names a format for graphs.
    pub fn can_be_written_to(path: &Path) -> bool {
        ["csv", "dot", "gv", "graphml", "txt"].contains(&format_of(path).as_str())
    }

    fn listed(&self) -> impl Iterator<Item = (Edge, Option<f64>)> {
        self.edges
            .iter()
            .enumerate()
            .map(|(place, &edge)| (edge, self.confidences.get(place).copied().flatten()))
    }

    fn edge_list(&self, notes: &mut Vec<String>) -> Vec<u8> {
        let mut is_alone = vec![true; self.names.len()];
        self.edges.iter().for_each(|edge| {
            [edge.from, edge.to].into_iter().for_each(|end| is_alone[end] = false)
        });
        notes.extend(
            self.names
                .iter()
                .zip(is_alone)
                .filter(|own| own.1)
                .map(|(name, _)| format!("`{name}` has no edge, and an edge list cannot hold it")),
        );
        let columns = if self.is_ranked() {
            4
        } else {
            2 + usize::from(self.edges.iter().any(|edge| !edge.directed))
        };
        let rows = self.listed().map(|(edge, confidence)| {
            [
                self.names[edge.from].clone(),
                self.names[edge.to].clone(),
                edge.directed.to_string(),
                confidence.map(|own| own.to_string()).unwrap_or_default(),
            ]
        });
        let mut writer = CsvWriter::new(Vec::new());
        let written = [["from", "to", "directed", "confidence"].map(String::from)]
            .into_iter()
            .chain(rows)
            .try_for_each(|row| writer.row(&row[..columns]));
        written.and_then(|()| writer.finish()).expect("the rows are equally long")
    }

    fn dot(&self) -> String {
        let quote = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
        let id = |node: usize| format!("\"{}\"", quote(&self.names[node]));
        // Graphviz reads `&lt;` and its like in a label as the characters that they stand for.
        let label = |name: &str| {
            if name.split('&').skip(1).any(|rest| rest.contains(';')) {
                format!(" [label=\"{}\"]", quote(name).replace('&', "&amp;"))
            } else {
                String::new()
            }
        };
        let nodes = self
            .names
            .iter()
            .enumerate()
            .map(|(node, name)| format!("  {}{};\n", id(node), label(name)));
        let edges = self.listed().map(|(edge, confidence)| {
            let styles: Vec<_> = (!edge.directed)
                .then(|| "dir=none".to_owned())
                .into_iter()
                .chain(
                    confidence
                        .map(|own| format!("label=\"{own:.2}\", penwidth={:.2}", 0.5 + 2.5 * own)),
                )
                .collect();
            format!(
                "  {} -> {}{};\n",
                id(edge.from),
                id(edge.to),
                if styles.is_empty() { String::new() } else { format!(" [{}]", styles.join(", ")) }
            )
        });
        format!("digraph {{\n{}}}\n", nodes.chain(edges).collect::<String>())
    }

    /// Tools refuse a graph with both kinds of edge, so direction is data.
    fn graphml(&self) -> String {
        let escape = |name: &str| escape_markup(name, TextUse::Stored);
        let nodes = self.names.iter().map(|name| {
            format!("    <node id=\"{0}\"><data key=\"label\">{0}</data></node>\n", escape(name))
        });
        let edges = self.listed().map(|(edge, confidence)| {
            let confidence = confidence.map(|own| format!("<data key=\"confidence\">{own}</data>")).unwrap_or_default();
            format!("    <edge source=\"{}\" target=\"{}\"><data key=\"directed\">{}</data>{confidence}</edge>\n", escape(&self.names[edge.from]), escape(&self.names[edge.to]), edge.directed)
        });
        let keys = [
            ("label", "node", "string"),
            ("directed", "edge", "boolean"),
            ("confidence", "edge", "double"),
        ]
        .map(|(name, of, kind)| {
            format!(
                "  <key id=\"{name}\" for=\"{of}\" attr.name=\"{name}\" attr.type=\"{kind}\"/>\n"
            )
        });
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n{}  <graph edgedefault=\"directed\">\n{}  </graph>\n</graphml>\n",
            keys.concat(),
            nodes.chain(edges).collect::<String>()
        )
    }

    fn model_string(&self, notes: &mut Vec<String>) -> String {
        let fits = self.names.iter().all(|name| !name.contains(['[', ']', '|', ':']));
        let names = if fits {
            self.names.clone()
        } else {
            plain_names(self.names.iter().map(String::as_str), true, "txt")
        };
        notes.extend(
            self.names
                .iter()
                .zip(&names)
                .filter(|(old, new)| old != new)
                .map(|(old, new)| format!("in this model string, `{old}` became `{new}`")),
        );
        let (dag, repairs) = resolve(&self.edges, &Constraints::none(names.len()));
        notes.extend((!repairs.is_empty() || self.edges.iter().any(|edge| !edge.directed)).then(
            || "a model string holds one DAG, so edges were directed to make one".to_owned(),
        ));
        let family = |node: usize| {
            let parents = dag
                .parents(node)
                .iter()
                .map(|&parent| names[parent].as_str())
                .collect::<Vec<_>>()
                .join(":");
            format!("[{}{}{parents}]", names[node], if parents.is_empty() { "" } else { "|" })
        };
        dag.topological_order().into_iter().map(family).collect::<String>() + "\n"
    }
}
