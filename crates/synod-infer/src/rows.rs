//! The rows of a table as evidence for a model.

use synod_data::Table;

/// The states that one `row` of a categorical table holds. `nodes` has the model's node for each column.
pub fn evidence_in(table: &Table, nodes: &[usize], row: usize) -> Vec<(usize, u8)> {
    let columns = table.columns().iter().zip(nodes);
    columns.filter_map(|(column, &node)| Some((node, column.get(row)? as u8))).collect()
}

/// The most probable state. Of several that differ only by rounding, it is the first.
pub fn most_probable_state(probabilities: &[f64]) -> usize {
    let mut best = 0;
    for (state, &probability) in probabilities.iter().enumerate() {
        if probability > probabilities[best] + 1e-12 {
            best = state;
        }
    }
    best
}
