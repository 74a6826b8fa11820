//! `synod place`: which school a new expert belongs to.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;
use synod_data::{ln_sum_exp, natural_order};
use synod_io::{Sheet, Study};

use crate::output::{Grid, listed, probability, row};
use crate::predict::{evidence_in, most_probable};
use crate::{Error, Model};

/// New experts in the schools of a saved panel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlaceResult {
    /// The experts, by name.
    pub experts: Vec<Placement>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// One new expert.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Placement {
    /// The name; empty if the table does not give it.
    pub name: String,
    /// Their ratings.
    pub ratings: usize,
    /// The most probable school.
    pub cluster: String,
    /// The probability of each school, if the expert belongs to one and rates each item on its own.
    pub probabilities: IndexMap<String, f64>,
    /// The mean of −ln p of a rating in the most probable school. It is high for one who fits none.
    pub loss: f64,
}

/// Weighs each school of `model` by how well it explains the ratings. `expert` names the column that
/// tells experts apart; without it or one called `expert`, all rows are one expert's.
pub fn place(
    model: &Model,
    sheet: &Sheet,
    study: &Study,
    expert: Option<&str>,
) -> Result<PlaceResult, Error> {
    let selector = model.selector().ok_or_else(|| {
        Error::request("this model has no schools; give the model.synod that `panel` saved")
    })?;
    let attributes = &model.variables()[..selector];
    let names = || attributes.iter().map(|variable| variable.name());
    let table = sheet.evidence(study, attributes)?.ok_or_else(|| {
        Error::request(format!(
            "the table has none of the model's attributes, {}; give it one column for each, named alike",
            listed(names())
        ))
    })?;
    let absent: Vec<_> = names().filter(|name| table.position(name).is_err()).collect();
    let notes = (!absent.is_empty())
        .then(|| format!("the table lacks {}, which was taken as unanswered", listed(absent)));
    let expert = sheet.header_like(expert.unwrap_or("expert")).or(expert);
    let raters = expert
        .map(|column| sheet.identifiers(column, study, true))
        .transpose()?
        .map_or(vec![String::new(); table.row_count()], |(raters, _)| raters);

    let (nodes, schools) = (
        table
            .names()
            .into_iter()
            .map(|name| model.position(name))
            .collect::<Result<Vec<_>, _>>()?,
        model.variables()[selector].states(),
    );
    let ln_likelihoods = |row: usize| -> Result<Vec<f64>, Error> {
        let within = |school: usize| {
            Ok(model.ln_evidence(
                &[evidence_in(&table, &nodes, row), vec![(selector, school as u8)]].concat(),
            )? - libm::log(model.weights()[school].max(f64::MIN_POSITIVE)))
        };
        (0..schools.len()).map(within).collect()
    };
    let (order, mut sums) = (table.sorted_rows(), BTreeMap::new());
    for (&row, own) in order
        .iter()
        .zip(order.par_iter().map(|&row| ln_likelihoods(row)).collect::<Result<Vec<_>, _>>()?)
    {
        let (count, totals) = sums.entry(&raters[row]).or_insert((0, vec![0.0; schools.len()]));
        totals.iter_mut().zip(own).for_each(|(total, own)| *total += own);
        *count += 1;
        if totals.iter().all(|total| total.is_infinite()) {
            return Err(Error::request(format!(
                "the rating on line {} is impossible in every school; check it against the skip logic",
                sheet.line(row)
            )));
        }
    }
    let placement = |(name, (ratings, totals)): (&String, (usize, Vec<f64>))| {
        let ln_joints: Vec<_> = totals
            .iter()
            .zip(model.weights())
            .map(|(total, &weight)| total + libm::log(weight))
            .collect();
        let shares: Vec<_> =
            ln_joints.iter().map(|own| libm::exp(own - ln_sum_exp(&ln_joints))).collect();
        let best = most_probable(&shares);
        Placement {
            name: name.clone(),
            ratings,
            cluster: schools[best].clone(),
            probabilities: schools.iter().cloned().zip(shares).collect(),
            loss: -totals[best] / ratings as f64,
        }
    };
    let mut experts: Vec<_> = sums.into_iter().map(placement).collect();
    experts.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(PlaceResult { experts, notes: notes.into_iter().chain(expert.is_none().then(|| "all rows were taken as one expert's; --expert names a column that tells several apart".to_owned())).collect() })
}

impl fmt::Display for PlaceResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let schools = self
            .experts
            .iter()
            .take(1)
            .flat_map(|first| first.probabilities.keys())
            .map(|id| format!("P({id})"));
        let rows = self.experts.iter().map(|own| {
            row![own.name, own.ratings, own.cluster, format!("{:.2}", own.loss)]
                .into_iter()
                .chain(own.probabilities.values().map(|&p| probability(p)))
                .collect()
        });
        Grid::new(row!["expert", "ratings", "school", "loss"].into_iter().chain(schools), rows)
            .without_empty_columns()
            .fmt(f)
    }
}
