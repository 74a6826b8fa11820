//! `synod score`: how well a graph explains a table.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_data::{Index, Table};
use synod_io::{NamedGraph, Sheet, Study};
use synod_score::{Score, Scorer};

use crate::diagnose::gaussian_note;
use crate::gaps::{convergence_note, treatment_note};
use crate::output::{Grid, counted, row};
use crate::prepare::{Needs, adapt, in_canonical_order};
use crate::structure::{Matched, match_graph};
use crate::{Choice, Error, ScoreName};

/// Which score to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoreOptions {
    /// The score. Without one it is BDeu if `ess` is given, and otherwise the command's usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<ScoreName>,
    /// The equivalent sample size of BDeu; 1 if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ess: Option<f64>,
}

impl ScoreOptions {
    /// The score meant, and these options with the defaults filled in.
    pub(crate) fn resolve(self, usual: ScoreName) -> Result<(Score, Self), Error> {
        let name = self.score.unwrap_or(if self.ess.is_some() { ScoreName::Bdeu } else { usual });
        let ess = self.ess.or((name == ScoreName::Bdeu).then_some(1.0));
        let score = match (name, ess) {
            (ScoreName::Bdeu, Some(ess)) => Score::Bdeu { ess },
            (ScoreName::K2, None) => Score::K2,
            (ScoreName::Bic, None) => Score::Bic,
            (ScoreName::Aic, None) => Score::Aic,
            (ScoreName::Qnml, None) => Score::Qnml,
            (ScoreName::Bge, None) => Score::Bge,
            (ScoreName::Adaptive, None) => Score::Adaptive,
            (ScoreName::Additive, None) => Score::Additive,
            _ => {
                return Err(Error::request(format!(
                    "the {} score has no equivalent sample size; drop --ess or use --score bdeu",
                    name.name()
                )));
            }
        };
        Ok((score, Self { score: Some(name), ess }))
    }
}

impl ScoreName {
    pub(crate) fn needs(self) -> Needs {
        match self {
            Self::Bic | Self::Aic | Self::Additive => Needs::Anything,
            Self::Bge => Needs::Numbers,
            Self::K2 | Self::Bdeu | Self::Qnml | Self::Adaptive => Needs::Categories,
        }
    }

    pub(crate) fn adapt(self, table: Table, notes: &mut Vec<String>) -> Result<Table, Error> {
        adapt(table, self.needs(), &format!("the {} score", self.name()), notes)
    }
}

/// The score of a graph. Higher is better, and logarithms are natural.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoreResult {
    /// The sum over the variables.
    pub score: f64,
    /// The score of each variable given its parents.
    pub by_variable: IndexMap<String, f64>,
    /// The rows of the table.
    pub rows: usize,
    /// The options, with their defaults filled in.
    pub settings: ScoreOptions,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Scores `graph` on the columns of `sheet` that it is about; BIC unless told otherwise.
pub fn score(
    graph: &NamedGraph,
    sheet: &Sheet,
    study: &Study,
    options: &ScoreOptions,
) -> Result<ScoreResult, Error> {
    let (score, settings) = options.resolve(ScoreName::Bic)?;
    let Matched { table, dag, mut notes } = match_graph(graph, sheet, study)?;
    let table = in_canonical_order(settings.score.unwrap_or_default().adapt(table, &mut notes)?);
    notes.extend(gaussian_note(&table, settings.score, None));
    notes.extend(treatment_note(&table, settings.score, None));
    let index = Index::new(&table);
    notes.extend(convergence_note(&index, settings.score, None));
    let mut scorer = Scorer::new(&index, score)?;
    let family =
        |(node, name): (usize, &str)| (name.to_owned(), scorer.family(node, dag.parents(node)));
    let by_variable: IndexMap<_, _> = table.names().into_iter().enumerate().map(family).collect();
    Ok(ScoreResult {
        score: by_variable.values().sum(),
        by_variable,
        rows: table.row_count(),
        settings,
        notes,
    })
}

impl fmt::Display for ScoreResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.settings.score.unwrap_or_default().name();
        writeln!(
            f,
            "The {name} score on {} is {:.4}; higher is better.\n",
            counted(self.rows, "row"),
            self.score
        )?;
        Grid::new(
            ["variable", "score"],
            self.by_variable.iter().map(|(name, score)| row![name, format!("{score:.4}")]),
        )
        .fmt(f)
    }
}
