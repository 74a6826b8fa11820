//! The column that every reader fills.

use std::ops::RangeInclusive;
use std::rc::Rc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use crate::budget::{Budget, CELL_BYTES};
use crate::clock::Clock;
use crate::fault::Result;
use crate::value::Value;

/// About what one more distinct value takes, beside its text.
const ENTRY_BYTES: usize = 64;

/// Value labels. Many columns may share one set.
pub(crate) type Labels = Rc<HashMap<Value, Vec<u8>>>;

/// The values that a file declares to be missing.
#[derive(Default)]
pub(crate) struct Missing {
    pub(crate) values: HashSet<Value>,
    pub(crate) range: Option<RangeInclusive<f64>>,
}

impl Missing {
    fn contains(&self, value: &Value) -> bool {
        let range_and_number = self.range.as_ref().zip(value.as_number());
        self.values.contains(value) || range_and_number.is_some_and(|(range, x)| range.contains(&x))
    }
}

/// Stored values, and what the file says about them.
#[derive(Default)]
pub(crate) struct RawColumn {
    pub(crate) name: Vec<u8>,
    pub(crate) description: Vec<u8>,
    pub(crate) labels: Labels,
    /// To be set before the first row is pushed.
    pub(crate) missing: Missing,
    pub(crate) clock: Option<Clock>,
    pub(crate) is_ordered: bool,
    pub(crate) values: IndexSet<Value, RandomState>,
    pub(crate) codes: Vec<u32>,
    /// How many cells held a value that is declared to be missing.
    pub(crate) declared_gaps: usize,
}

impl RawColumn {
    pub(crate) fn named(name: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Labels the values 0, 1, 2 and so on with `levels`.
    pub(crate) fn set_levels(&mut self, levels: impl IntoIterator<Item = Vec<u8>>) {
        self.labels = Rc::new((0..=u32::MAX).map(Value::integer).zip(levels).collect());
    }

    pub(crate) fn push(&mut self, mut value: Value, budget: &mut Budget) -> Result<()> {
        if value != Value::Gap && self.missing.contains(&value) {
            self.declared_gaps += 1;
            value = Value::Gap;
        }
        let text_bytes = value.as_bytes().len();
        let (code, is_new) = self.values.insert_full(value);
        self.codes.push(code as u32);
        budget.spend(CELL_BYTES + text_bytes + if is_new { ENTRY_BYTES } else { 0 })
    }

    /// The label of `value`, unless it is blank.
    pub(crate) fn label(&self, value: &Value) -> Option<&[u8]> {
        let label = self.labels.get(value).filter(|_| *value != Value::Gap)?;
        (!label.trim_ascii().is_empty()).then_some(label)
    }

    /// The distinct values that are not missing.
    pub(crate) fn present(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().filter(|&value| *value != Value::Gap)
    }

    /// All that has to be decoded.
    pub(crate) fn encoded_texts(&self) -> impl Iterator<Item = &[u8]> {
        let labels = self.values.iter().filter_map(|value| self.label(value));
        let cells = self.values.iter().map(Value::as_bytes);
        [&self.name[..], &self.description[..]].into_iter().chain(labels).chain(cells)
    }
}
