//! Forward selection of groups of terms by their score statistics, without fitting again.

use synod_data::dot;

/// Terms that enter a regression together or not at all.
pub(super) struct Candidate {
    /// Their columns, each row times the root of its weight in the plain fit.
    pub(super) columns: Vec<Vec<f64>>,
    /// What their statistic must pass beyond Akaike's 2 for each term.
    pub(super) hurdle: f64,
}

/// The numbers of the `candidates` that pay, with at most `room` terms in all.
///
/// `plain` has the columns of the plain fit, the intercept first, and `residuals` its Pearson residuals. Their variance is 1 for an
/// event, and is estimated otherwise.
pub(super) fn select(
    plain: Vec<Vec<f64>>,
    mut residuals: Vec<f64>,
    mut candidates: Vec<Candidate>,
    has_unit_variance: bool,
    mut room: usize,
) -> Vec<usize> {
    let mut free_rows = plain[0].iter().filter(|&&root| root > 0.0).count();
    let mut chosen = Vec::new();
    let mut entering = orthonormal(plain);
    loop {
        let left = candidates.iter_mut().flat_map(|candidate| &mut candidate.columns);
        for column in left.chain([&mut residuals]) {
            remove_along(column, &entering);
        }
        free_rows = free_rows.saturating_sub(entering.len()).max(1);
        let variance =
            if has_unit_variance { 1.0 } else { dot(&residuals, &residuals) / free_rows as f64 };

        let mut best = None;
        let mut best_gain = 0.0;
        for (number, candidate) in candidates.iter().enumerate() {
            let directions = orthonormal(candidate.columns.clone());
            let explained: f64 =
                directions.iter().map(|along| dot(along, &residuals).powi(2)).sum();
            let gain =
                explained / variance.max(1e-12) - 2.0 * directions.len() as f64 - candidate.hurdle;
            if gain > best_gain && directions.len() <= room {
                (best, best_gain) = (Some((number, directions)), gain);
            }
        }
        let Some((number, directions)) = best else { return chosen };
        chosen.push(number);
        candidates[number].columns.clear();
        room -= directions.len();
        entering = directions;
    }
}

/// Gram and Schmidt's method. A column that the others explain is left out.
fn orthonormal(columns: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let mut directions = Vec::new();
    for mut column in columns {
        remove_along(&mut column, &directions);
        let length = dot(&column, &column).sqrt();
        if length > 1e-4 {
            directions.push(column.into_iter().map(|value| value / length).collect());
        }
    }
    directions
}

fn remove_along(column: &mut [f64], directions: &[Vec<f64>]) {
    for direction in directions {
        add_multiple(column, -dot(column, direction), direction);
    }
}

pub(super) fn add_multiple(sum: &mut [f64], factor: f64, values: &[f64]) {
    for (total, value) in sum.iter_mut().zip(values) {
        *total += factor * value;
    }
}
