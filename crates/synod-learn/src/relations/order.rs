//! Which of a column's states are higher than which. The alphabet never orders more than two.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use synod_data::{Column, Table, Variable};

use super::Sign;
use crate::LearnedEdge;

/// Pairs of a lower and a higher state that need no explaining.
const OBVIOUS_PAIRS: [[&str; 2]; 2] = [["no", "yes"], ["false", "true"]];
/// Pairs of a lower and a higher state that the alphabet has the wrong way round.
const BACKWARD_PAIRS: [[&str; 2]; 4] =
    [["low", "high"], ["pre", "post"], ["before", "after"], ["young", "old"]];

/// The states of a categorical column, in order if they have one.
pub struct StateOrder {
    /// The codes from the lowest state to the highest, or else as they are listed.
    pub codes: Vec<usize>,
    /// Whether they have an order.
    pub is_ordered: bool,
}

impl StateOrder {
    /// `None` for a numeric column.
    pub fn of(column: &Column) -> Option<Self> {
        let (variable, _) = column.categories().ok()?;
        let mut codes = Vec::from_iter(0..variable.state_count());
        if column.is_ordinal() {
            return Some(Self { codes, is_ordered: true });
        }
        if let Some(numbers) = labels_as_numbers(variable) {
            codes.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
            return Some(Self { codes, is_ordered: true });
        }
        let mut known_pairs = OBVIOUS_PAIRS.iter().chain(&BACKWARD_PAIRS);
        if known_pairs.any(|&[lower, higher]| has_states(variable, [higher, lower])) {
            codes.reverse();
        }
        Some(Self { is_ordered: codes.len() <= 2, codes })
    }

    /// The place of each code in the order.
    pub fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![0; self.codes.len()];
        for (rank, &code) in self.codes.iter().enumerate() {
            ranks[code] = rank;
        }
        ranks
    }
}

/// The higher state of each variable with two, where the sign of one of the `edges` cannot be read without it.
pub(crate) fn higher_states<'a>(
    table: &Table,
    edges: impl IntoIterator<Item = &'a LearnedEdge>,
) -> IndexMap<String, String> {
    let signed = edges.into_iter().filter(|edge| edge.sign != Sign::None);
    let ends = signed.flat_map(|edge| [&edge.from, &edge.to]);
    let nodes: BTreeSet<_> = ends.filter_map(|name| table.position(name).ok()).collect();
    let columns = nodes.into_iter().map(|node| &table.columns()[node]);
    columns
        .filter_map(|column| Some((column.name().to_owned(), unobvious_higher_state(column)?)))
        .collect()
}

/// The higher state of every variable with two.
pub(crate) fn higher_of_two(table: &Table) -> IndexMap<String, String> {
    let higher = |column: &Column| {
        let (variable, _) = column.categories().ok()?;
        let [_, higher] = StateOrder::of(column)?.codes[..] else { return None };
        Some((column.name().to_owned(), variable.states()[higher].clone()))
    };
    table.columns().iter().filter_map(higher).collect()
}

fn unobvious_higher_state(column: &Column) -> Option<String> {
    let (variable, _) = column.categories().ok()?;
    let [lower, higher] = StateOrder::of(column)?.codes[..] else { return None };
    let labels = [lower, higher].map(|code| variable.states()[code].to_lowercase());
    let is_obvious = !variable.cuts().is_empty()
        || OBVIOUS_PAIRS.iter().any(|pair| labels == *pair)
        || labels_as_numbers(variable).is_some_and(|numbers| numbers[lower] < numbers[higher]);
    (!is_obvious).then(|| variable.states()[higher].clone())
}

/// The number that each state is, if all are.
pub fn labels_as_numbers(variable: &Variable) -> Option<Vec<f64>> {
    let number = |label: &String| label.parse().ok().filter(|number: &f64| number.is_finite());
    variable.states().iter().map(number).collect()
}

fn has_states(variable: &Variable, [first, second]: [&str; 2]) -> bool {
    matches!(variable.states(), [a, b] if a.eq_ignore_ascii_case(first) && b.eq_ignore_ascii_case(second))
}
