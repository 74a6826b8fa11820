//! Reading a column as numbers because a model has it so, and not because the study says so.

use super::{DeclaredType, Study, VariableEntry};

impl Study {
    /// Whether the study says nothing that makes categories or bins of `column`.
    #[doc(hidden)]
    pub fn allows_numbers(&self, column: &str) -> bool {
        matches!(self.declared_type(column), DeclaredType::Undeclared | DeclaredType::Continuous)
            && self.not_applicable(column).is_none()
    }

    /// The same study, in which `columns` are continuous however few values they have.
    #[doc(hidden)]
    #[must_use]
    pub fn with_numbers(mut self, columns: &[&str]) -> Self {
        for &column in columns {
            let missing = self.variables.remove(column).map(|entry| entry.missing);
            let entry = VariableEntry {
                // No message gives this line, as long as the table has the column.
                line: 0,
                declared_type: DeclaredType::Continuous,
                is_ordinal: false,
                missing: missing.unwrap_or_default(),
                gates: Vec::new(),
                not_applicable: String::new(),
            };
            self.variables.insert(column.to_owned(), entry);
        }
        self
    }
}
