//! Choosing a score, and scoring a given graph.

use serde::{Deserialize, Serialize};
use synod_data::{Index, Table};
use synod_graph::Dag;
use synod_score::{Score, Scorer};

use crate::diagnose::{convergence_note, normality_note, treatment_note};
use crate::prepare::{convert_for, in_canonical_order};
use crate::{LearnError, Note, Purpose, ScoreName};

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

/// [`ScoreOptions`] that were checked, with their defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scoring {
    pub(crate) name: ScoreName,
    pub(crate) score: Score,
    ess: Option<f64>,
}

impl ScoreOptions {
    pub(crate) fn resolve(self, usual: ScoreName) -> Result<Scoring, LearnError> {
        let name = self.score.unwrap_or(if self.ess.is_some() { ScoreName::Bdeu } else { usual });
        let ess = self.ess.or((name == ScoreName::Bdeu).then_some(1.0));
        if ess.is_some() && name != ScoreName::Bdeu {
            return Err(LearnError::NoEquivalentSampleSize(name));
        }
        let score = match name {
            ScoreName::Bdeu => Score::Bdeu { ess: ess.unwrap_or_default() },
            ScoreName::K2 => Score::K2,
            ScoreName::Bic => Score::Bic,
            ScoreName::Aic => Score::Aic,
            ScoreName::Qnml => Score::Qnml,
            ScoreName::Bge => Score::Bge,
            ScoreName::Adaptive => Score::Adaptive,
            ScoreName::Additive => Score::Additive,
        };
        Ok(Scoring { name, score, ess })
    }
}

impl Scoring {
    /// The options as a result records them.
    pub(crate) fn settings(self) -> ScoreOptions {
        ScoreOptions { score: Some(self.name), ess: self.ess }
    }
}

/// The score of a graph, family by family.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphScore {
    /// The options, with their defaults filled in.
    pub settings: ScoreOptions,
    /// The score of each column given its parents. Higher is better, and logarithms are natural.
    pub families: Vec<f64>,
    /// What the user should know.
    pub notes: Vec<Note>,
}

/// Scores `dag`, whose nodes are the columns of `table`; by BIC unless told otherwise.
pub fn score_graph(
    table: &Table,
    dag: &Dag,
    options: ScoreOptions,
) -> Result<GraphScore, LearnError> {
    if dag.node_count() != table.columns().len() {
        return Err(LearnError::KnowledgeOfAnotherTable);
    }
    let scoring = options.resolve(ScoreName::Bic)?;
    let mut notes = Vec::new();
    let table = convert_for(Purpose::Score(scoring.name), table.clone(), &mut notes)?;
    let table = in_canonical_order(table);
    notes.extend(normality_note(&table, Some(scoring.name), None));
    notes.extend(treatment_note(&table, Some(scoring.name), None));
    let index = Index::new(&table);
    notes.extend(convergence_note(&index, Some(scoring.name), None));

    let mut scorer = Scorer::new(&index, scoring.score)?;
    let families = (0..dag.node_count()).map(|node| scorer.family(node, dag.parents(node)));
    Ok(GraphScore { settings: scoring.settings(), families: families.collect(), notes })
}
