//! The TOML form of a study file.

use std::collections::BTreeMap;

use serde::Deserialize;
use synod_data::{MAX_STATES, Variable};
use synod_files::{ReadError, Source};
use toml::{Spanned, Value};

use super::structure::{Latent, NamedArc, Structure};
use super::{DeclaredType, Gate, Mention, MissingCode, Study, VariableEntry};
use crate::toml_file::{EdgeText, TomlFile, one_or_many};

const DEFAULT_NOT_APPLICABLE: &str = "n/a";

type Name = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawStudy {
    missing: Option<Spanned<Value>>,
    ignore: Vec<Name>,
    variables: BTreeMap<Name, RawVariable>,
    structure: RawStructure,
    latent: Vec<RawLatent>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawVariable {
    r#type: Option<RawType>,
    states: Option<Spanned<Value>>,
    cuts: Option<Vec<f64>>,
    bins: Option<usize>,
    missing: Option<Spanned<Value>>,
    applies_when: BTreeMap<Name, Spanned<Value>>,
    not_applicable: Option<Spanned<Value>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum RawType {
    Continuous,
    Categorical,
    Ordinal,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawStructure {
    max_parents: Option<usize>,
    roots: Vec<Name>,
    tiers: Vec<Vec<Name>>,
    require: Vec<Name>,
    forbid: Vec<Name>,
    orient: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawLatent {
    name: Name,
    children: Vec<Name>,
}

/// Whether a list of arcs may also hold `a -- b`, which stands for both directions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Undirected {
    Allowed,
    Refused,
}

pub(super) fn parse(source: &Source) -> Result<Study, ReadError> {
    let file = TomlFile::new(source)?;
    let raw: RawStudy = file.parse()?;
    let reader = StudyReader { file: &file };

    let missing = raw.missing.map(|labels| reader.missing_codes(&labels)).transpose()?;
    let mut variables = BTreeMap::new();
    for (name, variable) in &raw.variables {
        variables.insert(reader.mention(name).name, reader.variable(name, variable)?);
    }
    Ok(Study {
        file_name: file.name().to_owned(),
        text: file.text().to_owned(),
        missing,
        ignored_by_file: reader.mentions(&raw.ignore),
        ignored_by_caller: Vec::new(),
        variables,
        structure: reader.structure(&raw.structure, &raw.latent)?,
    })
}

/// Checks the raw values of a study file, and finds their lines.
struct StudyReader<'a> {
    file: &'a TomlFile,
}

impl StudyReader<'_> {
    fn mention(&self, name: &Name) -> Mention {
        Mention { name: name.get_ref().trim().to_owned(), line: self.file.line_of(name) }
    }

    fn mentions(&self, names: &[Name]) -> Vec<Mention> {
        names.iter().map(|name| self.mention(name)).collect()
    }

    /// One label or a list of them. People write numbers and truth values without quotes.
    fn labels(&self, value: &Spanned<Value>) -> Result<Vec<String>, ReadError> {
        let label = |item: &Value| match item {
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Integer(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(number.to_string()),
            Value::Boolean(truth) => Ok(truth.to_string()),
            _ => Err(self.file.error_at(value, "expected a label in quotes, or a list of them")),
        };
        one_or_many(value.get_ref()).iter().map(label).collect()
    }

    fn missing_codes(&self, value: &Spanned<Value>) -> Result<Vec<MissingCode>, ReadError> {
        let labels = self.labels(value)?.into_iter();
        Ok(labels.map(|text| MissingCode { number: text.parse().ok(), text }).collect())
    }

    fn structure(&self, raw: &RawStructure, latents: &[RawLatent]) -> Result<Structure, ReadError> {
        let latent = |raw: &RawLatent| Latent {
            name: self.mention(&raw.name),
            children: self.mentions(&raw.children),
        };
        Ok(Structure {
            max_parents: raw.max_parents,
            roots: self.mentions(&raw.roots),
            tiers: self.tiers(&raw.tiers)?,
            require: self.arcs(&raw.require, Undirected::Refused)?,
            forbid: self.arcs(&raw.forbid, Undirected::Allowed)?,
            orient: self.arcs(&raw.orient, Undirected::Refused)?,
            latent: latents.iter().map(latent).collect(),
            lists: Vec::new(),
        })
    }

    fn tiers(&self, raw: &[Vec<Name>]) -> Result<Vec<Vec<Mention>>, ReadError> {
        let is_the_rest = |name: &&Name| self.mention(name).is_the_rest();
        if let Some(second) = raw.iter().filter_map(|tier| tier.iter().find(is_the_rest)).nth(1) {
            let message =
                "`*` stands for all columns that no tier names, so only one tier can have it";
            return Err(self.file.error_at(second, message));
        }
        Ok(raw.iter().map(|tier| self.mentions(tier)).collect())
    }

    fn arcs(&self, texts: &[Name], undirected: Undirected) -> Result<Vec<NamedArc>, ReadError> {
        let mut arcs = Vec::new();
        for statement in texts {
            let Mention { name: text, line } = self.mention(statement);
            let end = |name: &str| Mention { name: name.to_owned(), line };
            let arc = |from, to| NamedArc { from: end(from), to: end(to) };
            match EdgeText::parse(&text) {
                Some(EdgeText::Directed(from, to)) => arcs.push(arc(from, to)),
                Some(EdgeText::Undirected(a, b)) if undirected == Undirected::Allowed => {
                    arcs.extend([arc(a, b), arc(b, a)]);
                }
                _ => {
                    let forms = match undirected {
                        Undirected::Allowed => "`a -> b` or `a -- b`",
                        Undirected::Refused => "`a -> b`",
                    };
                    let message = format!("`{text}` is not an arc; write {forms}");
                    return Err(self.file.error_at(statement, message));
                }
            }
        }
        Ok(arcs)
    }

    fn variable(&self, name: &Name, raw: &RawVariable) -> Result<VariableEntry, ReadError> {
        let missing = raw.missing.as_ref().map(|labels| self.missing_codes(labels)).transpose()?;
        let missing = missing.unwrap_or_default();
        let mut declared_type = self.declared_type(name, raw)?;
        // A code that turns out to be a gap need not also be struck from the states.
        if let DeclaredType::States(states) = &mut declared_type {
            states.retain(|state| missing.iter().all(|code| code.text != *state));
        }
        let is_measured = matches!(
            declared_type,
            DeclaredType::Continuous | DeclaredType::Cuts(_) | DeclaredType::Bins(_)
        );
        if is_measured && !raw.applies_when.is_empty() {
            let message = "`applies_when` needs categories, not numbers or bins; leave the cells \
                           empty where it does not apply";
            return Err(self.variable_error(name, message));
        }
        let not_applicable = self.not_applicable(name, raw)?;
        let mut gates = Vec::new();
        for (column, states) in &raw.applies_when {
            gates.push(Gate { column: self.mention(column), opening_states: self.labels(states)? });
        }
        Ok(VariableEntry {
            line: self.file.line_of(name),
            declared_type,
            is_ordinal: matches!(raw.r#type, Some(RawType::Ordinal)),
            missing,
            gates,
            not_applicable,
        })
    }

    fn declared_type(&self, name: &Name, raw: &RawVariable) -> Result<DeclaredType, ReadError> {
        match (raw.r#type, &raw.states, &raw.cuts, raw.bins) {
            (None, None, None, None) => Ok(DeclaredType::Undeclared),
            (Some(RawType::Categorical), None, None, None) => Ok(DeclaredType::Categorical),
            (Some(RawType::Continuous), None, None, None) => Ok(DeclaredType::Continuous),
            (Some(RawType::Ordinal), None, None, None) => Ok(DeclaredType::OrderedNumbers),
            (None | Some(RawType::Categorical | RawType::Ordinal), Some(states), None, None) => {
                let variable = Variable::new(name.get_ref(), self.labels(states)?)
                    .map_err(|cause| self.file.error_at(states, cause))?;
                Ok(DeclaredType::States(variable.states().to_vec()))
            }
            (_, None, Some(cuts), None) => {
                // Making the variable checks the cuts.
                Variable::binned(name.get_ref(), cuts.clone())
                    .map_err(|cause| self.file.error_at(name, cause))?;
                Ok(DeclaredType::Cuts(cuts.clone()))
            }
            (_, None, None, Some(bins @ 2..=MAX_STATES)) => Ok(DeclaredType::Bins(bins)),
            (_, None, None, Some(_)) => {
                let message = format!("`bins` must be between 2 and {MAX_STATES}");
                Err(self.variable_error(name, &message))
            }
            _ => {
                let message =
                    "give only one of `states`, `cuts`, `bins` and `type = \"continuous\"`";
                Err(self.variable_error(name, message))
            }
        }
    }

    fn not_applicable(&self, name: &Name, raw: &RawVariable) -> Result<String, ReadError> {
        let Some(value) = &raw.not_applicable else {
            return Ok(DEFAULT_NOT_APPLICABLE.to_owned());
        };
        let labels = self.labels(value)?;
        if raw.applies_when.is_empty() {
            let message = "`not_applicable` needs an `applies_when` beside it";
            return Err(self.variable_error(name, message));
        }
        match &labels[..] {
            [label] if !label.is_empty() => Ok(label.clone()),
            _ => {
                let message = "`not_applicable` must be one label that is not empty";
                Err(self.variable_error(name, message))
            }
        }
    }

    fn variable_error(&self, name: &Name, message: &str) -> ReadError {
        self.file.error_at(name, format!("for `{name}`, {message}"))
    }
}
