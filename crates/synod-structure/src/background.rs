//! The directions that a study file gives to edges, as a learner takes them.

use synod_analysis::Error;
use synod_data::Table;
use synod_io::Study;
use synod_learn::Background;

/// `background` with the study's `orient`. It comes last, as it must agree with any certain beliefs too.
pub(crate) fn with_orientations(
    background: Background,
    study: &Study,
    table: &Table,
) -> Result<Background, Error> {
    let orientations = study.orientations(table, background.constraints())?;
    Ok(background.with_orientations(orientations))
}
