//! Vectors that R stores by a recipe (ALTREP) in place of their elements.

use std::borrow::Cow;

use super::object::{Data, Object};
use crate::budget::Budget;
use crate::fault::{Fault, Result};
use crate::value::{Value, number_text};

/// About what a number takes as text.
const TEXT_BYTES: usize = 64;

/// The vector that `state` stands for. `class` is a list that starts with the name of the recipe.
pub(super) fn expand<'a>(
    class: Object,
    state: Object<'a>,
    budget: &mut Budget,
) -> Result<Data<'a>> {
    let Data::Symbol(recipe) = first_member(class).data else {
        return Err(Fault::damaged("a vector is of no known kind"));
    };
    match &*recipe {
        b"compact_intseq" | b"compact_realseq" => sequence(&state),
        b"deferred_string" => numbers_as_texts(&first_member(state), budget),
        name if name.starts_with(b"wrap_") => Ok(first_member(state).data),
        _ => Ok(Data::Other),
    }
}

fn first_member(list: Object) -> Object {
    let first = match list.data {
        Data::List(items) => items.into_iter().next(),
        Data::Pairs(pairs) => pairs.into_iter().next().map(|pair| pair.value),
        _ => None,
    };
    first.unwrap_or_default()
}

fn sequence<'a>(state: &Object) -> Result<Data<'a>> {
    let numbers: Vec<_> = state.values().take(3).filter_map(|value| value.as_number()).collect();
    match numbers[..] {
        [length, start, step] => Ok(Data::Sequence { length: length as usize, start, step }),
        _ => Err(Fault::damaged("a sequence has no ends")),
    }
}

/// What `as.character` gives, which keeps 15 digits.
fn numbers_as_texts<'a>(numbers: &Object, budget: &mut Budget) -> Result<Data<'a>> {
    budget.spend(numbers.vector_length().unwrap_or(0).saturating_mul(TEXT_BYTES))?;
    let text = |value: Value| {
        let rounded = format!("{:.14e}", value.as_number()?).parse().ok()?;
        Some(Cow::Owned(number_text(rounded).into_bytes()))
    };
    Ok(Data::Texts(numbers.values().map(|value| text(value).unwrap_or_default()).collect()))
}
