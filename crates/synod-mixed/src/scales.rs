//! Choosing the scale on which each number is normal given its parents.

use synod_data::{Column, Table, Values, is_nearly_normal, sorted_numbers};
use synod_graph::Dag;
use synod_infer::NormalScale;

use crate::glm::{Family, Glm};
use crate::rows::coded;

/// The scale is judged on no more than about so many rows and terms.
const MOST_ROWS: usize = 2000;
const MOST_TERMS: usize = 100;

/// The scale of the column `node`, or `None` for a category.
///
/// A number stays as it is if a plain linear regression on its parents leaves normal residuals, as the sum of
/// two groups does although it is not normal itself. Any other is mapped to normal scores by its ranks.
pub(crate) fn choose_scale(table: &Table, dag: &Dag, node: usize) -> Option<NormalScale> {
    let sorted = sorted_values(&table.columns()[node])?;
    let linear = NormalScale::linear(&sorted);
    let is_normal =
        residuals(table, dag, node, &linear).is_some_and(|left| is_nearly_normal(&left));
    Some(if is_normal { linear } else { NormalScale::by_ranks(&sorted) })
}

fn sorted_values(column: &Column) -> Option<Vec<f64>> {
    let Values::Numeric(values) = column.values() else { return None };
    Some(sorted_numbers(values.iter().copied().filter(|value| !value.is_nan())))
}

/// The standardised residuals of `node` on the complete cases of its family, unless those are too few.
fn residuals(table: &Table, dag: &Dag, node: usize, linear: &NormalScale) -> Option<Vec<f64>> {
    let columns = table.columns();
    let is_complete = |&row: &usize| {
        dag.parents(node).iter().chain([&node]).all(|&at| columns[at].get(row).is_some())
    };
    let stride = table.row_count().div_ceil(MOST_ROWS);
    let rows: Vec<_> = (0..table.row_count()).step_by(stride).filter(is_complete).collect();
    let at_rows = |values: Vec<f64>| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();

    let mut terms = Vec::new();
    for parent in dag.parents(node).iter().map(|&parent| &columns[parent]) {
        if let Some(sorted) = sorted_values(parent) {
            terms.push(at_rows(coded(parent, Some(&NormalScale::linear(&sorted)))));
        } else if let Ok((variable, codes)) = parent.categories() {
            let indicator =
                |state| rows.iter().map(|&row| f64::from(codes[row] == state)).collect();
            terms.extend((1..variable.state_count() as u8).map(indicator));
        }
    }
    if rows.len() < terms.len() + 10 || terms.len() > MOST_TERMS {
        return None;
    }
    let mut left = at_rows(coded(&columns[node], Some(linear)));
    let glm = Glm::new(Family::Normal, terms.clone(), left.clone(), vec![1.0; rows.len()]);
    let parameters = glm.fit(&vec![100.0; terms.len()], None).parameters;
    for (row, residual) in left.iter_mut().enumerate() {
        let explained: f64 =
            terms.iter().zip(&parameters[1..]).map(|(term, b)| b * term[row]).sum();
        *residual -= parameters[0] + explained;
    }
    let deviation = (left.iter().map(|x| x * x).sum::<f64>() / left.len() as f64).sqrt();
    (deviation > 0.0).then(|| left.into_iter().map(|residual| residual / deviation).collect())
}
