//! The TOML form of a belief file.

use std::collections::BTreeMap;

use serde::Deserialize;
use synod_files::ReadError;
use synod_prior::{BeliefError, Reference};
use synod_table_files::TomlFile;
use toml::{Spanned, Table, Value};

/// How a file spells each reference prior.
pub(super) const REFERENCES: [(&str, Reference); 2] =
    [("sparse", Reference::Sparse), ("uniform", Reference::Uniform)];

pub(super) type Name = Spanned<String>;
pub(super) type Number = Spanned<f64>;
/// A number for each arc, such as `"a -> b" = 0.9`.
pub(super) type RawArcValues = BTreeMap<Name, Number>;
/// The odds of each term, such as `"f & g=2" = 3`.
pub(super) type RawOdds = BTreeMap<Name, f64>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RawFile {
    pub(super) variables: Option<Vec<Name>>,
    pub(super) temper: Option<Number>,
    pub(super) reference: Option<Spanned<Value>>,
    pub(super) features: BTreeMap<Name, Table>,
    pub(super) stage: Vec<Spanned<RawStage>>,
    pub(super) buntine: Option<Spanned<Buntine>>,
    pub(super) heckerman: Option<Spanned<Heckerman>>,
    pub(super) imoto: Option<Spanned<Imoto>>,
    pub(super) werhli: Vec<Spanned<Werhli>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawStage {
    pub(super) features: Vec<Name>,
    #[serde(default)]
    pub(super) odds: RawOdds,
    #[serde(default)]
    pub(super) case: Vec<Spanned<RawCase>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RawCase {
    pub(super) when: BTreeMap<Name, Value>,
    pub(super) odds: RawOdds,
}

/// An order of the variables, and a probability for each arc that follows it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Buntine {
    pub(super) order: Vec<Name>,
    pub(super) default: Option<Number>,
    #[serde(default)]
    pub(super) arcs: RawArcValues,
}

/// A best guess at the network, and the factor `kappa` for each arc by which a graph differs from it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Heckerman {
    pub(super) network: Spanned<Value>,
    pub(super) kappa: Number,
    pub(super) reversal_cost: Option<Spanned<u8>>,
}

/// An energy for each arc, with the weight `zeta`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Imoto {
    pub(super) zeta: Option<Number>,
    pub(super) default: Option<Number>,
    #[serde(default)]
    pub(super) arcs: RawArcValues,
}

/// A belief from 0 to 1 in each arc, stated or taken from a `result`, with the weight `beta`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Werhli {
    pub(super) beta: Option<Number>,
    pub(super) default: Option<Number>,
    pub(super) result: Option<Name>,
    #[serde(default)]
    pub(super) arcs: RawArcValues,
}

impl RawFile {
    /// The error at the line of the stage or case that it is about.
    pub(super) fn locate(&self, file: &TomlFile, error: &BeliefError) -> ReadError {
        let Some(stage) = error.stage.and_then(|stage| self.stage.get(stage)) else {
            return file.error(error);
        };
        match error.case.and_then(|case| stage.get_ref().case.get(case)) {
            Some(case) => file.error_at(case, error),
            None => file.error_at(stage, error),
        }
    }
}

/// A name or a level. People write numbers and truth values without quotes.
pub(super) fn label(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    }
}

/// Splits `name` or `name=level`.
pub(super) fn split_level(text: &str) -> (&str, Option<&str>) {
    match text.split_once('=') {
        Some((name, level)) => (name.trim(), Some(level)),
        None => (text.trim(), None),
    }
}
