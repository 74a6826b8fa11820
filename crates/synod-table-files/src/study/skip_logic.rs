//! The skip logic of a study, applied to a table.

use synod_data::{Column, Table, Variable};
use synod_experts::{PanelError, SkipLogic, SkipRule};
use synod_files::ReadError;

use super::{Gate, Mention, Study, VariableEntry};
use crate::sheet::Sheet;

impl Study {
    /// Checks the rows of `sheet` against every rule whose gates are in `table`, and writes "not
    /// applicable" into the empty cells that mean it.
    pub(crate) fn apply_skip_logic(&self, table: Table, sheet: &Sheet) -> Result<Table, ReadError> {
        let is_in_table = |name: &str| table.position(name).is_ok();
        let mut checkable = self.clone();
        checkable.variables.retain(|name, entry| {
            entry.has_skip_logic()
                && is_in_table(name)
                && entry.gate_columns().all(|gate| is_in_table(&gate.name))
        });
        if checkable.variables.is_empty() {
            return Ok(table);
        }

        // The rules work on a table of categories alone.
        let (categorical, numeric): (Vec<_>, Vec<_>) =
            table.columns().iter().cloned().partition(|column| column.categories().is_ok());
        checkable.refuse_numeric_gates(&numeric)?;
        let table_of = |columns| Table::new(columns).expect("the columns are of one table");
        let categorical = table_of(categorical);
        match checkable.skip_logic(&categorical)?.enforce(&categorical) {
            Ok(enforced) => Ok(table_of([enforced.columns(), &numeric].concat())),
            Err(PanelError::BrokenSkipLogic { row, message }) => {
                Err(sheet.error(Some(row), message))
            }
            Err(other) => Err(sheet.error(None, other)),
        }
    }

    fn refuse_numeric_gates(&self, numeric: &[Column]) -> Result<(), ReadError> {
        let gates = self.variables.values().flat_map(VariableEntry::gate_columns);
        for Mention { name, line } in gates {
            if numeric.iter().any(|column| column.name() == name) {
                let message =
                    format!("`{name}` is numeric, and `applies_when` needs states; give it `cuts`");
                return Err(self.error(Some(*line), message));
            }
        }
        Ok(())
    }

    /// The rules for a categorical table that was read with this study.
    pub(crate) fn skip_logic(&self, table: &Table) -> Result<SkipLogic, ReadError> {
        let variables = table.variables().map_err(|cause| self.error(None, cause))?;
        let mut rules = Vec::new();
        for variable in &variables {
            rules.push(self.skip_rule(variable, table, &variables)?);
        }
        SkipLogic::new(variables, rules).map_err(|cause| self.error(None, cause))
    }

    /// The rule for `variable`, which is one of the `variables` of `table`, if it has one.
    fn skip_rule(
        &self,
        variable: &Variable,
        table: &Table,
        variables: &[Variable],
    ) -> Result<Option<SkipRule>, ReadError> {
        let entry = match self.variables.get(variable.name()) {
            Some(entry) if entry.has_skip_logic() => entry,
            _ => return Ok(None),
        };
        let mut gates = Vec::new();
        for Gate { column, opening_states } in &entry.gates {
            let gate = self.required_column(table, column)?;
            let codes = opening_states.iter().map(|state| variables[gate].code(state));
            let opening_codes = codes
                .collect::<Result<_, _>>()
                .map_err(|unknown| self.error(Some(column.line), unknown))?;
            gates.push((gate, opening_codes));
        }
        let not_applicable = variable
            .code(&entry.not_applicable)
            .map_err(|unknown| self.error(Some(entry.line), unknown))?;
        Ok(Some(SkipRule { gates, not_applicable }))
    }
}
