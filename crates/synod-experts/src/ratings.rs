//! Who said what.

use std::collections::BTreeMap;

use synod_data::{Table, natural_order};

use crate::{PanelError, SkipLogic};

/// Categorical ratings by named experts that keep to the skip logic of their form.
#[derive(Clone, Debug)]
pub struct Ratings {
    table: Table,
    skip_logic: SkipLogic,
    experts: Vec<(String, Vec<usize>)>,
}

impl Ratings {
    /// `table` has one row for each rating, and `raters` names the expert who gave it.
    pub fn new(table: &Table, raters: &[&str], skip_logic: SkipLogic) -> Result<Self, PanelError> {
        assert_eq!(raters.len(), table.row_count(), "each row has one expert");
        let mut rows_of = BTreeMap::<_, Vec<_>>::new();
        for (row, &rater) in raters.iter().enumerate() {
            rows_of.entry(rater).or_default().push(row);
        }
        let mut experts: Vec<_> =
            rows_of.into_iter().map(|(name, rows)| (name.to_owned(), rows)).collect();
        experts.sort_by(|a, b| natural_order(&a.0, &b.0));
        Ok(Self { table: skip_logic.enforce(table)?, skip_logic, experts })
    }

    /// All ratings.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The rules of the form.
    pub fn skip_logic(&self) -> &SkipLogic {
        &self.skip_logic
    }

    /// The number of experts. They are numbered in the order of their names.
    pub fn expert_count(&self) -> usize {
        self.experts.len()
    }

    /// The name of an expert.
    pub fn expert_name(&self, expert: usize) -> &str {
        &self.experts[expert].0
    }

    /// The rows that an expert gave.
    pub fn rows_of(&self, expert: usize) -> &[usize] {
        &self.experts[expert].1
    }
}
