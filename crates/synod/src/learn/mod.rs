//! `synod learn`: the structure of a table.

mod result;

use serde::Serialize;
use synod_data::{Index, Monitor};
use synod_graph::Edge;
use synod_io::{Sheet, Study};
use synod_score::Scorer;
use synod_search::{Search, TabuOptions};

pub use self::result::{LatentVariable, LearnResult, LearnedEdge};
use crate::score::GAPS_IN_SCORES;
use crate::structure::{choose_dag, gap_note};
use crate::{Error, LearnMethod, ScoreName, ScoreOptions, VERSION};

/// How to learn.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LearnOptions {
    /// The learner.
    pub method: LearnMethod,
    /// The score: K2 for greedy thick thinning and otherwise BIC, unless given.
    #[serde(flatten)]
    pub scoring: ScoreOptions,
    /// The most parents of a variable, in place of the study's limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_parents: Option<usize>,
}

/// Learns which columns of `sheet` depend directly on which.
pub fn learn(
    sheet: &Sheet,
    study: &Study,
    options: &LearnOptions,
    monitor: Monitor<'_>,
) -> Result<LearnResult, Error> {
    let (search, usual) = match options.method {
        LearnMethod::Gtt => (Search::ThickThinning, ScoreName::K2),
        LearnMethod::Hc => (Search::HillClimbing, ScoreName::Bic),
        LearnMethod::Tabu => (Search::Tabu(TabuOptions::default()), ScoreName::Bic),
    };
    let (score, scoring) = options.scoring.resolve(usual)?;
    let reading = sheet.table(study)?;
    let (table, mut notes) = (reading.table, reading.notes);
    table.variables()?;
    notes.extend(gap_note(&table, GAPS_IN_SCORES));
    let names = table.names();
    let constraints = study.constraints(&table, options.max_parents)?;
    let orientations = study.orientations(&table, &constraints)?;
    let latents = study.latents(&table)?;

    monitor.report("indexing", 0, None)?;
    let index = Index::new(&table);
    let found = search.run(&mut Scorer::new(&index, score)?, &constraints, monitor)?;
    let mut graph = found.dag.essential_graph_under(&constraints);
    for (from, to) in orientations {
        if graph.has_undirected(from, to) {
            graph.set_arc(from, to);
        }
    }
    let listed = found.dag.arcs().map(|(from, to)| match graph.has_arc(to, from) {
        true => Edge { from: to, to: from, directed: true },
        false => Edge { from, to, directed: graph.has_arc(from, to) },
    });
    let edges: Vec<_> = listed.collect();
    let dag = choose_dag(&edges, &constraints, &names, &mut notes);

    let name = |node: usize| names[node].to_owned();
    Ok(LearnResult {
        version: VERSION.to_owned(),
        settings: LearnOptions { scoring, ..options.clone() },
        rows: table.row_count(),
        variables: (0..names.len()).map(name).collect(),
        edges: edges
            .iter()
            .map(|edge| LearnedEdge {
                from: name(edge.from),
                to: name(edge.to),
                directed: edge.directed,
            })
            .collect(),
        latent: latents
            .into_iter()
            .map(|(own, children)| LatentVariable {
                name: own,
                children: children.into_iter().map(name).collect(),
            })
            .collect(),
        score: Some(found.score),
        notes,
        dag,
        table,
    })
}
