//! The ratings of a panel, indexed by expert and by item.

use foldhash::{HashMap, HashSet};
use synod_data::{Column, Table, natural_order};

use crate::{PanelError, Scale, SkipLogic};

/// Categorical ratings by named experts that keep to the skip logic of their form.
///
/// The rows are sorted by expert, item and content, so nothing depends on the order of the file.
/// An expert who rated an item several times has as many rows on it, next to each other.
#[derive(Clone, Debug)]
pub struct Ratings {
    table: Table,
    skip_logic: SkipLogic,
    experts: Groups,
    items: Groups,
    /// The scale of each attribute.
    scales: Vec<Scale>,
    /// For each row, its place in the table that was given.
    given_rows: Vec<usize>,
}

/// Rows grouped by a label: the name of their expert, or of their item.
#[derive(Clone, Debug, Default)]
struct Groups {
    /// The distinct labels, in natural order.
    names: Vec<String>,
    /// The rows of each group. `reordered` fills them in.
    rows: Vec<Vec<usize>>,
    /// The group of each row; empty if the rows have no labels.
    of_row: Vec<usize>,
}

impl Groups {
    fn new(labels: &[&str]) -> Self {
        let distinct: HashSet<_> = labels.iter().copied().collect();
        let mut names = Vec::from_iter(distinct);
        names.sort_by(|a, b| natural_order(a, b));
        let group_named: HashMap<_, _> = names.iter().copied().zip(0..).collect();
        Self {
            rows: vec![Vec::new(); names.len()],
            of_row: labels.iter().map(|label| group_named[label]).collect(),
            names: names.into_iter().map(str::to_owned).collect(),
        }
    }

    /// The groups once the rows are put in this `order`.
    fn reordered(mut self, order: &[usize]) -> Self {
        self.of_row = order.iter().filter_map(|&row| self.of_row.get(row).copied()).collect();
        for (row, &group) in self.of_row.iter().enumerate() {
            self.rows[group].push(row);
        }
        self
    }
}

impl Ratings {
    /// `table` has one row for each rating, and `raters` names the expert who gave it. `items`
    /// names what was rated in each row, or is empty if that is not known.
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
        let table = skip_logic.enforce(table)?;
        let experts = Groups::new(raters);
        let items = Groups::new(items);
        // Their content orders the rows that have the same expert and item.
        let mut order = table.sorted_rows();
        order.sort_by_key(|&row| (experts.of_row[row], items.of_row.get(row)));
        Ok(Self {
            table: table.select(&order),
            skip_logic,
            experts: experts.reordered(&order),
            items: items.reordered(&order),
            scales: table.columns().iter().map(scale_of_states).collect(),
            given_rows: order,
        })
    }

    /// These `rows` alone, without the experts and items that have none of them.
    #[doc(hidden)]
    pub fn select(&self, rows: &[usize]) -> Result<Self, PanelError> {
        let [raters, items] = [&self.experts, &self.items].map(|groups| {
            let of_rows = rows.iter().filter_map(|&row| groups.of_row.get(row));
            of_rows.map(|&group| groups.names[group].as_str()).collect::<Vec<_>>()
        });
        let selected =
            Self::new(&self.table.select(rows), &raters, &items, self.skip_logic.clone())?;
        Ok(selected.with_scales(self.scales.iter().map(|scale| scale.select(rows))))
    }

    /// The same ratings, with the scale of each attribute. Numbers come in the order of the rows that
    /// [`Ratings::new`] was given.
    #[doc(hidden)]
    #[must_use]
    pub fn with_scales(mut self, scales: impl IntoIterator<Item = Scale>) -> Self {
        self.scales = scales.into_iter().map(|scale| scale.select(&self.given_rows)).collect();
        assert_eq!(self.scales.len(), self.table.columns().len(), "each attribute has a scale");
        self
    }

    /// The scale on which `variable` was answered.
    #[doc(hidden)]
    pub fn scale(&self, variable: usize) -> &Scale {
        &self.scales[variable]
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

    /// The rows about an item, expert by expert. Only a repeated rating makes for more than one.
    pub(crate) fn rows_by_expert_on(&self, item: usize) -> impl Iterator<Item = &[usize]> {
        self.rows_on(item).chunk_by(|&a, &b| self.expert_of(a) == self.expert_of(b))
    }

    /// Who gave a row.
    pub fn expert_of(&self, row: usize) -> usize {
        self.experts.of_row[row]
    }

    /// The rows of each expert.
    pub(crate) fn by_expert(&self) -> &[Vec<usize>] {
        &self.experts.rows
    }

    /// The rows of each item.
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
        let is_shared = |&item: &usize| self.rows_by_expert_on(item).nth(1).is_some();
        let shared_items = (0..self.items().len()).filter(is_shared);
        let shared: usize = shared_items.map(|item| self.rows_on(item).len()).sum();
        2 * shared > self.table.row_count()
    }
}

fn scale_of_states(column: &Column) -> Scale {
    if column.is_ordinal() { Scale::Ordinal } else { Scale::Nominal }
}

/// The rows of the `members`, given those of every expert.
pub(crate) fn rows_in(members: &[usize], rows_by_expert: &[Vec<usize>]) -> Vec<usize> {
    members.iter().flat_map(|&member| &rows_by_expert[member]).copied().collect()
}
