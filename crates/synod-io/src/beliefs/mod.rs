//! Belief files: what an expert thinks of the structure.

mod classic;
mod features;
mod matrix;
mod stages;
mod writer;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use synod_data::position_of;
use synod_files::line_at;
use synod_graph::Dag;
use synod_prior::{ArcPrior, BeliefError, Beliefs, Reference};
use synod_table_files::{EdgeText, TomlFile};
use toml::{Spanned, Value};

use self::matrix::Matrix;
pub use self::writer::encode_beliefs;
use crate::{NamedGraph, ReadError, Source};

/// The β of Werhli and Husmeier for a result that is given as a prior by itself.
const USUAL_BETA: f64 = 3.0;

/// How a file spells each reference prior.
const REFERENCES: [(&str, Reference); 2] =
    [("sparse", Reference::Sparse), ("uniform", Reference::Uniform)];

type Name = Spanned<String>;

/// A belief file, or a result that serves as one, before it is applied to variables.
#[derive(Debug)]
pub struct BeliefFile {
    source: Source,
    text: String,
    raw: RawFile,
    matrix: Option<Matrix>,
    reference: Option<Reference>,
}

/// What a [`BeliefFile`] states.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub enum Stated {
    /// Odds on features.
    Features(Beliefs),
    /// One of the classic priors.
    Arcs(ArcPrior),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawFile {
    variables: Option<Vec<Name>>,
    temper: Option<Spanned<f64>>,
    reference: Option<Spanned<Value>>,
    features: BTreeMap<Name, toml::Table>,
    stage: Vec<Spanned<stages::RawStage>>,
    buntine: Option<Spanned<classic::Buntine>>,
    heckerman: Option<Spanned<classic::Heckerman>>,
    imoto: Option<Spanned<classic::Imoto>>,
    werhli: Vec<Spanned<classic::Werhli>>,
}

/// A file being applied to some variables.
#[derive(Clone, Copy)]
struct Reader<'a> {
    file: &'a BeliefFile,
    names: &'a [&'a str],
    reference: Reference,
}

impl BeliefFile {
    /// Reads TOML, or the `result.json` of `panel`, `learn` or `posterior`.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        let toml = TomlFile::new(source)?;
        let text = toml.text().to_owned();
        let (raw, matrix) = match text.trim_start().starts_with('{') {
            true => (RawFile::default(), Some(Matrix::parse(source)?)),
            false => (toml.parse()?, None),
        };
        let read_reference = |value: &Spanned<Value>| {
            let name = label(value.get_ref());
            let Some(&(_, reference)) = REFERENCES.iter().find(|(own, _)| *own == name) else {
                return Err(source.error(
                    Some(line_at(&text, value.span().start)),
                    format!("`reference` is `{name}`; give \"sparse\" or \"uniform\""),
                ));
            };
            Ok(reference)
        };
        let reference = raw.reference.as_ref().map(read_reference).transpose()?;
        Ok(Self { source: source.clone(), text, raw, matrix, reference })
    }

    /// The reference prior that the file names, if it does.
    pub fn reference(&self) -> Option<Reference> {
        self.reference
    }

    /// The variables that the file lists, if it does.
    pub fn variables(&self) -> Option<Vec<&str>> {
        let listed = self.raw.variables.as_ref().or(self
            .raw
            .buntine
            .as_ref()
            .map(|buntine| &buntine.get_ref().order));
        listed
            .map(|names| names.iter().map(|name| name.get_ref().trim()).collect())
            .or_else(|| Some(self.matrix.as_ref()?.variables.iter().map(String::as_str).collect()))
    }

    /// Applies the file to the variables called `names`, and returns notes for the user too.
    /// `temper` takes the place of the file's own exponent. The reference prior is the file's, or else uniform.
    pub fn resolve(
        &self,
        names: &[&str],
        temper: Option<f64>,
    ) -> Result<(Stated, Vec<String>), ReadError> {
        self.resolve_on(self.reference, names, temper)
    }

    /// The same, with `reference` in place of the file's own.
    pub fn resolve_on(
        &self,
        reference: Option<Reference>,
        names: &[&str],
        temper: Option<f64>,
    ) -> Result<(Stated, Vec<String>), ReadError> {
        let reader = Reader { file: self, names, reference: reference.unwrap_or_default() };
        let mut notes = Vec::new();
        if let Some(listed) = &self.raw.variables {
            let nodes = reader.distinct(listed)?;
            let extra: Vec<_> = (0..names.len())
                .filter(|node| !nodes.contains(node))
                .map(|node| names[node])
                .collect();
            notes.extend((!extra.is_empty()).then(|| {
                format!(
                    "{} does not list {}; its beliefs were applied to graphs on all variables",
                    self.source.name(),
                    extra.join(", ")
                )
            }));
        }
        let own = self
            .raw
            .temper
            .as_ref()
            .map(|temper| reader.within(temper, "temper", 0.0..=100.0))
            .transpose()?;
        let exponent = temper.or(own).unwrap_or(1.0);
        let arcs = match &self.matrix {
            Some(matrix) => {
                let result = matrix.over(names).map_err(|cause| self.source.error(None, cause))?;
                Some(reader.earlier_result(&result, USUAL_BETA, &BTreeMap::new()))
            }
            None => reader.classic()?,
        };
        if let Some(arcs) = arcs {
            return Ok((Stated::Arcs(arcs.tempered(exponent)), notes));
        }
        let mut beliefs = reader.beliefs(&mut notes)?;
        if exponent != 1.0 {
            beliefs = beliefs.tempered(exponent);
        }
        if let Some(reference) = reference {
            beliefs = beliefs.with_reference(reference);
        }
        Ok((Stated::Features(beliefs), notes))
    }

    /// The error at the line of the stage or case that it is about.
    pub fn locate(&self, error: &BeliefError) -> ReadError {
        let span = error.stage.and_then(|stage| self.raw.stage.get(stage)).map(|stage| {
            error
                .case
                .and_then(|case| stage.get_ref().case.get(case))
                .map_or(stage.span(), Spanned::span)
        });
        self.source.error(span.map(|span| line_at(&self.text, span.start)), error)
    }
}

impl Reader<'_> {
    fn error<T>(self, at: &Spanned<T>, message: impl ToString) -> ReadError {
        self.file.source.error(Some(line_at(&self.file.text, at.span().start)), message)
    }

    fn node(self, name: &str) -> Result<usize, String> {
        position_of("variable", name.trim(), self.names.iter().copied())
            .map_err(|unknown| unknown.to_string())
    }

    fn distinct(self, names: &[Name]) -> Result<Vec<usize>, ReadError> {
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

    fn within(
        self,
        value: &Spanned<f64>,
        what: &str,
        range: std::ops::RangeInclusive<f64>,
    ) -> Result<f64, ReadError> {
        Some(*value.get_ref()).filter(|value| range.contains(value)).ok_or_else(|| {
            self.error(
                value,
                format!(
                    "`{what}` is {value}; give a number from {} to {}",
                    range.start(),
                    range.end()
                ),
            )
        })
    }

    fn arc(self, text: &str) -> Result<(usize, usize), String> {
        match EdgeText::parse(text) {
            Some(EdgeText::Directed(from, to)) if from != to => {
                Ok((self.node(from)?, self.node(to)?))
            }
            _ => Err(format!("`{text}` is not an arc; write `a -> b`")),
        }
    }

    /// A model string, or else a file named from the folder of the belief file.
    fn linked(self, text: &str) -> Result<Source, String> {
        let folder = Path::new(self.file.source.name()).parent().unwrap_or(Path::new(""));
        if text.trim_start().starts_with('[') {
            Source::new("the model string", text)
        } else {
            Source::open(folder.join(text))
        }
        .map_err(|cause| cause.to_string())
    }

    /// A list of arcs, a model string, or the name of a file that holds a graph.
    fn network(self, value: &Value) -> Result<Dag, String> {
        const FORMS: &str = "give `network` as a list such as [\"a -> b\"], a string such as \"[a][b|a]\", or the name of a file";
        let arc = |item: &Value| match (item, item.as_array().map(Vec::as_slice)) {
            (Value::String(text), _) => self.arc(text),
            (_, Some([Value::String(from), Value::String(to)])) => {
                Ok((self.node(from)?, self.node(to)?))
            }
            _ => Err(FORMS.to_owned()),
        };
        let arcs: Vec<_> = match value {
            Value::Array(items) => items.iter().map(arc).collect::<Result<_, _>>()?,
            Value::String(text) => {
                let graph =
                    NamedGraph::parse(&self.linked(text)?).map_err(|cause| cause.to_string())?;
                let nodes = graph
                    .names
                    .iter()
                    .map(|name| self.node(name))
                    .collect::<Result<Vec<_>, _>>()?;
                graph.edges.iter().map(|edge| (nodes[edge.from], nodes[edge.to])).collect()
            }
            _ => return Err(FORMS.to_owned()),
        };
        Dag::from_arcs(self.names.len(), arcs).map_err(|cycle| {
            format!(
                "the network has the cycle {}; remove one of its arcs",
                cycle.describe(self.names)
            )
        })
    }
}

/// A name or a level. People write numbers and truth values without quotes.
fn label(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}
