//! A panel's ratings, and facts about its experts.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use synod_data::{Values, natural_order};
use synod_experts::Ratings;
use synod_words::Setting;

use crate::study::Declared;
use crate::{ReadError, Reading, Sheet, Study};

const RATING_BINS: usize = 3;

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
    let header = |name: &str| sheet.header_like(name).unwrap_or(name).to_owned();
    let usual = sheet
        .header_like("attribute")
        .zip(sheet.header_like("value"))
        .map(|(attribute, value)| [attribute, value].map(str::to_owned));
    let mut columns = RatingColumns {
        expert: header(&columns.expert),
        item: columns.item.as_deref().map(header),
        tidy: columns.tidy.as_ref().map(|tidy| tidy.each_ref().map(|name| header(name))).or(usual),
    };
    let Some([attribute, value]) = &columns.tidy else {
        return read_wide(sheet, study, &columns, min_ratings);
    };
    let others: Vec<_> = sheet
        .headers()
        .filter(|&header| {
            ![&columns.expert, attribute, value].iter().any(|own| *own == header)
                && !study.ignores(header)
        })
        .collect();
    let item = columns.item.get_or_insert_with(|| {
        if let [only] = others[..] { only.to_owned() } else { header("item") }
    });
    let wide = sheet.widened([&columns.expert, item], attribute, value)?;
    let unused = others
        .iter()
        .filter(|header| *header != item)
        .map(|header| format!("in the tidy form, the column `{header}` is not used"));
    let (ratings, notes) = read_wide(
        &wide,
        &study.apart_from(sheet, &wide),
        &RatingColumns::new(&columns.expert, Some(item.clone())),
        min_ratings,
    )?;
    Ok((ratings, unused.chain(notes).collect()))
}

fn read_wide(
    sheet: &Sheet,
    study: &Study,
    columns: &RatingColumns,
    min_ratings: usize,
) -> Result<(Ratings, Vec<String>), ReadError> {
    if columns.item.as_ref() == Some(&columns.expert) {
        return Err(sheet.error(
            None,
            format!("`{}` cannot name both the expert and the item", columns.expert),
        ));
    }
    let (raters, mut notes) = sheet.identifiers(&columns.expert, study, true)?;
    let kept = rows_of_diligent_experts(sheet, &raters, min_ratings, &mut notes)?;
    let raters: Vec<_> = kept.iter().map(|&row| raters[row].as_str()).collect();
    let selection = (kept.len() < sheet.row_count()).then(|| sheet.select(&kept));
    let sheet = selection.as_ref().unwrap_or(sheet);
    let item = columns.item.clone().or_else(|| {
        let guess = guess_item(sheet, study, &raters)?;
        notes.push(format!(
            "`{guess}` was taken as the item; {} names another column",
            Setting::Item
        ));
        Some(guess)
    });
    let items = item
        .as_ref()
        .map(|item| sheet.identifiers(item, study, false))
        .transpose()?
        .unwrap_or_default()
        .0;
    refuse_repeats(sheet, sheet.position(&columns.expert)?, &raters, &items)?;

    let reading =
        sheet.table(&study.clone().ignoring([&columns.expert].into_iter().chain(&item)))?;
    notes.extend(reading.notes);
    let numeric = reading
        .table
        .columns()
        .iter()
        .filter(|column| matches!(column.values(), Values::Numeric(_)));
    notes.extend(numeric.map(|column| format!("`{}` is numeric and was cut into at most {RATING_BINS} bins of equal size; a study file can give its `cuts`, and {} or {} sets it aside", column.name(), Setting::Item, Setting::Ignore)));
    let table = reading.table.binned(RATING_BINS).map_err(|cause| sheet.error(None, cause))?;
    let (answered, blank): (Vec<_>, Vec<_>) = (0..table.row_count())
        .partition(|&row| table.columns().iter().any(|column| column.get(row).is_some()));
    if answered.is_empty() {
        return Err(sheet.error(None, "no row holds an answer; check `missing` in the study file"));
    }
    let silent: std::collections::BTreeSet<_> = blank.iter().map(|&row| raters[row]).collect();
    notes.extend((!blank.is_empty()).then(|| {
        format!(
            "rows without any answer were left out ({}), from: {}",
            blank.len(),
            Vec::from_iter(silent).join(", ")
        )
    }));
    let raters: Vec<_> = answered.iter().map(|&row| raters[row]).collect();
    let items: Vec<_> =
        answered.iter().filter_map(|&row| items.get(row)).map(String::as_str).collect();
    let ratings =
        Ratings::new(&table.select(&answered), &raters, &items, study.skip_logic(&table)?);
    Ok((ratings.map_err(|cause| sheet.error(None, cause))?, notes))
}

fn rows_of_diligent_experts(
    sheet: &Sheet,
    raters: &[String],
    min_ratings: usize,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, ReadError> {
    let mut counts = BTreeMap::<&str, usize>::new();
    raters.iter().for_each(|rater| *counts.entry(rater).or_default() += 1);
    let most = counts.values().copied().max().unwrap_or(0);
    if most < min_ratings {
        return Err(sheet.error(
            None,
            format!(
                "no expert has {min_ratings} ratings; lower {} to at most {most}",
                Setting::MinRatings
            ),
        ));
    }
    let mut dropped: Vec<_> =
        counts.iter().filter(|&(_, &count)| count < min_ratings).map(|(&rater, _)| rater).collect();
    dropped.sort_by(|a, b| natural_order(a, b));
    if !dropped.is_empty() {
        notes.push(format!(
            "left out the experts with fewer than {min_ratings} ratings: {}",
            dropped.join(", ")
        ));
    }
    Ok((0..raters.len()).filter(|&row| counts[raters[row].as_str()] >= min_ratings).collect())
}

/// The column whose values the experts share but hardly ever repeat, as the names of items are.
fn guess_item(sheet: &Sheet, study: &Study, raters: &[&str]) -> Option<String> {
    const FEWEST_ITEMS: usize = 8;
    let is_item = |&(column, name): &(usize, &str)| {
        let mut seen = HashSet::default();
        let undeclared = !study.ignores(name) && matches!(study.declared(name), Declared::Nothing);
        undeclared
            && 20
                * raters.iter().zip(sheet.texts(column)).filter(|&pair| !seen.insert(pair)).count()
                < raters.len()
            && (FEWEST_ITEMS..=raters.len() / 2)
                .contains(&sheet.texts(column).collect::<HashSet<_>>().len())
    };
    let experts = raters.iter().collect::<HashSet<_>>().len();
    let candidates =
        sheet.headers().enumerate().filter(|_| raters.len() >= 2 * experts).filter(is_item);
    candidates.map(|(_, name)| name.to_owned()).min()
}

fn refuse_repeats(
    sheet: &Sheet,
    expert_column: usize,
    raters: &[&str],
    items: &[String],
) -> Result<(), ReadError> {
    let mut first_row = HashMap::default();
    for (row, (rater, item)) in raters.iter().zip(items).enumerate() {
        if let Some(first) = first_row.insert((rater, item), row) {
            let line = sheet.line(first);
            let [earlier, later] =
                [first, row].map(|row| sheet.texts(expert_column).nth(row).unwrap_or_default());
            let message = if earlier == later {
                format!(
                    "expert `{rater}` already rated item `{item}` on line {line}; keep one of the two rows"
                )
            } else {
                format!(
                    "`{later}` was taken for `{earlier}`, who rated item `{item}` on line {line}; if they are two experts, give them more different names"
                )
            };
            return Err(sheet.error(Some(row), message));
        }
    }
    Ok(())
}

/// Reads facts about the experts: one row for each, named in the column `expert`.
///
/// The table has one row for each of `experts`, in their order.
pub fn read_covariates(
    sheet: &Sheet,
    study: &Study,
    expert: &str,
    experts: &[String],
) -> Result<Reading, ReadError> {
    let study = study.within(sheet).ignoring([expert]);
    let mut row_of = HashMap::default();
    for (row, name) in sheet.identifiers(expert, &study, false)?.0.into_iter().enumerate() {
        if let Some(first) = row_of.insert(name.clone(), row) {
            return Err(sheet.error(
                Some(row),
                format!("expert `{name}` is also on line {}; keep one row", sheet.line(first)),
            ));
        }
    }
    let find = |expert| {
        let name = String::as_str(&experts[expert]);
        let alike = || {
            row_of
                .iter()
                .filter(|(other, _)| other.to_lowercase() == name.to_lowercase())
                .map(|(_, row)| row)
                .min()
        };
        let absent = || {
            sheet.error(
                None,
                format!(
                    "expert `{name}` has no row; add one, with empty cells for what is not known"
                ),
            )
        };
        row_of.get(name).or_else(alike).copied().ok_or_else(absent)
    };
    sheet.select(&(0..experts.len()).map(find).collect::<Result<Vec<_>, _>>()?).table(&study)
}
