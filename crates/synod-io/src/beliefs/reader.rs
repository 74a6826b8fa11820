//! Reading the values that any section of a belief file may hold: variables, numbers, arcs and networks.

use std::ops::RangeInclusive;
use std::path::Path;

use synod_data::position_of;
use synod_files::{ReadError, Source};
use synod_graph::Dag;
use synod_prior::Reference;
use synod_table_files::{EdgeText, TomlFile};
use toml::{Spanned, Value};

use super::syntax::{Name, Number, RawFile};
use crate::graph::NamedGraph;

const NETWORK_FORMS: &str = "give `network` as a list such as [\"a -> b\"], a string such as \
                             \"[a][b|a]\", or the name of a file";

/// A belief file being applied to some variables.
///
/// A method that fails with a `String` has no line to name, so its caller adds one.
#[derive(Clone, Copy)]
pub(super) struct BeliefReader<'a> {
    pub(super) file: &'a TomlFile,
    pub(super) raw: &'a RawFile,
    /// The name of each node.
    pub(super) names: &'a [&'a str],
    pub(super) reference: Reference,
}

impl<'a> BeliefReader<'a> {
    pub(super) fn error<T>(self, at: &Spanned<T>, message: impl ToString) -> ReadError {
        self.file.error_at(at, message)
    }

    pub(super) fn node(self, name: &str) -> Result<usize, String> {
        position_among("variable", name.trim(), self.names.iter().copied())
    }

    pub(super) fn distinct_nodes(self, names: &[Name]) -> Result<Vec<usize>, ReadError> {
        let mut nodes = Vec::new();
        for name in names {
            let node = self.node(name.get_ref()).map_err(|cause| self.error(name, cause))?;
            if nodes.contains(&node) {
                return Err(self.error(name, format!("`{name}` is listed twice; keep one")));
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    /// The names of all other nodes than these.
    pub(super) fn names_apart_from(self, nodes: &[usize]) -> impl Iterator<Item = &'a str> {
        let others = (0..self.names.len()).filter(|node| !nodes.contains(node));
        others.map(move |node| self.names[node])
    }

    /// The `value` of `key`, which must be in `range`.
    pub(super) fn number(
        self,
        value: &Number,
        key: &str,
        range: RangeInclusive<f64>,
    ) -> Result<f64, ReadError> {
        if range.contains(value.get_ref()) {
            return Ok(*value.get_ref());
        }
        let (least, most) = range.into_inner();
        Err(self.error(value, format!("`{key}` is {value}; give a number from {least} to {most}")))
    }

    /// As [`BeliefReader::number`], or `default` if the file lacks the key.
    pub(super) fn number_or(
        self,
        default: f64,
        value: &Option<Number>,
        key: &str,
        range: RangeInclusive<f64>,
    ) -> Result<f64, ReadError> {
        value.as_ref().map_or(Ok(default), |value| self.number(value, key, range))
    }

    pub(super) fn arc(self, text: &str) -> Result<(usize, usize), String> {
        match EdgeText::parse(text) {
            Some(EdgeText::Directed(from, to)) if from != to => {
                Ok((self.node(from)?, self.node(to)?))
            }
            _ => Err(format!("`{text}` is not an arc; write `a -> b`")),
        }
    }

    /// A model string, or else the file at a path that starts from the folder of the belief file.
    pub(super) fn linked_source(self, text: &str) -> Result<Source, String> {
        let source = if text.trim_start().starts_with('[') {
            Source::new("the model string", text)
        } else {
            let folder = Path::new(self.file.name()).parent().unwrap_or(Path::new(""));
            Source::open(folder.join(text))
        };
        source.map_err(|cause| cause.to_string())
    }

    /// A list of arcs, a model string, or the name of a file that holds a graph.
    pub(super) fn network(self, value: &Value) -> Result<Dag, String> {
        let arcs = match value {
            Value::Array(items) => {
                items.iter().map(|item| self.listed_arc(item)).collect::<Result<_, _>>()?
            }
            Value::String(text) => self.arcs_of_linked_graph(text)?,
            _ => return Err(NETWORK_FORMS.to_owned()),
        };
        Dag::from_arcs(self.names.len(), arcs).map_err(|cycle| {
            let cycle = cycle.describe(self.names);
            format!("the network has the cycle {cycle}; remove one of its arcs")
        })
    }

    /// `"a -> b"` or `["a", "b"]`.
    fn listed_arc(self, item: &Value) -> Result<(usize, usize), String> {
        if let Value::String(text) = item {
            return self.arc(text);
        }
        match item.as_array().map(Vec::as_slice) {
            Some([Value::String(from), Value::String(to)]) => {
                Ok((self.node(from)?, self.node(to)?))
            }
            _ => Err(NETWORK_FORMS.to_owned()),
        }
    }

    fn arcs_of_linked_graph(self, text: &str) -> Result<Vec<(usize, usize)>, String> {
        let source = self.linked_source(text)?;
        let graph = NamedGraph::parse(&source).map_err(|cause| cause.to_string())?;
        let nodes: Vec<_> =
            graph.names.iter().map(|name| self.node(name)).collect::<Result<_, _>>()?;
        Ok(graph.edges.iter().map(|edge| (nodes[edge.from], nodes[edge.to])).collect())
    }
}

/// As [`position_of`], with its error as text.
pub(super) fn position_among<'k>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'k str> + Clone,
) -> Result<usize, String> {
    position_of(kind, name, known).map_err(|unknown| unknown.to_string())
}
