//! `synod place`: which school a new expert belongs to.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::{CommandResult, Error, Grid, positions_in, row};
use synod_data::{Table, Variable, natural_order};
use synod_experts::{PlacementError, place_experts};
use synod_infer::Model;
use synod_io::{RatingColumns, RatingRows, Sheet, Study};
use synod_words::{Setting, listed, probability, two_places};

use crate::choices::{LayoutName, RepeatsName};

/// How the ratings of new experts are arranged. The fields are as in [`PanelOptions`](crate::PanelOptions).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlaceOptions {
    /// The column that tells experts apart. Without it or one called `expert`, all rows are one expert's.
    pub expert: Option<String>,
    /// The column that names the item.
    pub item: Option<String>,
    /// In the tidy form, the columns that name the attribute and hold the answer.
    pub tidy: Option<[String; 2]>,
    /// What the columns stand for.
    pub layout: Option<LayoutName>,
    /// Which of an expert's ratings of one item are kept.
    pub repeats: Option<RepeatsName>,
}

impl PlaceOptions {
    fn columns(&self) -> RatingColumns {
        let expert = self.expert.as_deref().unwrap_or("expert");
        let mut columns = RatingColumns::new(expert, self.item.clone());
        columns.tidy.clone_from(&self.tidy);
        columns.layout = self.layout.map(LayoutName::layout);
        columns.repeats = self.repeats.map(RepeatsName::repeats);
        columns
    }

    fn names_no_expert_in(&self, sheet: &Sheet) -> bool {
        self.layout.unwrap_or_default() == LayoutName::Rows
            && self.expert.is_none()
            && sheet.header_like("expert").is_none()
    }
}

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
    let options = PlaceOptions { expert: expert.map(str::to_owned), ..PlaceOptions::default() };
    place_with(model, sheet, study, &options)
}

/// As [`place`], for ratings in any form that [`panel`](crate::panel) reads.
pub fn place_with(
    model: &Model,
    sheet: &Sheet,
    study: &Study,
    options: &PlaceOptions,
) -> Result<PlaceResult, Error> {
    let Some(selector) = model.selector() else {
        return Err(Error::request(
            "this model has no schools; give the model.synod that `panel` saved",
        ));
    };
    let attributes = &model.variables()[..selector];
    let only_attribute = if let [only] = attributes { only.name() } else { "rating" };
    // Reshaping needs a column of experts, so a table without one gets a stand-in.
    let is_anonymous = options.names_no_expert_in(sheet);
    let stand_in =
        is_anonymous.then(|| Sheet::stack(&[("new".to_owned(), sheet.clone())], "expert"));
    let stand_in = stand_in.transpose()?;
    let columns = options.columns();
    let rows =
        RatingRows::new(stand_in.as_ref().unwrap_or(sheet), study, &columns, only_attribute)?;
    let RatingRows { sheet, study, expert, mut notes, .. } = rows.keeping(columns.repeats)?;

    let table = read_answers(&sheet, &study, attributes, &mut notes)?;
    let merge_case = true;
    let (mut raters, _) = sheet.identifiers(&expert, &study, merge_case)?;
    if is_anonymous {
        raters.fill(String::new());
        notes.push(format!(
            "all rows were taken as one expert's; {} names a column that tells several apart",
            Setting::Expert
        ));
    }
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
             alike, or give {} if its columns are experts or items",
            listed(names),
            Setting::Layout
        )));
    };
    let absent: Vec<_> = names.filter(|name| table.position(name).is_err()).collect();
    if !absent.is_empty() {
        notes.push(format!("the table lacks {}, which was taken as unanswered", listed(absent)));
    }
    Ok(table)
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
