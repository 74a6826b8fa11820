//! The rows of a sheet as evidence for a model, and the warnings on evidence that it can say little about.

use synod_analysis::{Error, positions_in};
use synod_data::{Table, Variable};
use synod_infer::{Finding, Findings, Model, NormalScale};
use synod_io::{Observations, Sheet, Study};
use synod_words::{counted, listed};

/// What the rows of a sheet say about a model's variables.
pub(crate) struct Evidence {
    states: Table,
    /// For each column that counts by its numbers, those. Otherwise empty.
    numbers: Vec<Vec<f64>>,
    /// The model's node for each column that was read.
    pub(crate) nodes: Vec<usize>,
    pub(crate) notes: Vec<String>,
}

impl Evidence {
    pub(crate) fn row_count(&self) -> usize {
        self.states.row_count()
    }

    /// These take forty times the memory of the cells, so they are made only when asked for.
    pub(crate) fn findings_in(&self, row: usize) -> Findings {
        let mut findings = Findings::with_capacity(self.nodes.len());
        let columns = self.states.columns().iter().zip(&self.numbers);
        for ((column, numbers), &node) in columns.zip(&self.nodes) {
            match (numbers.get(row).filter(|number| !number.is_nan()), column.get(row)) {
                (Some(&number), _) => findings.push((node, Finding::Number(number))),
                (None, Some(state)) => findings.push((node, Finding::State(state as u8))),
                (None, None) => {}
            }
        }
        findings
    }
}

/// Reads every variable of `model` but `left_out`. Without `keeps_numbers`, a number is read as its bin.
pub(crate) fn read_evidence(
    model: &Model,
    left_out: Option<usize>,
    keeps_numbers: bool,
    sheet: &Sheet,
    study: &Study,
) -> Result<Evidence, Error> {
    let mut variables = model.variables().to_vec();
    if let Some(node) = left_out {
        variables.remove(node);
    }
    let Some(Observations { states, mut numbers, mut notes }) =
        sheet.observations(study, &variables)?
    else {
        return Err(Error::request(format!(
            "the table has none of the model's {}variables, {}; make the names agree",
            if left_out.is_some() { "other " } else { "" },
            listed(variables.iter().map(Variable::name))
        )));
    };
    let nodes = positions_in(model, states.names())?;
    // A multinet's selector is not expected in a table.
    let expected =
        (0..model.networks()[0].variables().len()).filter(|&node| Some(node) != left_out);
    let absent: Vec<_> = expected
        .filter(|node| !nodes.contains(node))
        .map(|node| model.variables()[node].name())
        .collect();
    if !absent.is_empty() {
        notes.push(format!("the table lacks {}, which was taken as unknown", listed(absent)));
    }

    for ((column, numbers), &node) in states.columns().iter().zip(&mut numbers).zip(&nodes) {
        match model.mixed().filter(|_| keeps_numbers).and_then(|network| network.scale(node)) {
            Some(scale) => notes.extend(range_note(column.name(), scale, numbers)),
            None => numbers.clear(),
        }
    }
    Ok(Evidence { states, numbers, nodes, notes })
}

/// Warns of those `numbers` of the variable `name` that lie far outside what the model was fitted to.
pub(crate) fn range_note(name: &str, scale: &NormalScale, numbers: &[f64]) -> Option<String> {
    let far: Vec<_> =
        numbers.iter().copied().filter(|&number| scale.is_far_outside(number)).collect();
    let distance = |number: &f64| (number - scale.mean()).abs();
    let farthest = far
        .iter()
        .copied()
        .max_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.total_cmp(b)))?;
    let subject = match far.len() {
        1 => format!("`{name}` = {farthest:?} is"),
        many => format!("{} of `{name}`, such as {farthest:?}, are", counted(many, "value")),
    };
    let [low, high] = scale.range();
    Some(format!(
        "warning: {subject} far outside the range that the model was fitted to, {low} to {high}, so the \
         answer is an extrapolation; check the units"
    ))
}
