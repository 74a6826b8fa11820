//! One variable's Markov blanket, and how well it predicts that variable.

use std::fmt;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;
use synod_constraint::Votes;
use synod_data::{Index, Monitor, Table, random_stream};
use synod_graph::{Edge, Pdag};
use synod_infer::Regressor;

use super::metrics::{Guess, Quality};
use super::network::{discretise, fittable_dag};
use super::plan::Plan;
use crate::fit::fit_model;
use crate::output::{Grid, counted, row, two_places};
use crate::predict::evidence_in;
use crate::{Error, FitOptions};

const FOLDS: usize = 10;
/// Each fold repeats the bootstrap with at most this many replicates.
const FOLD_REPLICATES: usize = 20;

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

/// Cross-validated prediction. Each fold learns its own graph without the rows that it is judged on.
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

/// Cross-validation of one plan. `table` is as it was read, and `working` as the plan needs it.
pub(super) struct Validation<'a> {
    pub(super) plan: &'a Plan,
    pub(super) table: &'a Table,
    pub(super) working: &'a Table,
    pub(super) target: usize,
    pub(super) threshold: Option<f64>,
}

struct Fold {
    blanket_size: usize,
    /// The blanket, all columns, the baseline and the network.
    guesses: [Vec<Guess>; 4],
}

impl Validation<'_> {
    /// `None` if the target has too few rows, or only one value.
    pub(super) fn run(&self, monitor: Monitor<'_>) -> Result<Option<Prediction>, Error> {
        let column = &self.table.columns()[self.target];
        let mut rows: Vec<_> =
            (0..self.table.row_count()).filter(|&row| column.get(row).is_some()).collect();
        if rows.len() < FOLDS || rows.iter().all(|&row| column.get(row) == column.get(rows[0])) {
            return Ok(None);
        }
        // Dealing out the rows in the order of their values gives every fold the same mix.
        rows.shuffle(&mut random_stream(self.plan.settings.seed, "folds", 0));
        rows.sort_by(|&a, &b| {
            column.get(a).partial_cmp(&column.get(b)).expect("the values are finite")
        });
        let tick = monitor.ticker("cross-validating", FOLDS);
        let fold = |number: usize| {
            let fold =
                self.fold(&rows[number..].iter().copied().step_by(FOLDS).collect::<Vec<_>>())?;
            tick()?;
            Ok(fold)
        };
        let folds = (0..FOLDS).into_par_iter().map(fold).collect::<Result<Vec<_>, Error>>()?;
        let is_categorical = column.categories().is_ok();
        let quality = |way: usize| {
            let guesses: Vec<_> = folds.iter().map(|fold| &fold.guesses[way][..]).collect();
            if is_categorical {
                Quality::of_categories(&guesses)
            } else {
                Quality::of_numbers(&guesses)
            }
        };
        Ok(Some(Prediction {
            folds: FOLDS,
            rows: rows.len(),
            blanket_size: folds.iter().map(|fold| fold.blanket_size).sum::<usize>() as f64
                / FOLDS as f64,
            blanket: quality(0),
            regression: quality(1),
            baseline: quality(2),
            network: folds.iter().all(|fold| !fold.guesses[3].is_empty()).then(|| quality(3)),
        }))
    }

    fn fold(&self, held_out: &[usize]) -> Result<Fold, Error> {
        let mut is_training = vec![true; self.table.row_count()];
        held_out.iter().for_each(|&row| is_training[row] = false);
        let training: Vec<_> = (0..is_training.len()).filter(|&row| is_training[row]).collect();
        let edges = match self.threshold.zip(self.plan.settings.bootstrap) {
            Some((threshold, replicates)) => self
                .plan
                .vote(&self.working.select(&training), 0..replicates.min(FOLD_REPLICATES), || {
                    Ok(())
                })?
                .consensus(threshold),
            None => {
                self.plan.run(&Index::of_rows(self.working, &training), Monitor::default())?.edges
            }
        };
        let columns = self.table.columns();
        let blanket = Pdag::from_edges(columns.len(), &edges).markov_blanket(self.target);
        let truth =
            |row: usize| columns[self.target].get(row).expect("held-out rows have the target");
        let regress = |nodes: &[usize]| {
            let predictors: Vec<_> = nodes.iter().map(|&node| &columns[node]).collect();
            let regressor = Regressor::fit(&columns[self.target], &predictors, &training);
            held_out.iter().map(|&row| (truth(row), regressor.predict(&predictors, row))).collect()
        };
        let others: Vec<_> = (0..columns.len()).filter(|&node| node != self.target).collect();
        let by_network = columns[self.target]
            .categories()
            .ok()
            .and_then(|_| self.by_network(&edges, &training, held_out));
        let by_network =
            held_out.iter().map(|&row| truth(row)).zip(by_network.unwrap_or_default()).collect();
        Ok(Fold {
            blanket_size: blanket.len(),
            guesses: [regress(&blanket), regress(&others), regress(&[]), by_network],
        })
    }

    /// `None` if the network is past the limits of exact inference.
    fn by_network(
        &self,
        edges: &[Edge],
        training: &[usize],
        held_out: &[usize],
    ) -> Option<Vec<Vec<f64>>> {
        let table = discretise(self.table);
        let dag = fittable_dag(edges, &self.plan.constraints, &table, &mut Vec::new());
        let model =
            fit_model(&table.select(training), &dag, &FitOptions::default(), Monitor::default())
                .ok()?;
        let nodes: Vec<_> = (0..dag.node_count()).collect();
        let predict = |&row: &usize| {
            let mut evidence = evidence_in(&table, &nodes, row);
            evidence.retain(|&(node, _)| node != self.target);
            Some(model.joint(&[self.target], &evidence).ok()?.value)
        };
        held_out.iter().map(predict).collect()
    }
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
