//! A network as a file states it, and the checks that make it a [`Network`].

use foldhash::HashMap;
use synod_data::{Variable, position_of, table_cells};
use synod_infer::{Cpt, ModelError, Network};

use crate::noisy_max::noisy_max;

/// The most probabilities in one file, whose rows a `default` can multiply at no cost in length.
const MOST_CELLS: f64 = (1 << 25) as f64;

/// A name, and where in the text it stands.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    pub(crate) offset: usize,
}

impl Word<'_> {
    pub(crate) fn number(self) -> Result<f64, Fault> {
        self.text.parse().map_err(|_| {
            Fault::at(
                self.offset,
                format!(
                    "expected a number, but found `{}`",
                    self.text.chars().take(40).collect::<String>()
                ),
            )
        })
    }

    /// Refuses the node of this name, which is of some other `kind`.
    pub(crate) fn unsupported(self, kind: &str) -> Fault {
        Fault::at(
            self.offset,
            format!(
                "`{}` is of the kind `{kind}`, and only discrete chance nodes can be read; remove or convert such nodes in the program that made the file",
                self.text
            ),
        )
    }
}

pub(crate) struct Fault {
    pub(crate) offset: Option<usize>,
    pub(crate) message: String,
}

impl Fault {
    pub(crate) fn at(offset: usize, message: impl ToString) -> Self {
        Self { offset: Some(offset), message: message.to_string() }
    }
}

/// Some of the probabilities of one variable.
pub(crate) enum Entry<'a> {
    /// The whole table, the variable's own state varying slowest.
    ChildSlowest(Vec<f64>),
    /// The row for these states of the parents.
    Row(Vec<Word<'a>>, Vec<f64>),
    /// The whole table, the variable's own state varying fastest.
    ChildFastest(Vec<f64>),
    /// The row for the states of the parents that have these numbers, from 0.
    Numbered(Vec<Word<'a>>, Vec<f64>),
    /// The one possible state in each row.
    Outcomes(Vec<Word<'a>>),
    /// For each parent, its states by strength; then a distribution for each of those, and the leak.
    NoisyMax(Vec<f64>, Vec<f64>),
    /// Every row that is not given.
    Default(Vec<f64>),
}

pub(crate) struct DraftTable<'a> {
    pub(crate) child: Word<'a>,
    pub(crate) parents: Vec<Word<'a>>,
    /// Each with its offset.
    pub(crate) entries: Vec<(usize, Entry<'a>)>,
}

#[derive(Default)]
pub(crate) struct Draft<'a> {
    pub(crate) variables: Vec<(Word<'a>, Vec<&'a str>)>,
    pub(crate) tables: Vec<DraftTable<'a>>,
}

impl Draft<'_> {
    pub(crate) fn build(self) -> Result<Network, Fault> {
        if self.variables.is_empty() {
            return Err(Fault {
                offset: None,
                message: "it declares no variables; it may be cut off".to_owned(),
            });
        }
        let mut variables = Vec::new();
        let mut node_of = HashMap::default();
        for (name, states) in &self.variables {
            if node_of.insert(name.text, variables.len()).is_some() {
                return Err(Fault::at(
                    name.offset,
                    format!("`{}` is declared twice; keep one", name.text),
                ));
            }
            variables.push(
                Variable::new(name.text, states.iter().copied())
                    .map_err(|cause| Fault::at(name.offset, cause))?,
            );
        }
        let node = |word: &Word<'_>| match node_of.get(word.text) {
            Some(&node) => Ok(node),
            None => {
                position_of("declared variable", word.text, variables.iter().map(Variable::name))
                    .map_err(|unknown| Fault::at(word.offset, unknown))
            }
        };

        let states = |word: &Word<'_>| {
            node_of.get(word.text).map_or(1.0, |&node| variables[node].state_count() as f64)
        };
        let mut cells = 0.0;
        for table in &self.tables {
            cells += table.parents.iter().chain([&table.child]).map(states).product::<f64>();
            if cells > MOST_CELLS {
                return Err(Fault::at(
                    table.child.offset,
                    format!(
                        "with that of `{}` the tables need {cells:.3e} cells, and the limit is {MOST_CELLS}; use a model with fewer parents",
                        table.child.text
                    ),
                ));
            }
        }
        let mut tables = vec![None; variables.len()];
        for table in &self.tables {
            let (child, parents) = (
                node(&table.child)?,
                table.parents.iter().map(node).collect::<Result<Vec<_>, _>>()?,
            );
            let probabilities = table.fill(
                &variables[child],
                &parents.iter().map(|&parent| &variables[parent]).collect::<Vec<_>>(),
            )?;
            if tables[child].replace(Cpt::new(parents, probabilities)).is_some() {
                return Err(Fault::at(
                    table.child.offset,
                    format!("`{}` has two tables; keep one", table.child.text),
                ));
            }
        }
        let complete = tables.into_iter().zip(&self.variables).map(|(table, (name, _))| {
            table.ok_or_else(|| Fault::at(name.offset, format!("`{}` has no table of probabilities; add one, or check whether the file is cut off", name.text)))
        });
        let tables = complete.collect::<Result<_, _>>()?;
        Network::new(variables, tables)
            .map_err(|cause| Fault { offset: self.offset_of(&cause), message: cause.to_string() })
    }

    fn offset_of(&self, cause: &ModelError) -> Option<usize> {
        let (ModelError::NotADistribution { variable, .. } | ModelError::BadParent(variable)) =
            cause
        else {
            return None;
        };
        self.tables
            .iter()
            .find(|table| table.child.text == variable)
            .map(|table| table.child.offset)
    }
}

impl DraftTable<'_> {
    fn fill(&self, child: &Variable, parents: &[&Variable]) -> Result<Vec<f64>, Fault> {
        let fault = |offset, message: String| {
            Fault::at(offset, format!("in the table of `{}`, {message}", child.name()))
        };
        let cells = table_cells(parents.iter().chain([&child]).map(|member| member.state_count()));
        let cells = cells.map_err(|cause| {
            Fault::at(self.child.offset, format!("`{}`: {cause}", child.name()))
        })?;
        let states = child.state_count();
        let mut probabilities = vec![0.0; cells];
        let mut given = vec![false; cells / states];
        let mut default = None;
        for &(offset, ref entry) in &self.entries {
            let expanded;
            let (values, expected) = match entry {
                Entry::ChildSlowest(values) | Entry::ChildFastest(values) => (values, cells),
                Entry::Row(_, values) | Entry::Numbered(_, values) | Entry::Default(values) => {
                    (values, states)
                }
                Entry::Outcomes(outcomes) if outcomes.len() != given.len() => {
                    return Err(fault(
                        offset,
                        format!("{} states stand where {} are needed", outcomes.len(), given.len()),
                    ));
                }
                Entry::Outcomes(outcomes) => {
                    expanded = certain_rows(outcomes, child)?;
                    (&expanded, cells)
                }
                Entry::NoisyMax(strengths, parameters) => {
                    expanded = noisy_max(strengths, parameters, states, parents)
                        .map_err(|cause| fault(offset, cause))?;
                    (&expanded, cells)
                }
            };
            if values.len() != expected {
                return Err(fault(
                    offset,
                    format!("{} probabilities stand where {expected} are needed", values.len()),
                ));
            }
            let rows = match entry {
                Entry::Row(labels, _) | Entry::Numbered(labels, _)
                    if labels.len() != parents.len() =>
                {
                    return Err(fault(
                        offset,
                        format!(
                            "a row names {} states for {} parents",
                            labels.len(),
                            parents.len()
                        ),
                    ));
                }
                Entry::Row(labels, _) | Entry::Numbered(labels, _) => {
                    row_of(labels, parents, matches!(entry, Entry::Numbered(..)))
                        .map(|row| row..row + 1)?
                }
                Entry::Default(_) => {
                    default = Some(values.clone());
                    continue;
                }
                _ => 0..given.len(),
            };
            for row in rows.clone() {
                if std::mem::replace(&mut given[row], true) {
                    return Err(fault(
                        offset,
                        format!(
                            "the row ({}) is given twice; keep one",
                            row_labels(parents, row).join(", ")
                        ),
                    ));
                }
                let (first, step) = if matches!(entry, Entry::ChildSlowest(_)) {
                    (row, rows.len())
                } else {
                    ((row - rows.start) * states, 1)
                };
                let column = values[first..].iter().step_by(step);
                probabilities[row * states..][..states]
                    .iter_mut()
                    .zip(column)
                    .for_each(|(cell, &value)| *cell = value);
            }
        }
        for row in (0..given.len()).filter(|&row| !given[row]) {
            let absent = || {
                fault(
                    self.child.offset,
                    format!("the row ({}) is missing; add it", row_labels(parents, row).join(", ")),
                )
            };
            probabilities[row * states..][..states]
                .copy_from_slice(default.as_ref().ok_or_else(absent)?);
        }
        Ok(probabilities)
    }
}

fn row_of(labels: &[Word<'_>], parents: &[&Variable], is_numbered: bool) -> Result<usize, Fault> {
    labels.iter().zip(parents).try_fold(0, |row, (label, parent)| {
        let unnumbered = || {
            format!(
                "`{}` has no state number {}; its states are numbered from 0",
                parent.name(),
                label.text
            )
        };
        let code = match is_numbered {
            true => label
                .text
                .parse()
                .ok()
                .filter(|&code| code < parent.state_count())
                .ok_or_else(unnumbered),
            false => {
                parent.code(label.text).map(usize::from).map_err(|unknown| unknown.to_string())
            }
        };
        Ok(row * parent.state_count() + code.map_err(|cause| Fault::at(label.offset, cause))?)
    })
}

fn certain_rows(outcomes: &[Word<'_>], child: &Variable) -> Result<Vec<f64>, Fault> {
    let mut values = vec![0.0; outcomes.len() * child.state_count()];
    for (row, outcome) in values.chunks_exact_mut(child.state_count()).zip(outcomes) {
        row[row_of(&[*outcome], &[child], false)?] = 1.0;
    }
    Ok(values)
}

/// The state of each parent in one row of a table.
pub(crate) fn row_labels<'a>(parents: &[&'a Variable], mut row: usize) -> Vec<&'a str> {
    let mut labels = vec![""; parents.len()];
    for (label, parent) in labels.iter_mut().zip(parents).rev() {
        (*label, row) = (&parent.states()[row % parent.state_count()], row / parent.state_count());
    }
    labels
}
