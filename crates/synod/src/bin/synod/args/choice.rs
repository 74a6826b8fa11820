//! A flag whose value is one of a few names.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use synod::Choice;

pub(super) fn choice<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(
        T::ALL.iter().map(|&(_, name, help)| PossibleValue::new(name).help(help)),
    )
    .try_map(|name| T::from_name(&name))
}
