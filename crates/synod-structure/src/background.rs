//! What a study file says about the graph, as a learner takes it.

use synod_analysis::Error;
use synod_data::Table;
use synod_io::Study;
use synod_learn::Background;

/// The study's constraints on the columns of `table`. `max_parents` overrides its limit.
pub(crate) fn constraints_of(
    study: &Study,
    table: &Table,
    max_parents: Option<usize>,
) -> Result<Background, Error> {
    Ok(Background::of_checked(table, study.constraints(table, max_parents)?, study.roots(table)))
}

/// `background` with the study's `orient`. It comes last, as it must agree with any certain beliefs too.
pub(crate) fn with_orientations(
    background: Background,
    study: &Study,
    table: &Table,
) -> Result<Background, Error> {
    let orientations = study.orientations(table, background.constraints())?;
    Ok(background.with_orientations(orientations))
}
