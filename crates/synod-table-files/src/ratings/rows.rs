//! Bringing ratings in any form to a row for each rating and a column for each attribute.

use std::borrow::Cow;

use synod_files::ReadError;

use super::layout::{Layout, unpivot};
use super::repeats::{Repeats, refuse_repeats, unknown_items};
use super::{RatingColumns, as_spelt_in};
use crate::sheet::{Sheet, TidyHeaders};
use crate::study::Study;

/// Ratings as text, one in each row.
#[derive(Debug)]
pub struct RatingRows<'s> {
    /// The rows.
    pub sheet: Cow<'s, Sheet>,
    /// The study, without what it says of columns that are gone.
    pub study: Study,
    /// The header of the experts.
    pub expert: String,
    /// The header of the items, if it is known.
    pub item: Option<String>,
    /// What the user should know of the reshaping.
    pub notes: Vec<String>,
}

impl<'s> RatingRows<'s> {
    /// Reshapes `sheet`. Where its layout names no attribute, that is called `only_attribute`.
    pub fn new(
        sheet: &'s Sheet,
        study: &Study,
        columns: &RatingColumns,
        only_attribute: &str,
    ) -> Result<Self, ReadError> {
        if matches!(columns.layout, None | Some(Layout::Rows)) {
            return Self::of_long(Cow::Borrowed(sheet), study.clone(), columns, Vec::new());
        }
        let mut notes = Vec::new();
        let (long, columns) = unpivot(sheet, study, columns, only_attribute, &mut notes)?;
        let study = study.apart_from(sheet, &long);
        Self::of_long(Cow::Owned(long), study, &columns, notes)
    }

    /// From a sheet in which each row names its expert, and holds a rating or a single answer.
    fn of_long(
        sheet: Cow<'s, Sheet>,
        study: Study,
        columns: &RatingColumns,
        mut notes: Vec<String>,
    ) -> Result<Self, ReadError> {
        let expert = as_spelt_in(&sheet, &columns.expert);
        let item = columns.item.as_deref().map(|item| as_spelt_in(&sheet, item));
        let Some((attribute, value)) = attribute_and_value_headers(&sheet, columns) else {
            // Repeats hide the items from the usual guess.
            let item = item.or(columns.repeats.and(sheet.header_like("item"))).map(str::to_owned);
            let expert = expert.to_owned();
            return Ok(Self { sheet, study, expert, item, notes });
        };

        let other_headers: Vec<_> = sheet
            .headers()
            .filter(|header| ![expert, attribute, value].contains(header) && !study.ignores(header))
            .collect();
        let item = match (item, &other_headers[..]) {
            (Some(named), _) => named,
            (None, &[only]) => only,
            (None, _) => as_spelt_in(&sheet, "item"),
        };
        for unused in other_headers.into_iter().filter(|&header| header != item) {
            notes.push(format!("in the tidy form, the column `{unused}` is not used"));
        }
        let wide =
            sheet.widened(&TidyHeaders { expert, item, attribute, value }, columns.repeats)?;
        Ok(Self {
            study: study.apart_from(&sheet, &wide),
            sheet: Cow::Owned(wide),
            expert: expert.to_owned(),
            item: Some(item.to_owned()),
            notes,
        })
    }

    /// Drops the repeated ratings that are not kept or, without `repeats`, refuses any.
    pub fn keeping(mut self, repeats: Option<Repeats>) -> Result<Self, ReadError> {
        let Some(item) = &self.item else {
            return if repeats.is_some() { Err(unknown_items(&self.sheet)) } else { Ok(self) };
        };
        let (raters, _) = self.sheet.identifiers(&self.expert, &self.study, true)?;
        let raters: Vec<_> = raters.iter().map(String::as_str).collect();
        let (items, _) = self.sheet.identifiers(item, &self.study, false)?;
        let Some(repeats) = repeats else {
            refuse_repeats(&self.sheet, self.sheet.position(&self.expert)?, &raters, &items)?;
            return Ok(self);
        };
        let items: Vec<_> = items.iter().map(String::as_str).collect();
        let kept = repeats.kept(&raters, &items, &mut self.notes);
        self.sheet = Cow::Owned(self.sheet.select(&kept));
        Ok(self)
    }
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
