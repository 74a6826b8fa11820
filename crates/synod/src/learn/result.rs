//! What `learn` returns, prints and saves.

use std::fmt;
use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use synod_data::{Monitor, Table};
use synod_graph::Dag;
use synod_infer::Model;
use synod_io::Files;

use crate::fit::{convergence_notes, fit_model};
use crate::output::{Grid, counted, optional, row, two_places};
use crate::saving::{SavedTable, analysis_files};
use crate::structure::arrow;
use crate::{Choice, Error, FitOptions, LearnOptions, TargetReport};

/// A learned graph.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LearnResult {
    /// The version of Synod.
    pub version: String,
    /// The options, with their defaults filled in.
    pub settings: LearnOptions,
    /// The rows of the table.
    pub rows: usize,
    /// The variables, by name.
    pub variables: Vec<String>,
    /// The edges.
    pub edges: Vec<LearnedEdge>,
    /// Variables that the user added to the graph. They are no part of the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub latent: Vec<LatentVariable>,
    /// The score of the graph of the model, unless it is a consensus of resamples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The level of each feature of the prior in the graph of the model.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub features: IndexMap<String, String>,
    /// The share of graphs that a pair had to pass; for `rhpc` and `pc`, that a direction had to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// What bears on the target, if one was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<TargetReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pairs: Option<Vec<Pair>>,
    /// Where the model differs from the graph, because no DAG matches it.
    pub model_changes: Vec<String>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// The edges at the lowest threshold that a report offers.
    #[serde(skip)]
    pub(super) weaker: Vec<LearnedEdge>,
    /// Whether the threshold applies to each direction, and not to the pair.
    #[serde(skip)]
    pub(super) votes_by_direction: bool,
    #[serde(skip)]
    pub(super) study: String,
    #[serde(skip)]
    pub(super) dag: Dag,
    #[serde(skip)]
    pub(super) table: Table,
}

/// One edge of a learned graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LearnedEdge {
    /// The tail. An undirected edge is listed in the direction that the model gives it.
    pub from: String,
    /// The head.
    pub to: String,
    /// Whether the data and the user's knowledge settle the direction.
    pub directed: bool,
    /// The share of resamples that join the two in any way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The share with this direction or none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forward: Option<f64>,
    /// The share with the opposite direction or none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backward: Option<f64>,
    /// Whether the study or the prior requires this arc.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// Whether the direction is from the study's `orient`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub oriented_by_user: bool,
}

/// Two variables that at least one resample joins.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Pair {
    pub(super) from: String,
    pub(super) to: String,
    pub(super) adjacency: f64,
    pub(super) forward: f64,
    pub(super) backward: f64,
}

/// An unmeasured variable that the user believes in.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LatentVariable {
    /// Its name.
    pub name: String,
    /// The variables that it acts on.
    pub children: Vec<String>,
}

impl LearnedEdge {
    /// What of it is from the user, if anything.
    pub(super) fn origin(&self) -> &'static str {
        let origins = [(self.required, "required"), (self.oriented_by_user, "direction")];
        origins.into_iter().find(|&(holds, _)| holds).map_or("", |(_, origin)| origin)
    }
}

impl LearnResult {
    pub(super) fn feature_table(&self) -> Grid {
        Grid::new(
            ["feature", "in this graph"],
            self.features.iter().map(|(name, level)| row![name, level]),
        )
    }

    /// Fits a network with this graph to the table that it was learned from, its numbers in bins.
    pub fn model(&self, monitor: Monitor<'_>) -> Result<Model, Error> {
        fit_model(&self.table, &self.dag, &FitOptions::default(), monitor)
    }

    /// The files that `-o` writes into `folder`. They also hold any [notes](Files::notes) on the model's fit.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        let (model, mut saved) = (self.model(monitor)?, self.clone());
        saved.notes.extend(convergence_notes(&model));
        analysis_files(folder, &saved, &saved.report(), &model, &self.tables())
    }

    /// The tables that are saved as CSV.
    pub fn tables(&self) -> Vec<SavedTable> {
        let edges = self.edges.iter().map(|edge| {
            row![
                edge.from,
                edge.to,
                edge.directed,
                optional(edge.confidence),
                optional(edge.forward),
                optional(edge.backward)
            ]
        });
        let pair =
            |pair: &Pair| row![pair.from, pair.to, pair.adjacency, pair.forward, pair.backward];
        vec![
            SavedTable::new(
                "edges",
                Grid::new(["from", "to", "directed", "confidence", "forward", "backward"], edges)
                    .without_empty_columns(),
            ),
            SavedTable::new(
                "pairs",
                self.pairs.as_ref().map(|pairs| {
                    Grid::new(
                        ["a", "b", "adjacency", "forward", "backward"],
                        pairs.iter().map(pair),
                    )
                }),
            ),
        ]
    }
}

impl fmt::Display for LearnResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings = &self.settings;
        let means = [
            settings.testing.test.map(|test| format!("the {} test", test.name())),
            settings.scoring.score.map(|score| format!("the {} score", score.name())),
            settings.beliefs.prior.as_ref().map(|_| "a prior".to_owned()),
        ];
        let (edges, variables) =
            (counted(self.edges.len(), "edge"), counted(self.variables.len(), "variable"));
        writeln!(
            f,
            "{edges} among {variables}, learned from {} by {} with {}.",
            counted(self.rows, "row"),
            settings.method.name(),
            means.into_iter().flatten().collect::<Vec<_>>().join(" and ")
        )?;
        if let Some((replicates, threshold)) = settings.bootstrap.zip(self.threshold) {
            let kept = if self.votes_by_direction { "A direction" } else { "An edge" };
            writeln!(
                f,
                "Confidence is the share of {} with the edge. {kept} is kept above {threshold}.",
                counted(replicates, "resample")
            )?;
        }
        if settings.bootstrap.is_none() && self.pairs.is_some() {
            writeln!(f, "Confidence is the share of the plausible graphs that have the edge.")?;
        }
        if self.edges.iter().any(|edge| edge.directed) {
            writeln!(
                f,
                "An arrow assumes that no common cause is unmeasured. Correct a wrong one with `tiers` in a study file."
            )?;
        }
        let rows = self.edges.iter().map(|edge| {
            row![
                edge.from,
                arrow(edge.directed),
                edge.to,
                two_places(edge.confidence),
                edge.origin()
            ]
        });
        let latent = self.latent.iter().flat_map(|latent| {
            latent.children.iter().map(|child| row![latent.name, arrow(true), child, "", "latent"])
        });
        if !self.edges.is_empty() || !self.latent.is_empty() {
            write!(
                f,
                "\n{}",
                Grid::new(["from", "", "to", "confidence", "from you"], rows.chain(latent))
                    .without_empty_columns()
            )?;
        }
        self.feature_table().write_after_a_line(f)?;
        self.target.as_ref().map_or(Ok(()), |target| write!(f, "\n{target}"))
    }
}
