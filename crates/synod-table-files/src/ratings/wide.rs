//! Ratings with one row for each expert and item, and a column for each attribute.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use synod_data::{Table, Values, natural_order};
use synod_experts::Ratings;
use synod_files::ReadError;
use synod_words::Setting;

use super::PanelRatings;
use super::remarks::remark_headers;
use super::repeats::{Repeats, refuse_repeats, unknown_items};
use super::scales::read_scales;
use crate::sheet::Sheet;
use crate::study::{DeclaredType, Study};

/// How many bins a numeric attribute is cut into.
const RATING_BINS: usize = 3;
/// A column with fewer distinct values is taken for an attribute, never for the item.
const MIN_GUESSED_ITEMS: usize = 8;

pub(super) fn read_wide(
    sheet: &Sheet,
    study: &Study,
    expert_header: &str,
    item_header: Option<&str>,
    repeats: Option<Repeats>,
    min_ratings: usize,
) -> Result<PanelRatings, ReadError> {
    if item_header == Some(expert_header) {
        let message = format!("`{expert_header}` cannot name both the expert and the item");
        return Err(sheet.error(None, message));
    }
    let (raters, mut notes) = sheet.identifiers(expert_header, study, true)?;
    let rating_counts = rating_counts(sheet, &raters, item_header, repeats)?;
    let kept = rows_of_experts_with(min_ratings, &rating_counts, sheet, &raters, &mut notes)?;
    let raters: Vec<_> = kept.iter().map(|&row| raters[row].as_str()).collect();
    let sheet = if kept.len() < sheet.row_count() { &sheet.select(&kept) } else { sheet };

    let mut item_header = item_header;
    if item_header.is_none()
        && let Some(guess) = guess_item_header(sheet, study, &raters)
    {
        let option = Setting::Item;
        notes.push(format!("`{guess}` was taken as the item; {option} names another column"));
        item_header = Some(guess);
    }
    let mut study = study.clone().ignoring([expert_header]);
    let mut items = Vec::new();
    if let Some(header) = item_header {
        (items, _) = sheet.identifiers(header, &study, false)?;
        study = study.ignoring([header]);
    }
    match repeats {
        None => refuse_repeats(sheet, sheet.position(expert_header)?, &raters, &items)?,
        Some(_) if item_header.is_none() => return Err(unknown_items(sheet)),
        Some(_) => {}
    }

    for header in remark_headers(sheet, &study, &raters) {
        notes.push(format!(
            "`{header}` is mostly empty and in each expert's own words, so it was left out as \
             remarks; to keep it, give its `type` in a study file"
        ));
        study = study.ignoring([header]);
    }
    let answers = read_answers(sheet, &study, &mut notes)?;
    let answered = answered_rows(sheet, &answers, &raters, &mut notes)?;
    let raters: Vec<_> = answered.iter().map(|&row| raters[row]).collect();
    let items: Vec<_> =
        answered.iter().filter_map(|&row| items.get(row)).map(String::as_str).collect();
    let skip_logic = study.skip_logic(&answers)?;
    // Only agreement needs the scales, and it needs the items too.
    let scales = (!items.is_empty())
        .then(|| read_scales(sheet, &study, &answers, &mut notes))
        .transpose()?;
    let ratings_among = |kept: &[usize]| {
        let rows: Vec<_> = kept.iter().map(|&rating| answered[rating]).collect();
        let raters: Vec<_> = kept.iter().map(|&rating| raters[rating]).collect();
        let items: Vec<_> = kept.iter().filter_map(|&rating| items.get(rating).copied()).collect();
        let ratings = Ratings::new(&answers.select(&rows), &raters, &items, skip_logic.clone())
            .map_err(|cause| sheet.error(None, cause))?;
        Ok::<_, ReadError>(match &scales {
            Some(scales) => ratings.with_scales(scales.iter().map(|scale| scale.select(&rows))),
            None => ratings,
        })
    };
    let all = ratings_among(&Vec::from_iter(0..answered.len()))?;
    let Some(repeats) = repeats else {
        return Ok(PanelRatings { ratings: all, with_repeats: None, notes });
    };
    let ratings = ratings_among(&repeats.kept(&raters, &items, &mut notes))?;
    Ok(PanelRatings { ratings, with_repeats: Some(all), notes })
}

/// How many rows each expert has, without the repeats that will be dropped.
fn rating_counts<'r>(
    sheet: &Sheet,
    raters: &'r [String],
    item_header: Option<&str>,
    repeats: Option<Repeats>,
) -> Result<BTreeMap<&'r str, usize>, ReadError> {
    let mut counted: Vec<_> = raters.iter().collect();
    if let (Some(header), Some(Repeats::First | Repeats::Last)) = (item_header, repeats) {
        let pairs: HashSet<_> = raters.iter().zip(sheet.cells(header)?).collect();
        counted = pairs.into_iter().map(|(rater, _)| rater).collect();
    }
    let mut counts = BTreeMap::<&str, usize>::new();
    for rater in counted {
        *counts.entry(rater).or_default() += 1;
    }
    Ok(counts)
}

/// The rows of the experts who have at least `min_ratings`. `raters` names the expert of each row.
fn rows_of_experts_with(
    min_ratings: usize,
    rating_counts: &BTreeMap<&str, usize>,
    sheet: &Sheet,
    raters: &[String],
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, ReadError> {
    let most = rating_counts.values().copied().max().unwrap_or(0);
    if most < min_ratings {
        let option = Setting::MinRatings;
        let message =
            format!("no expert has {min_ratings} ratings; lower {option} to at most {most}");
        return Err(sheet.error(None, message));
    }
    let has_enough = |expert: &str| rating_counts[expert] >= min_ratings;
    let mut dropped: Vec<_> =
        rating_counts.keys().copied().filter(|expert| !has_enough(expert)).collect();
    if !dropped.is_empty() {
        dropped.sort_by(|a, b| natural_order(a, b));
        notes.push(format!(
            "left out the experts with fewer than {min_ratings} ratings: {}",
            dropped.join(", ")
        ));
    }
    Ok((0..raters.len()).filter(|&row| has_enough(&raters[row])).collect())
}

/// The column that looks like the names of items. Of several, the first by name.
fn guess_item_header<'s>(sheet: &'s Sheet, study: &Study, raters: &[&str]) -> Option<&'s str> {
    let expert_count = raters.iter().collect::<HashSet<_>>().len();
    if raters.len() < 2 * expert_count {
        return None;
    }
    let mut candidates = Vec::new();
    for (column, header) in sheet.headers().enumerate() {
        let is_undeclared = matches!(study.declared_type(header), DeclaredType::Undeclared);
        if is_undeclared && !study.ignores(header) && looks_like_items(sheet, column, raters) {
            candidates.push(header);
        }
    }
    candidates.into_iter().min()
}

/// The experts share their items, but one expert repeats an item in under 5% of the rows.
fn looks_like_items(sheet: &Sheet, column: usize, raters: &[&str]) -> bool {
    let rows = raters.len();
    let distinct_pairs = raters.iter().zip(sheet.texts(column)).collect::<HashSet<_>>().len();
    let repeats = rows - distinct_pairs;
    let distinct_texts = || sheet.texts(column).collect::<HashSet<_>>().len();
    20 * repeats < rows && (MIN_GUESSED_ITEMS..=rows / 2).contains(&distinct_texts())
}

/// The attributes, all as categories.
fn read_answers(sheet: &Sheet, study: &Study, notes: &mut Vec<String>) -> Result<Table, ReadError> {
    let reading = sheet.table(study)?;
    notes.extend(reading.notes);
    for column in reading.table.columns() {
        if matches!(column.values(), Values::Numeric(_)) {
            notes.push(format!(
                "`{}` is numeric and was cut into at most {RATING_BINS} bins of equal size; a study \
                 file can give its `cuts`, and {} or {} sets it aside",
                column.name(),
                Setting::Item,
                Setting::Ignore
            ));
        }
    }
    reading.table.binned(RATING_BINS).map_err(|cause| sheet.error(None, cause))
}

/// The rows that hold at least one answer.
fn answered_rows(
    sheet: &Sheet,
    answers: &Table,
    raters: &[&str],
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, ReadError> {
    let has_answer =
        |&row: &usize| answers.columns().iter().any(|column| column.get(row).is_some());
    let (answered, blank): (Vec<_>, Vec<_>) = (0..answers.row_count()).partition(has_answer);
    if answered.is_empty() {
        return Err(sheet.error(None, "no row holds an answer; check `missing` in the study file"));
    }
    if !blank.is_empty() {
        let experts: BTreeSet<_> = blank.iter().map(|&row| raters[row]).collect();
        notes.push(format!(
            "rows without any answer were left out ({}), from: {}",
            blank.len(),
            Vec::from_iter(experts).join(", ")
        ));
    }
    Ok(answered)
}
