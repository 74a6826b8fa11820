//! `synod place`: which school a new expert belongs to.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::{CommandResult, Error, Grid, positions_in, row};
use synod_data::{Table, Variable, natural_order};
use synod_experts::{PlacementError, place_experts};
use synod_infer::Model;
use synod_io::{Sheet, Study};
use synod_words::{Setting, listed, probability, two_places};

/// New experts in the schools of a saved panel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlaceResult {
    /// The experts, in the order of their names.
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
    /// The number of their ratings.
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
    let Some(selector) = model.selector() else {
        return Err(Error::request(
            "this model has no schools; give the model.synod that `panel` saved",
        ));
    };
    let mut notes = Vec::new();
    let table = read_answers(sheet, study, &model.variables()[..selector], &mut notes)?;
    let raters = read_raters(sheet, study, expert, &mut notes)?;
    let nodes = positions_in(model, table.names())?;
    let fits = place_experts(model, &table, &nodes, &raters).map_err(|cause| match cause {
        PlacementError::Query(query) => query.into(),
        PlacementError::ImpossibleRow(row) => Error::request(format!(
            "the rating on line {} is impossible in every school; check it against the skip logic",
            sheet.line(row)
        )),
    })?;

    let cluster_ids = model.variables()[selector].states();
    let mut experts = Vec::new();
    for (name, fit) in fits {
        experts.push(Placement {
            name: name.to_owned(),
            ratings: fit.ratings,
            cluster: cluster_ids[fit.school].clone(),
            probabilities: cluster_ids.iter().cloned().zip(fit.probabilities).collect(),
            loss: fit.loss,
        });
    }
    experts.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(PlaceResult { experts, notes })
}

/// The columns of `sheet` that are among the model's `attributes`. Adds those that it lacks to `notes`.
fn read_answers(
    sheet: &Sheet,
    study: &Study,
    attributes: &[Variable],
    notes: &mut Vec<String>,
) -> Result<Table, Error> {
    let names = attributes.iter().map(Variable::name);
    let Some(table) = sheet.evidence(study, attributes)? else {
        return Err(Error::request(format!(
            "the table has none of the model's attributes, {}; give it one column for each, named \
             alike",
            listed(names)
        )));
    };
    let absent: Vec<_> = names.filter(|name| table.position(name).is_err()).collect();
    if !absent.is_empty() {
        notes.push(format!("the table lacks {}, which was taken as unanswered", listed(absent)));
    }
    Ok(table)
}

/// The expert of each row. If no column names them, all names are empty, and `notes` says so.
fn read_raters(
    sheet: &Sheet,
    study: &Study,
    expert: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Vec<String>, Error> {
    // A column that was asked for and is absent is passed on, so that reading it fails.
    let Some(column) = sheet.header_like(expert.unwrap_or("expert")).or(expert) else {
        notes.push(format!(
            "all rows were taken as one expert's; {} names a column that tells several apart",
            Setting::Expert
        ));
        return Ok(vec![String::new(); sheet.row_count()]);
    };
    let merge_case = true;
    let (raters, _) = sheet.identifiers(column, study, merge_case)?;
    Ok(raters)
}

impl fmt::Display for PlaceResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut header = row!["expert", "ratings", "school", "loss"];
        if let Some(first) = self.experts.first() {
            header.extend(first.probabilities.keys().map(|id| format!("P({id})")));
        }
        let mut rows = Vec::new();
        for expert in &self.experts {
            let mut row =
                row![expert.name, expert.ratings, expert.cluster, two_places(expert.loss)];
            row.extend(expert.probabilities.values().copied().map(probability));
            rows.push(row);
        }
        Grid::new(header, rows).without_empty_columns().fmt(f)
    }
}

impl CommandResult for PlaceResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
