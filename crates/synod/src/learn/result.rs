//! What `learn` returns, prints and saves.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use synod_data::{Monitor, Table};
use synod_graph::Dag;
use synod_infer::Model;
use synod_io::{Files, encode_model};

use crate::fit::fit_model;
use crate::output::{Grid, counted, row};
use crate::structure::arrow;
use crate::{Choice, Error, FitOptions, LearnOptions, to_json};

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
    /// The score of the graph, where one search found it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// What the user should know.
    pub notes: Vec<String>,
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

impl LearnResult {
    /// Fits a network with this graph to the table that it was learned from.
    pub fn model(&self, monitor: Monitor<'_>) -> Result<Model, Error> {
        fit_model(&self.table, &self.dag, &FitOptions::default(), monitor)
    }

    /// The files that `-o` writes into `folder`.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        let mut files = Files::default();
        let model = folder.join("model.synod");
        files.add(&model, encode_model(&self.model(monitor)?, &model)?.0);
        let edges = self.edges.iter().map(|edge| row![edge.from, edge.to, edge.directed]);
        files.add(folder.join("edges.csv"), Grid::new(["from", "to", "directed"], edges).csv());
        files.add(folder.join("result.json"), to_json(self));
        Ok(files)
    }
}

impl fmt::Display for LearnResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (edges, variables) =
            (counted(self.edges.len(), "edge"), counted(self.variables.len(), "variable"));
        writeln!(
            f,
            "{edges} among {variables}, learned by {} from {}.\n",
            self.settings.method.name(),
            counted(self.rows, "row")
        )?;
        Grid::new(
            ["from", "", "to"],
            self.edges.iter().map(|edge| row![edge.from, arrow(edge.directed), edge.to]),
        )
        .fmt(f)
    }
}
