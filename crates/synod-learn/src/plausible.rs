//! The graphs that the default learner averages over, for questions that each of them answers.

use synod_data::{Index, Monitor, Table};
use synod_graph::{Dag, Edge};

use crate::learner::doubts;
use crate::plan::Plan;
use crate::{Background, LearnError, LearnerOptions, Note, diagnose};

/// Draws from the posterior over DAGs.
#[derive(Clone, Debug)]
pub struct Plausible {
    /// The draws.
    pub dags: Vec<Dag>,
    /// Their consensus.
    pub edges: Vec<Edge>,
    /// What the user should know.
    pub notes: Vec<Note>,
}

/// The rows of `table` should be in their sorted order.
pub fn plausible_dags(
    table: &Table,
    background: &Background,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Plausible, LearnError> {
    let options = LearnerOptions { seed, ..LearnerOptions::default() };
    let (plan, table) = Plan::new(table.clone(), &options, background, &mut Vec::new())?;
    let found = plan.run(&Index::new(&table), monitor)?;
    let mut notes = diagnose(&table);
    notes.extend(doubts::of_one_run(&found, &plan, &table.names()));
    Ok(Plausible { dags: found.dags, edges: found.edges, notes })
}
