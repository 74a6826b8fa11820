//! Imaginary rows for a table with more cells than the data can fill.

use synod_data::{Column, Table};

use crate::Regressor;

/// A table is sparse below this many rows for each of its cells.
const FEWEST_ROWS_PER_CELL: usize = 5;
/// The imaginary rows tried for each configuration of the parents.
const STRENGTHS: [f64; 7] = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0];

/// Pseudocounts, one for each cell of a table.
pub(crate) struct ImaginaryRows {
    pub(crate) counts: Vec<f64>,
    /// Whether the regression that they follow converged.
    pub(crate) converged: bool,
}

/// For a sparse table of `counts`, imaginary rows that follow a regression on the parents' main
/// effects. Their number is the one that best predicts each row when it is left out.
pub(crate) fn imaginary_rows(
    table: &Table,
    child: usize,
    parents: &[usize],
    counts: &[f64],
) -> Option<ImaginaryRows> {
    if parents.len() < 2 || table.row_count() >= FEWEST_ROWS_PER_CELL * counts.len() {
        return None;
    }
    let columns = table.columns();
    let states = columns[child].categories().ok()?.0.state_count();
    let family =
        Table::new(parents.iter().chain([&child]).map(|&member| columns[member].clone()).collect())
            .ok()?;
    let regressor = Regressor::fit(
        &columns[child],
        &parents.iter().map(|&parent| &columns[parent]).collect::<Vec<_>>(),
        &family.sorted_rows(),
    );

    let configurations = counts.len() / states;
    let (mut listed, mut stride) = (Vec::new(), configurations);
    for &parent in parents {
        let variable = columns[parent].categories().ok()?.0;
        stride /= variable.state_count();
        listed.push(
            Column::categorical(
                variable.clone(),
                (0..configurations)
                    .map(|row| (row / stride % variable.state_count()) as u8)
                    .collect(),
            )
            .ok()?,
        );
    }
    let listed: Vec<_> = listed.iter().collect();
    let guide: Vec<_> =
        (0..configurations).flat_map(|row| regressor.predict(&listed, row)).collect();

    let left_out = |strength: f64| -> f64 {
        let rows = counts.chunks_exact(states).zip(guide.chunks_exact(states));
        rows.flat_map(|(counts, guide)| {
            let others = counts.iter().sum::<f64>() - 1.0;
            counts.iter().zip(guide).filter(|&(&count, _)| count > 0.0).map(move |(count, p)| {
                count * libm::log((count - 1.0 + strength * p) / (others + strength))
            })
        })
        .sum()
    };
    let (_, strength) = STRENGTHS
        .into_iter()
        .map(|strength| (left_out(strength), strength))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(ImaginaryRows {
        counts: guide.into_iter().map(|p| strength * p).collect(),
        converged: regressor.converged(),
    })
}
