//! The TOML form of a study file.

use std::collections::BTreeMap;

use serde::Deserialize;
use synod_data::{MAX_STATES, Variable};
use toml::{Spanned, Value};

use super::structure::{Arc, Latent, Structure};
use super::{Declared, Mention, Study, VariableEntry};
use crate::toml_file::{EdgeText, TomlFile};
use crate::{ReadError, Source};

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

pub(super) fn parse(source: &Source) -> Result<Study, ReadError> {
    let file = File { toml: TomlFile::new(source)? };
    let raw: RawStudy = file.toml.parse()?;
    let with_number = |word: String| (word.clone(), word.parse().ok());
    let missing = raw.missing.map(|words| file.labels(&words)).transpose()?;
    let variables = raw
        .variables
        .iter()
        .map(|(name, variable)| Ok((file.mention(name).name, file.variable(name, variable)?)));
    let latent = |raw: &RawLatent| Latent {
        name: file.mention(&raw.name),
        children: file.mentions(&raw.children),
    };
    Ok(Study {
        file: source.name().to_owned(),
        text: file.toml.text().to_owned(),
        missing: missing.map(|words| words.into_iter().map(with_number).collect()),
        ignore: file.mentions(&raw.ignore),
        also_ignored: Vec::new(),
        variables: variables.collect::<Result<_, ReadError>>()?,
        structure: Structure {
            max_parents: raw.structure.max_parents,
            roots: file.mentions(&raw.structure.roots),
            tiers: raw.structure.tiers.iter().map(|tier| file.mentions(tier)).collect(),
            require: file.arcs(&raw.structure.require, false)?,
            forbid: file.arcs(&raw.structure.forbid, true)?,
            orient: file.arcs(&raw.structure.orient, false)?,
            latent: raw.latent.iter().map(latent).collect(),
        },
    })
}

struct File {
    toml: TomlFile,
}

impl File {
    fn error<T>(&self, at: &Spanned<T>, message: impl ToString) -> ReadError {
        self.toml.error_at(at, message)
    }

    fn mention(&self, name: &Name) -> Mention {
        Mention { name: name.get_ref().trim().to_owned(), line: self.toml.line_of(name) }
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
            _ => Err(self.error(value, "expected a label in quotes, or a list of them")),
        };
        value
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice)
            .iter()
            .map(label)
            .collect()
    }

    fn arcs(&self, statements: &[Name], both_ways_allowed: bool) -> Result<Vec<Arc>, ReadError> {
        let mut arcs = Vec::new();
        for statement in statements {
            let Mention { name: text, line } = self.mention(statement);
            let arc = |from: &str, to: &str| {
                [from, to].map(|name| Mention { name: name.to_owned(), line })
            };
            match EdgeText::parse(&text) {
                Some(EdgeText::Directed(from, to)) => arcs.push(arc(from, to)),
                Some(EdgeText::Undirected(a, b)) if both_ways_allowed => {
                    arcs.extend([arc(a, b), arc(b, a)])
                }
                _ => {
                    let forms = if both_ways_allowed { "`a -> b` or `a -- b`" } else { "`a -> b`" };
                    return Err(
                        self.error(statement, format!("`{text}` is not an arc; write {forms}"))
                    );
                }
            }
        }
        Ok(arcs)
    }

    fn variable(&self, name: &Name, raw: &RawVariable) -> Result<VariableEntry, ReadError> {
        let fail = |message: &str| self.error(name, format!("for `{name}`, {message}"));
        let declared = match (raw.r#type, &raw.states, &raw.cuts, raw.bins) {
            (None, None, None, None) => Declared::Nothing,
            (Some(RawType::Categorical), None, None, None) => Declared::Categorical,
            (Some(RawType::Continuous), None, None, None) => Declared::Continuous,
            (Some(RawType::Ordinal), None, None, None) => Declared::OrderedNumbers,
            (None | Some(RawType::Categorical | RawType::Ordinal), Some(states), None, None) => {
                let variable = Variable::new(name.get_ref(), self.labels(states)?)
                    .map_err(|cause| self.error(states, cause))?;
                Declared::States(variable.states().to_vec())
            }
            (_, None, Some(cuts), None) => {
                Variable::binned(name.get_ref(), cuts.clone())
                    .map_err(|cause| self.error(name, cause))?;
                Declared::Cuts(cuts.clone())
            }
            (_, None, None, Some(bins @ 2..=MAX_STATES)) => Declared::Bins(bins),
            (_, None, None, Some(_)) => {
                return Err(fail(&format!("`bins` must be between 2 and {MAX_STATES}")));
            }
            _ => {
                return Err(fail(
                    "give only one of `states`, `cuts`, `bins` and `type = \"continuous\"`",
                ));
            }
        };
        if !raw.applies_when.is_empty()
            && matches!(declared, Declared::Continuous | Declared::Cuts(_) | Declared::Bins(_))
        {
            return Err(fail(
                "`applies_when` needs categories, not numbers or bins; leave the cells empty where it does not apply",
            ));
        }
        let not_applicable = match raw
            .not_applicable
            .as_ref()
            .map(|label| self.labels(label))
            .transpose()?
            .as_deref()
        {
            None => "n/a".to_owned(),
            Some(_) if raw.applies_when.is_empty() => {
                return Err(fail("`not_applicable` needs an `applies_when` beside it"));
            }
            Some([label]) if !label.is_empty() => label.clone(),
            Some(_) => return Err(fail("`not_applicable` must be one label that is not empty")),
        };
        let gates = raw
            .applies_when
            .iter()
            .map(|(gate, states)| Ok((self.mention(gate), self.labels(states)?)));
        Ok(VariableEntry {
            line: self.mention(name).line,
            declared,
            is_ordinal: matches!(raw.r#type, Some(RawType::Ordinal)),
            gates: gates.collect::<Result<_, ReadError>>()?,
            not_applicable,
        })
    }
}
