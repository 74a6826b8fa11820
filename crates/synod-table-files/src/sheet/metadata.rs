//! What a file or a frame says about a column, beside its cells.

use super::TextColumn;

/// The description of a column and, where its source has types, what they tell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metadata {
    /// The question, the variable label or the unit that stood with the name.
    pub(crate) description: Option<String>,
    /// The declared categories, in order. Empty if there are none.
    pub(crate) levels: Vec<String>,
    /// Whether the levels run from lowest to highest.
    pub(crate) is_ordered: bool,
    /// Whether its numbers were stored as numbers, so that their point is always a decimal point.
    pub(crate) holds_numbers: bool,
}

impl Metadata {
    /// What holds for a column that is put together from all `columns`.
    pub(super) fn shared_by<'c>(columns: impl Iterator<Item = &'c TextColumn>) -> Self {
        let filled = columns.filter(|column| !column.is_blank());
        let parts: Vec<_> = filled.map(|column| &column.metadata).collect();
        let Some(first) = parts.first() else { return Self::default() };
        let levels_agree = parts.iter().all(|part| part.levels == first.levels);
        let descriptions_agree = parts.iter().all(|part| part.description == first.description);
        Self {
            description: first.description.clone().filter(|_| descriptions_agree),
            levels: if levels_agree { first.levels.clone() } else { Vec::new() },
            is_ordered: levels_agree && parts.iter().all(|part| part.is_ordered),
            holds_numbers: parts.iter().all(|part| part.holds_numbers),
        }
    }

    /// What holds for each of the columns into which this one is split. Levels without an order
    /// only list the answers to all questions together.
    pub(super) fn for_each_part(&self) -> Self {
        let levels = if self.is_ordered { self.levels.clone() } else { Vec::new() };
        Self { description: None, levels, ..*self }
    }

    pub(super) fn add_description(&mut self, text: &str) {
        self.description = Some(match self.description.take() {
            Some(earlier) => format!("{earlier}; {text}"),
            None => text.to_owned(),
        });
    }
}
