//! What bears on a target, and how well it can be predicted on rows that were held out.

mod blanket;
mod calibration;
mod fold;
mod quality;

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;
use synod_data::{Column, Monitor, random_stream};

pub use self::blanket::BlanketMember;
pub(crate) use self::blanket::blanket;
use self::fold::Fold;
pub(crate) use self::fold::Validation;
use self::quality::Guess;
pub use self::quality::Quality;
use crate::jobs::Jobs;
use crate::prepare::is_numeric;
use crate::{LearnError, Note};

const USUAL_FOLDS: usize = 10;
/// With so many rows, a fold that learns from four fifths of them predicts about as well as from nine tenths,
/// and the folds take half the time.
const MANY_ROWS: usize = 1000;
const FOLDS_OF_MANY_ROWS: usize = 5;
/// Lowering the loss by less than this share is hardly any use: an AUC near 0.6, or an R² of 0.06.
const USEFUL_IMPROVEMENT: f64 = 0.03;
/// On few rows, luck lowers the loss by a larger share: up to about this, divided by the rows.
const LUCKY_ROWS: f64 = 4.0;

/// Cross-validated prediction. Each fold learns its own bins, threshold and graph without the rows
/// that it is judged on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The number of folds.
    pub folds: usize,
    /// The rows in which the target is present.
    pub rows: usize,
    /// The mean size of the folds' blankets.
    pub blanket_size: f64,
    /// Regression on the blanket.
    pub blanket: Quality,
    /// Regression on all other columns.
    pub regression: Quality,
    /// The model, fitted as the saved one is; absent if that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<Quality>,
    /// The mean, or the frequencies of the states.
    pub baseline: Quality,
}

impl Prediction {
    /// The share by which the best way to predict lowers the log loss, or the RMSE, of no predictors. It is
    /// negative if all are worse.
    pub fn improvement(&self) -> f64 {
        let ways = [&self.blanket, &self.regression].into_iter().chain(&self.network);
        let least_loss = ways.filter_map(Quality::loss).fold(f64::INFINITY, f64::min);
        self.baseline.loss().map_or(0.0, |of_none| 1.0 - least_loss / of_none)
    }

    /// Whether even the best way to predict is hardly better than no predictors.
    pub fn is_hardly_better_than_none(&self) -> bool {
        self.improvement() < USEFUL_IMPROVEMENT.max(LUCKY_ROWS / self.rows as f64)
    }
}

/// `None`, with a note, if the target has too few rows or only one value.
pub(crate) fn cross_validate(
    validation: &Validation<'_>,
    notes: &mut Vec<Note>,
    monitor: Monitor<'_>,
) -> Result<Option<Prediction>, LearnError> {
    let target = &validation.prepared.table.columns()[validation.target];
    let mut rows: Vec<_> =
        (0..target.row_count()).filter(|&row| target.get(row).is_some()).collect();
    if rows.len() < USUAL_FOLDS || rows.iter().all(|&row| target.get(row) == target.get(rows[0])) {
        notes.push(Note::TooFewTargetValues(target.name().to_owned()));
        return Ok(None);
    }
    // Dealing out the rows in the order of their values stratifies the folds.
    rows.shuffle(&mut random_stream(validation.plan.settings.seed, "folds", 0));
    rows.sort_by(|&a, &b| {
        target.get(a).partial_cmp(&target.get(b)).expect("the values are finite")
    });

    let fold_count = if rows.len() < MANY_ROWS { USUAL_FOLDS } else { FOLDS_OF_MANY_ROWS };
    let jobs = Jobs::new(monitor, "cross-validating", fold_count);
    let run_fold = |number: usize| {
        let held_out: Vec<_> = rows[number..].iter().copied().step_by(fold_count).collect();
        jobs.run(|monitor| validation.fold(&held_out, monitor))
    };
    let folds: Vec<_> = (0..fold_count)
        .into_par_iter()
        .with_max_len(1)
        .map(run_fold)
        .collect::<Result<_, LearnError>>()?;
    notes.extend(notes_on_fits(&folds));

    let quality_of = |guesses: fn(&Fold) -> &[Guess]| {
        quality(target, &folds.iter().map(guesses).collect::<Vec<_>>())
    };
    let by_network: Option<Vec<_>> =
        folds.iter().map(|fold| fold.network.as_deref().ok()).collect();
    let blanket_members: usize = folds.iter().map(|fold| fold.blanket_size).sum();
    Ok(Some(Prediction {
        folds: fold_count,
        rows: rows.len(),
        blanket_size: blanket_members as f64 / fold_count as f64,
        blanket: quality_of(|fold| &fold.blanket),
        regression: quality_of(|fold| &fold.regression),
        baseline: quality_of(|fold| &fold.baseline),
        network: by_network.map(|guesses| quality(target, &guesses)),
    }))
}

fn quality(target: &Column, guesses_by_fold: &[&[Guess]]) -> Quality {
    if is_numeric(target) {
        Quality::of_numbers(guesses_by_fold)
    } else {
        Quality::of_categories(guesses_by_fold)
    }
}

/// The fits that failed or did not converge.
fn notes_on_fits(folds: &[Fold]) -> Vec<Note> {
    let mut notes = Vec::new();
    let failures: Vec<_> = folds.iter().filter_map(|fold| fold.network.as_ref().err()).collect();
    if let Some(cause) = failures.first() {
        let cause = cause.to_string();
        notes.push(Note::NetworkFailedInFolds {
            failed: failures.len(),
            folds: folds.len(),
            cause,
        });
    }
    let mut unconverged = BTreeMap::<_, usize>::new();
    for &iteration in folds.iter().flat_map(|fold| &fold.unconverged) {
        *unconverged.entry(iteration).or_default() += 1;
    }
    for (iteration, count) in unconverged {
        notes.push(Note::UnconvergedInFolds { iteration, count, folds: folds.len() });
    }
    notes
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use synod_data::Table;

    use super::*;
    use crate::{LearnerOptions, learn};

    /// The target is the sum of two uniform columns and as much noise as one of them. One has gaps.
    #[test]
    fn five_folds_of_many_rows_find_the_error_that_ten_find_of_fewer() {
        for (rows, folds) in [(MANY_ROWS - 1, 10), (MANY_ROWS, 5)] {
            let mut rng = random_stream(1, "sums", 0);
            let mut draw = || Vec::from_iter((0..rows).map(|_| rng.random::<f64>()));
            let (a, mut b, noise) = (draw(), draw(), draw());
            let sum = (0..rows).map(|row| a[row] + b[row] + noise[row]).collect();
            b[..rows / 5].fill(f64::NAN);
            let columns = [("a", a), ("b", b), ("sum", sum)];
            let columns = columns.map(|(name, values)| Column::numeric(name, values).unwrap());
            let options = LearnerOptions { target: Some("sum".to_owned()), ..Default::default() };
            let learned = learn(&Table::new(columns.into()).unwrap(), &options, Monitor::default());

            let prediction = learned.unwrap().prediction.unwrap();
            assert_eq!((prediction.folds, prediction.rows), (folds, rows));
            let least_error = f64::sqrt((1.0 + 0.2) / 12.0);
            let error = prediction.network.unwrap().rmse.unwrap();
            assert!((error / least_error - 1.0).abs() < 0.06, "{error} on {rows} rows");
        }
    }
}
