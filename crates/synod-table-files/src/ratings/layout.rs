//! Ratings with a column for each expert, or for each item.

use foldhash::{HashMap, HashSet};
use synod_data::{natural_order, position_of};
use synod_files::ReadError;
use synod_words::{Setting, listed};

use super::{RatingColumns, as_spelt_in};
use crate::labels::folded;
use crate::sheet::Sheet;
use crate::study::Study;

/// With fewer columns of answers, it cannot be told whether they share a scale.
const MIN_COMPARED_COLUMNS: usize = 3;

/// What the columns of a table of ratings stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Attributes. Each row names its expert and its item.
    Rows,
    /// Experts. Each row is about an item.
    ExpertsInColumns,
    /// Items. Each row is by an expert.
    ItemsInColumns,
}

/// The experts or the items of a table.
#[derive(Clone, Copy)]
struct Role<'a> {
    noun: &'static str,
    setting: Setting,
    header: &'a str,
}

/// A table with its experts or items in columns, as one with a row for each answer, and the columns
/// of that. Unless a column names the attribute, the answers are under `only_attribute`.
pub(super) fn unpivot(
    sheet: &Sheet,
    study: &Study,
    columns: &RatingColumns,
    only_attribute: &str,
    notes: &mut Vec<String>,
) -> Result<(Sheet, RatingColumns), ReadError> {
    let role = |noun, setting, name| Role { noun, setting, header: as_spelt_in(sheet, name) };
    let experts = role("expert", Setting::Expert, columns.expert.as_str());
    let items = role("item", Setting::Item, columns.item.as_deref().unwrap_or("item"));
    let are_experts_across = columns.layout == Some(Layout::ExpertsInColumns);
    let (across, mut down) = if are_experts_across { (experts, items) } else { (items, experts) };
    if sheet.has_column(across.header) {
        let Role { noun, header, .. } = across;
        let message = format!(
            "the column `{header}` names the {noun} of each row, so the {noun}s are not in \
             columns; change {}",
            Setting::Layout
        );
        return Err(sheet.error(None, message));
    }

    let tidy = match &columns.tidy {
        Some([attribute, value]) => Some([as_spelt_in(sheet, attribute), value.as_str()]),
        None => sheet.header_like("attribute").map(|attribute| [attribute, "value"]),
    };
    let mut keys = Vec::new();
    if let Some([attribute, _]) = tidy {
        sheet.position(attribute)?;
        keys.push(attribute);
    }
    // A header that is not the default was asked for, and must be there.
    if down.header != down.noun || tidy.is_some() {
        sheet.position(down.header)?;
    }
    let mut numbered = None;
    if !sheet.has_column(down.header) {
        let Role { noun, setting, .. } = down;
        if let Some(guess) = guess_names(sheet, study, down)? {
            notes
                .push(format!("`{guess}` was taken as the {noun}; {setting} names another column"));
            down.header = guess;
        } else {
            notes.push(format!(
                "each row was taken as one {noun}, numbered from 1; {setting} names a column that \
                 tells them apart"
            ));
            numbered = Some(sheet.with_row_numbers(down.header));
        }
    }
    keys.push(down.header);

    let spread = answer_columns(sheet, study, &keys, across, notes)?;
    let value = tidy.map_or(only_attribute, |[_, value]| value);
    if keys.contains(&value) || across.header == value {
        let message = format!("`{value}` will name the answers; give that column another name");
        return Err(sheet.error(None, message));
    }
    let long = numbered.as_ref().unwrap_or(sheet).lengthened(&keys, &spread, across.header, value);

    let (expert, item) = if are_experts_across { (across, down) } else { (down, across) };
    let mut long_columns = RatingColumns::new(expert.header, Some(item.header.to_owned()));
    long_columns.tidy = tidy.map(|headers| headers.map(str::to_owned));
    long_columns.repeats = columns.repeats;
    Ok((long, long_columns))
}

/// The positions of the columns that are neither `keys` nor ignored.
fn columns_apart_from(sheet: &Sheet, study: &Study, keys: &[&str]) -> Vec<usize> {
    let is_left = |header: &str| !keys.contains(&header) && !study.ignores(header);
    (0..sheet.columns.len()).filter(|&column| is_left(&sheet.columns[column].name)).collect()
}

/// The column that names the rows, if there is one. Its texts seldom repeat.
fn guess_names<'s>(
    sheet: &'s Sheet,
    study: &Study,
    role: Role<'_>,
) -> Result<Option<&'s str>, ReadError> {
    let all = columns_apart_from(sheet, study, &[]);
    let mut candidates = all.clone();
    candidates.retain(|&column| 5 * sheet.columns[column].texts.len() > 4 * sheet.row_count());
    if candidates.is_empty() {
        return Ok(None);
    }
    if candidates.len() > 1 {
        let odd = off_the_scale(sheet, &all);
        candidates.retain(|column| odd.contains(column));
    }
    let [only] = candidates[..] else {
        let Role { noun, setting, .. } = role;
        let message = format!("it is not clear which column names the {noun}; give {setting}");
        return Err(sheet.error(None, message));
    };
    Ok(Some(&sheet.columns[only].name))
}

/// The columns that each hold the answers of an expert, or on an item.
fn answer_columns(
    sheet: &Sheet,
    study: &Study,
    keys: &[&str],
    role: Role<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, ReadError> {
    let mut spread = columns_apart_from(sheet, study, keys);
    let odd = off_the_scale(sheet, &spread);
    if !odd.is_empty() && 2 * odd.len() < spread.len() {
        let mut headers: Vec<_> = odd.iter().map(|&column| &sheet.columns[column].name).collect();
        headers.sort_by(|a, b| natural_order(a, b));
        notes.push(format!(
            "not taken as {}s, as they hold other answers than the rest of the columns: {}",
            role.noun,
            listed(headers)
        ));
        spread.retain(|column| !odd.contains(column));
    }
    if spread.iter().all(|&column| sheet.texts(column).all(str::is_empty)) {
        return Err(sheet.error(None, format!("no column is left for an {}", role.noun)));
    }
    Ok(spread)
}

/// Those of the `columns` that are empty, or mostly hold words that none of the others has.
fn off_the_scale(sheet: &Sheet, columns: &[usize]) -> Vec<usize> {
    // All numbers count as one answer, as two measurements need never be equal.
    let answer = |text: &str| match text.replace(',', ".").parse::<f64>() {
        Ok(_) => "0".to_owned(),
        Err(_) => folded(text),
    };
    let mut columns_with = HashMap::<String, usize>::default();
    for &column in columns {
        let answers: HashSet<_> = sheet.columns[column].distinct_texts().map(answer).collect();
        for answer in answers {
            *columns_with.entry(answer).or_default() += 1;
        }
    }
    let mut odd = Vec::new();
    for &position in columns {
        let column = &sheet.columns[position];
        let (mut filled, mut shared) = (0, 0);
        for (text, count) in column.distinct_texts().zip(column.counts()) {
            if !text.is_empty() {
                filled += count;
                shared += if columns_with[&answer(text)] > 1 { count } else { 0 };
            }
        }
        // In a few cells, a rare answer may well be the only one of its kind.
        let is_telling = shared == 0 || filled >= 10;
        if is_telling && 2 * shared <= filled {
            odd.push(position);
        }
    }
    odd
}

/// Refuses a table that seems to have its experts or items in columns, where no layout was given.
pub(super) fn refuse_other_layouts(
    sheet: &Sheet,
    study: &Study,
    columns: &RatingColumns,
) -> Result<(), ReadError> {
    let expert = as_spelt_in(sheet, &columns.expert);
    let item = columns.item.as_deref().map(|item| as_spelt_in(sheet, item));
    let experts_across = Setting::Layout.to("experts-in-columns");
    let items_across = Setting::Layout.to("items-in-columns");
    let expert_column = position_of("column", expert, sheet.headers()).map_err(|unknown| {
        let message = format!(
            "{unknown}; with a column for each expert give {experts_across}, and for each item \
             {items_across}"
        );
        sheet.error(None, message)
    })?;

    let has_one_row_each = sheet.columns[expert_column].texts.len() == sheet.row_count();
    if !has_one_row_each || item.is_some_and(|item| sheet.has_column(item)) {
        return Ok(());
    }
    let others = columns_apart_from(sheet, study, &[expert]);
    let share_a_scale = 2 * off_the_scale(sheet, &others).len() < others.len();
    if sheet.row_count() > 1 && others.len() >= MIN_COMPARED_COLUMNS && share_a_scale {
        let message = format!(
            "each `{expert}` has a single row, and the other columns hold the same kind of answer; \
             give {items_across} if they are items, {experts_across} if they are experts, or {} if \
             they are attributes of one item",
            Setting::Layout.to("rows")
        );
        return Err(sheet.error(None, message));
    }
    Ok(())
}
