//! Who said what.

use synod_data::{Table, natural_order};

use crate::{PanelError, SkipLogic};

/// Categorical ratings by named experts that keep to the skip logic of their form.
///
/// The rows are kept by expert, item and content, so nothing depends on the order of the file.
#[derive(Clone, Debug)]
pub struct Ratings {
    table: Table,
    skip_logic: SkipLogic,
    experts: Groups,
    items: Groups,
}

/// Rows by a label.
#[derive(Clone, Debug, Default)]
struct Groups {
    names: Vec<String>,
    rows: Vec<Vec<usize>>,
    of_row: Vec<usize>,
}

impl Groups {
    fn new(labels: &[&str]) -> Self {
        let mut names: Vec<_> =
            labels.iter().copied().collect::<foldhash::HashSet<_>>().into_iter().collect();
        names.sort_by(|a, b| natural_order(a, b));
        let number: foldhash::HashMap<_, _> = names.iter().copied().zip(0..).collect();
        Self {
            rows: vec![Vec::new(); names.len()],
            of_row: labels.iter().map(|label| number[label]).collect(),
            names: names.into_iter().map(str::to_owned).collect(),
        }
    }

    fn in_order(mut self, order: &[usize]) -> Self {
        self.of_row = order.iter().filter_map(|&row| self.of_row.get(row).copied()).collect();
        self.of_row.iter().enumerate().for_each(|(row, &group)| self.rows[group].push(row));
        self
    }
}

impl Ratings {
    /// `table` has one row for each rating, and `raters` names the expert who gave it. `items` names what
    /// was rated in each row, or is empty if that is not known.
    pub fn new(
        table: &Table,
        raters: &[&str],
        items: &[&str],
        skip_logic: SkipLogic,
    ) -> Result<Self, PanelError> {
        assert!(
            raters.len() == table.row_count() && [0, raters.len()].contains(&items.len()),
            "each row has its labels"
        );
        let (table, experts, items) =
            (skip_logic.enforce(table)?, Groups::new(raters), Groups::new(items));
        let mut order =
            if items.names.is_empty() { table.sorted_rows() } else { (0..raters.len()).collect() };
        order.sort_by_key(|&row| (experts.of_row[row], items.of_row.get(row)));
        Ok(Self {
            table: table.select(&order),
            skip_logic,
            experts: experts.in_order(&order),
            items: items.in_order(&order),
        })
    }

    /// All ratings.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The rules of the form.
    pub fn skip_logic(&self) -> &SkipLogic {
        &self.skip_logic
    }

    /// The names of the experts, in order.
    pub fn experts(&self) -> &[String] {
        &self.experts.names
    }

    /// The rows that an expert gave.
    pub fn rows_of(&self, expert: usize) -> &[usize] {
        &self.experts.rows[expert]
    }

    /// The rows of the `experts`, one after another.
    pub fn rows_of_all(&self, experts: &[usize]) -> Vec<usize> {
        rows_in(experts, self.by_expert())
    }

    /// The names of the items, in order; none if they are not known.
    pub fn items(&self) -> &[String] {
        &self.items.names
    }

    /// The rows about an item.
    pub fn rows_on(&self, item: usize) -> &[usize] {
        &self.items.rows[item]
    }

    /// Who gave a row.
    pub fn expert_of(&self, row: usize) -> usize {
        self.experts.of_row[row]
    }

    pub(crate) fn by_expert(&self) -> &[Vec<usize>] {
        &self.experts.rows
    }

    pub(crate) fn by_item(&self) -> &[Vec<usize>] {
        &self.items.rows
    }

    /// The median number of rows of an expert.
    pub fn usual_count(&self) -> usize {
        let mut counts: Vec<_> = self.experts.rows.iter().map(Vec::len).collect();
        counts.sort_unstable();
        counts[counts.len() / 2]
    }

    /// Whether most ratings are of an item that another expert rated too.
    pub fn shares_items(&self) -> bool {
        2 * self.items.rows.iter().map(Vec::len).filter(|&raters| raters > 1).sum::<usize>()
            > self.table.row_count()
    }
}

/// The rows of the `members`, given those of every expert.
pub(crate) fn rows_in(members: &[usize], rows_of: &[Vec<usize>]) -> Vec<usize> {
    members.iter().flat_map(|&member| &rows_of[member]).copied().collect()
}
