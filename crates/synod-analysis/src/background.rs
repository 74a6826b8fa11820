//! What a study file says about the graph, as a learner takes it.

use synod_data::Table;
use synod_io::{NamedGraph, Study};
use synod_learn::Background;

use crate::Error;

/// The study's constraints on the columns of `table`, and its latent variables. `max_parents` overrides its limit.
pub fn background_of(
    study: &Study,
    table: &Table,
    max_parents: Option<usize>,
) -> Result<Background, Error> {
    let knowledge = study.knowledge(table, max_parents)?;
    let constraints = study.constraints(table, max_parents)?;
    // A command that has no use for latent variables does not fail on them.
    let latent = study.latents(table).unwrap_or_default();
    Ok(Background::of_checked(table, constraints, knowledge).with_latent(latent))
}

/// The latent variables of `study` and of `graph`, with their children as columns of `table`. Where both
/// have one of the same name, the study's holds.
pub fn latents_of(
    graph: &NamedGraph,
    study: &Study,
    table: &Table,
) -> Result<Vec<(String, Vec<usize>)>, Error> {
    let mut latents = study.latents(table)?;
    for (name, children) in &graph.latent {
        if latents.iter().all(|(other, _)| other != name) {
            let columns = children.iter().map(|&child| table.position(&graph.names[child]));
            latents.push((name.clone(), columns.collect::<Result<_, _>>()?));
        }
    }
    Ok(latents)
}
