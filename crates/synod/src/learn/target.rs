//! One variable's Markov blanket, and how well it predicts that variable.

use std::collections::BTreeMap;
use std::fmt;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;
use synod_constraint::Votes;
use synod_data::{Monitor, random_stream};
use synod_graph::Pdag;

use super::fold::{Fold, Validation};
use super::metrics::{Guess, Quality};
use crate::Error;
use crate::output::{Grid, counted, row, two_places};

const FOLDS: usize = 10;

/// What bears on the target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TargetReport {
    /// The target.
    pub variable: String,
    /// Its Markov blanket in the graph, the most confident first.
    pub blanket: Vec<BlanketMember>,
    /// How well it is predicted, unless too few rows have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Prediction>,
}

/// One variable of a Markov blanket.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BlanketMember {
    /// Its name.
    pub variable: String,
    /// `parent`, `child`, `neighbor` (by an undirected edge) or `spouse`.
    pub role: &'static str,
    /// The share of resamples in which it is in the blanket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}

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
    /// The discrete network, for a categorical target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<Quality>,
    /// The mean, or the frequencies of the states.
    pub baseline: Quality,
}

pub(super) fn blanket(
    graph: &Pdag,
    target: usize,
    votes: Option<&Votes>,
    names: &[&str],
) -> Vec<BlanketMember> {
    let describe = |member: usize| {
        let roles = [
            (graph.has_arc(member, target), "parent"),
            (graph.has_arc(target, member), "child"),
            (graph.has_undirected(member, target), "neighbor"),
        ];
        BlanketMember {
            variable: names[member].to_owned(),
            role: roles.into_iter().find(|&(holds, _)| holds).map_or("spouse", |(_, role)| role),
            confidence: votes
                .map(|votes| votes.share(votes.blanket.get(&member).copied().unwrap_or(0))),
        }
    };
    let mut members: Vec<_> = graph.markov_blanket(target).into_iter().map(describe).collect();
    members.sort_by(|a, b| b.confidence.unwrap_or(0.0).total_cmp(&a.confidence.unwrap_or(0.0)));
    members
}

/// `None` if the target has too few rows, or only one value.
pub(super) fn cross_validate(
    validation: &Validation<'_>,
    notes: &mut Vec<String>,
    monitor: Monitor<'_>,
) -> Result<Option<Prediction>, Error> {
    let column = &validation.table.columns()[validation.target];
    let mut rows: Vec<_> =
        (0..column.row_count()).filter(|&row| column.get(row).is_some()).collect();
    if rows.len() < FOLDS || rows.iter().all(|&row| column.get(row) == column.get(rows[0])) {
        return Ok(None);
    }
    // Dealing out the rows in the order of their values gives every fold the same mix.
    rows.shuffle(&mut random_stream(validation.plan.settings.seed, "folds", 0));
    rows.sort_by(|&a, &b| {
        column.get(a).partial_cmp(&column.get(b)).expect("the values are finite")
    });
    let tick = monitor.ticker("cross-validating", FOLDS);
    let fold = |number: usize| {
        let held_out: Vec<_> = rows[number..].iter().copied().step_by(FOLDS).collect();
        let fold = validation.fold(&held_out)?;
        tick()?;
        Ok(fold)
    };
    let folds = (0..FOLDS).into_par_iter().map(fold).collect::<Result<Vec<_>, Error>>()?;
    notes.extend(fold_notes(&folds));

    let quality = |guesses: Vec<&[Guess]>| match column.categories() {
        Ok((variable, _)) => {
            let mut quality = Quality::of_categories(&guesses);
            // Ties can leave a single fold with two bins, whose AUC is not the target's.
            quality.auc = quality.auc.filter(|_| variable.state_count() == 2);
            quality
        }
        Err(_) => Quality::of_numbers(&guesses),
    };
    let by_network: Option<Vec<_>> =
        folds.iter().map(|fold| fold.network.as_ref()?.as_deref().ok()).collect();
    Ok(Some(Prediction {
        folds: FOLDS,
        rows: rows.len(),
        blanket_size: folds.iter().map(|fold| fold.blanket_size).sum::<usize>() as f64
            / FOLDS as f64,
        blanket: quality(folds.iter().map(|fold| &fold.blanket[..]).collect()),
        regression: quality(folds.iter().map(|fold| &fold.regression[..]).collect()),
        baseline: quality(folds.iter().map(|fold| &fold.baseline[..]).collect()),
        network: by_network.map(quality),
    }))
}

/// The fits that failed or did not converge.
fn fold_notes(folds: &[Fold]) -> Vec<String> {
    let mut notes = Vec::new();
    let failures: Vec<_> =
        folds.iter().filter_map(|fold| fold.network.as_ref()?.as_ref().err()).collect();
    if let Some(cause) = failures.first() {
        notes.push(format!(
            "the network is left out of the cross-validation, as it failed in {} of the {FOLDS} folds: {cause}",
            failures.len()
        ));
    }
    let mut unconverged = BTreeMap::<_, usize>::new();
    for iteration in folds.iter().flat_map(|fold| &fold.unconverged) {
        *unconverged.entry(iteration).or_default() += 1;
    }
    for (iteration, count) in unconverged {
        notes.push(format!(
            "in {count} of the {FOLDS} folds, {iteration} did not converge, so the cross-validated figures may be off"
        ));
    }
    notes
}

impl fmt::Display for TargetReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "The Markov blanket of {} has {}.",
            self.variable,
            counted(self.blanket.len(), "variable")
        )?;
        self.blanket_table().write_after_a_line(f)?;
        let Some(prediction) = &self.prediction else { return Ok(()) };
        writeln!(
            f,
            "\nPrediction of {} in {}-fold cross-validation, each fold learning its own graph:",
            self.variable, prediction.folds
        )?;
        self.prediction_table().write_after_a_line(f)
    }
}

impl TargetReport {
    pub(super) fn blanket_table(&self) -> Grid {
        let rows = self
            .blanket
            .iter()
            .map(|member| row![member.variable, member.role, two_places(member.confidence)]);
        Grid::new(["variable", "role", "confidence"], rows).without_empty_columns()
    }

    pub(super) fn prediction_table(&self) -> Grid {
        let rows = self.prediction.iter().flat_map(Prediction::ways).map(
            |(way, &Quality { accuracy, log_loss, auc, rmse, r2 })| {
                let measures = [accuracy, auc, log_loss, rmse, r2].map(|value| {
                    value
                        .map(|value| format!("{value:.3}").replace("-0.000", "0.000"))
                        .unwrap_or_default()
                });
                [way].into_iter().chain(measures).collect()
            },
        );
        Grid::new(["from", "accuracy", "AUC", "log loss", "RMSE", "R²"], rows)
            .without_empty_columns()
    }
}

impl Prediction {
    /// Each way to predict, by name.
    pub(super) fn ways(&self) -> impl Iterator<Item = (String, &Quality)> {
        let ways = [
            (
                format!("regression on the blanket ({:.1} columns)", self.blanket_size),
                Some(&self.blanket),
            ),
            ("regression on all columns".to_owned(), Some(&self.regression)),
            ("the network".to_owned(), self.network.as_ref()),
            ("no predictors".to_owned(), Some(&self.baseline)),
        ];
        ways.into_iter().filter_map(|(way, quality)| Some((way, quality?)))
    }
}
