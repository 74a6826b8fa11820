//! A panel's ratings, and facts about its experts.

mod covariates;
mod scales;
mod wide;

use synod_experts::Ratings;
use synod_files::ReadError;

pub use self::covariates::read_covariates;
use self::wide::read_wide;
use crate::sheet::{Sheet, TidyHeaders};
use crate::study::Study;

/// The columns of a ratings table that are not attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RatingColumns {
    /// Who gave the rating.
    pub expert: String,
    /// What was rated.
    pub item: Option<String>,
    /// In the tidy form, the columns that name the attribute and hold the answer. They are found by
    /// themselves if they are called `attribute` and `value`.
    pub tidy: Option<[String; 2]>,
}

impl RatingColumns {
    /// The columns with these headers.
    pub fn new(expert: impl Into<String>, item: Option<String>) -> Self {
        Self { expert: expert.into(), item, tidy: None }
    }
}

/// Reads a rating from each row, or an answer in the tidy form, keeping the experts with `min_ratings`.
/// Also returns notes for the user.
pub fn read_ratings(
    sheet: &Sheet,
    study: &Study,
    columns: &RatingColumns,
    min_ratings: usize,
) -> Result<(Ratings, Vec<String>), ReadError> {
    let expert = as_spelt_in(sheet, &columns.expert);
    let item = columns.item.as_deref().map(|item| as_spelt_in(sheet, item));
    let Some((attribute, value)) = attribute_and_value_headers(sheet, columns) else {
        return read_wide(sheet, study, expert, item, min_ratings);
    };

    let other_headers: Vec<_> = sheet
        .headers()
        .filter(|header| ![expert, attribute, value].contains(header) && !study.ignores(header))
        .collect();
    let item = match (item, &other_headers[..]) {
        (Some(named), _) => named,
        (None, &[only]) => only,
        (None, _) => as_spelt_in(sheet, "item"),
    };
    let mut notes = Vec::new();
    for unused in other_headers.into_iter().filter(|&header| header != item) {
        notes.push(format!("in the tidy form, the column `{unused}` is not used"));
    }

    let wide = sheet.widened(&TidyHeaders { expert, item, attribute, value })?;
    let study = study.apart_from(sheet, &wide);
    let (ratings, wide_notes) = read_wide(&wide, &study, expert, Some(item), min_ratings)?;
    notes.extend(wide_notes);
    Ok((ratings, notes))
}

/// The header of `sheet` that is like `name`, or else `name`, for the error that will follow.
fn as_spelt_in<'a>(sheet: &'a Sheet, name: &'a str) -> &'a str {
    sheet.header_like(name).unwrap_or(name)
}

/// `None` unless `sheet` is in the tidy form.
fn attribute_and_value_headers<'a>(
    sheet: &'a Sheet,
    columns: &'a RatingColumns,
) -> Option<(&'a str, &'a str)> {
    match &columns.tidy {
        Some([attribute, value]) => {
            Some((as_spelt_in(sheet, attribute), as_spelt_in(sheet, value)))
        }
        None => sheet.header_like("attribute").zip(sheet.header_like("value")),
    }
}
