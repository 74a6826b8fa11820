//! Choosing one of several tables in a file.

use synod_words::{Setting, listed};

use crate::fault::{Fault, Result};

/// The position of the table that is `wanted`, or else of the first, with a note on the rest.
pub(crate) fn choose(names: &[String], wanted: Option<&str>) -> Result<(usize, Option<String>)> {
    let Some(wanted) = wanted else {
        let note = match names {
            [first, others @ ..] if !others.is_empty() => Some(format!(
                "the table `{first}` was read, and not {}; {} names another",
                listed(others),
                Setting::Sheet
            )),
            _ => None,
        };
        return Ok((0, note));
    };
    let exact = names.iter().position(|name| name == wanted);
    match exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted))) {
        Some(position) => Ok((position, None)),
        None => Err(Fault::Refused(format!(
            "it has no table `{wanted}`; {} can name {}",
            Setting::Sheet,
            listed(names)
        ))),
    }
}
