//! Which school of a multinet a new expert belongs to.

use std::collections::BTreeMap;

use rayon::prelude::*;
use synod_data::{Table, ln_sum_exp};
use synod_infer::{Model, QueryError, evidence_in, most_probable_state};

/// How the ratings of one expert fit the schools.
#[derive(Clone, Debug, PartialEq)]
pub struct SchoolFit {
    /// The number of ratings.
    pub ratings: usize,
    /// The posterior probability of each school, with the ratings taken as independent.
    pub probabilities: Vec<f64>,
    /// The most probable school.
    pub school: usize,
    /// The mean of −ln p of a rating in that school.
    pub loss: f64,
}

/// Why experts cannot be placed. The caller words it, as it knows the file.
#[derive(Clone, Debug, PartialEq)]
pub enum PlacementError {
    /// With this row, counted from 0, no school is left that allows all of an expert's ratings.
    ImpossibleRow(usize),
    /// The model cannot answer.
    Query(QueryError),
}

/// What is summed over the ratings of one expert.
struct Totals {
    ratings: usize,
    /// For each school, the log-likelihood of the ratings.
    ln_likelihoods: Vec<f64>,
}

/// Fits each expert to the schools of `model`. `nodes` has the model's node for each column of `table`, and
/// `raters` has the expert of each row.
///
/// # Panics
/// Unless `model` is a multinet.
pub fn place_experts<'a>(
    model: &Model,
    table: &Table,
    nodes: &[usize],
    raters: &'a [String],
) -> Result<BTreeMap<&'a str, SchoolFit>, PlacementError> {
    // Adding the rows in sorted order makes the sums independent of the order of the file.
    let rows = table.sorted_rows();
    let by_row: Vec<Vec<f64>> = rows
        .par_iter()
        .map(|&row| ln_likelihoods_by_school(model, &evidence_in(table, nodes, row)))
        .collect::<Result<_, _>>()
        .map_err(PlacementError::Query)?;

    let mut by_expert = BTreeMap::new();
    for (&row, ln_likelihoods) in rows.iter().zip(by_row) {
        let totals = by_expert.entry(raters[row].as_str()).or_insert_with(|| Totals {
            ratings: 0,
            ln_likelihoods: vec![0.0; model.weights().len()],
        });
        totals.ratings += 1;
        for (total, ln_likelihood) in totals.ln_likelihoods.iter_mut().zip(ln_likelihoods) {
            *total += ln_likelihood;
        }
        if totals.ln_likelihoods.iter().all(|total| total.is_infinite()) {
            return Err(PlacementError::ImpossibleRow(row));
        }
    }
    Ok(by_expert.into_iter().map(|(name, totals)| (name, fit(&totals, model.weights()))).collect())
}

/// ln P(rating | school), for each school.
fn ln_likelihoods_by_school(model: &Model, rating: &[(usize, u8)]) -> Result<Vec<f64>, QueryError> {
    let selector = model.selector().expect("the model is a multinet");
    let mut ln_likelihoods = Vec::new();
    for (school, &weight) in model.weights().iter().enumerate() {
        let mut evidence = rating.to_vec();
        evidence.push((selector, school as u8));
        let ln_joint = model.ln_evidence(&evidence)?;
        ln_likelihoods.push(ln_joint - libm::log(weight.max(f64::MIN_POSITIVE)));
    }
    Ok(ln_likelihoods)
}

/// Bayes' rule, with the `weights` of the schools as the prior.
fn fit(totals: &Totals, weights: &[f64]) -> SchoolFit {
    let mut ln_joints = Vec::new();
    for (ln_likelihood, &weight) in totals.ln_likelihoods.iter().zip(weights) {
        ln_joints.push(ln_likelihood + libm::log(weight));
    }
    let ln_total = ln_sum_exp(&ln_joints);
    let probabilities: Vec<_> =
        ln_joints.iter().map(|ln_joint| libm::exp(ln_joint - ln_total)).collect();
    let school = most_probable_state(&probabilities);
    SchoolFit {
        ratings: totals.ratings,
        probabilities,
        school,
        loss: -totals.ln_likelihoods[school] / totals.ratings as f64,
    }
}
