//! Filling a table's gaps from a network that is learned from it.

use synod_data::{Monitor, Table};
use synod_infer::Unconverged;
use synod_mixed::{Filling, ImputeError, fit_mixed, impute, impute_copies};

use crate::{Background, LearnError, LearnerOptions, learn_with};

/// A table's rows with their gaps filled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imputed {
    /// Each copy has, for each row, a number or a state's code for each column.
    pub copies: Vec<Vec<Vec<f64>>>,
    /// What did not converge.
    pub unconverged: Vec<Unconverged>,
}

/// Learns a network from `table`, and fills each gap with its best guess. With a number of `copies`, each has
/// random draws instead, for multiple imputation. Values are taken to be missing at random.
pub fn impute_table(
    table: &Table,
    copies: Option<usize>,
    background: &Background,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Imputed, LearnError> {
    let options = LearnerOptions { seed, ..LearnerOptions::default() };
    let learned = learn_with(table, &options, background, monitor)?;
    let design = learned.network.design();
    if let Some(copies) = copies {
        let (copies, unconverged) = impute_copies(table, design, copies, monitor)?;
        return Ok(Imputed { copies, unconverged });
    }
    let fitted = fit_mixed(table, design, monitor)?;
    let row =
        |row| table.columns().iter().map(|column| column.get(row).unwrap_or(f64::NAN)).collect();
    let rows: Filling = (0..table.row_count()).map(row).collect();
    match impute(&fitted.network, &rows, seed, monitor) {
        Ok(filled) => Ok(Imputed { copies: vec![filled], unconverged: fitted.unconverged }),
        Err(ImputeError::Cancelled) => Err(synod_data::Cancelled.into()),
        Err(_) => unreachable!("a fitted network rules nothing out"),
    }
}
