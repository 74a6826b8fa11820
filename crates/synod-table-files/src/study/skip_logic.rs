//! The skip logic of a study, applied to a table.

use synod_data::Table;
use synod_experts::{PanelError, SkipLogic, SkipRule};

use super::Study;
use crate::{ReadError, Sheet};

impl Study {
    /// Checks the rows of `sheet` against every rule whose gates are in `table`, and writes "not
    /// applicable" into the gaps that mean it.
    pub(crate) fn apply_skip_logic(&self, table: Table, sheet: &Sheet) -> Result<Table, ReadError> {
        let mut checkable = self.clone();
        checkable.variables.retain(|name, entry| {
            let mut involved = entry.gates.iter().map(|(gate, _)| &gate.name).chain([name]);
            !entry.gates.is_empty() && involved.all(|name| table.position(name).is_ok())
        });
        if checkable.variables.is_empty() {
            return Ok(table);
        }
        let (categorical, numeric): (Vec<_>, Vec<_>) =
            table.columns().iter().cloned().partition(|column| column.categories().is_ok());
        let mut gates = checkable.variables.values().flat_map(|entry| &entry.gates);
        if let Some((gate, _)) =
            gates.find(|(gate, _)| numeric.iter().any(|column| column.name() == gate.name))
        {
            return Err(self.error(
                Some(gate.line),
                format!(
                    "`{}` is numeric, and `applies_when` needs states; give it `cuts`",
                    gate.name
                ),
            ));
        }
        let rejoin = |columns| Table::new(columns).expect("the columns are of one table");
        let categorical = rejoin(categorical);
        match checkable.skip_logic(&categorical)?.enforce(&categorical) {
            Ok(enforced) => Ok(rejoin([enforced.columns(), &numeric].concat())),
            Err(PanelError::BrokenSkipLogic { row, message }) => {
                Err(sheet.error(Some(row), message))
            }
            Err(other) => Err(sheet.error(None, other)),
        }
    }

    /// The rules for a categorical table that was read with this study.
    pub(crate) fn skip_logic(&self, table: &Table) -> Result<SkipLogic, ReadError> {
        let variables = table.variables().map_err(|cause| self.error(None, cause))?;
        let mut rules = Vec::new();
        for variable in &variables {
            let Some(entry) =
                self.variables.get(variable.name()).filter(|entry| !entry.gates.is_empty())
            else {
                rules.push(None);
                continue;
            };
            let mut gates = Vec::new();
            for (mention, labels) in &entry.gates {
                let gate = self.node(table, mention)?;
                let opening = labels
                    .iter()
                    .map(|label| variables[gate].code(label))
                    .collect::<Result<_, _>>();
                gates.push((
                    gate,
                    opening.map_err(|unknown| self.error(Some(mention.line), unknown))?,
                ));
            }
            let not_applicable = variable
                .code(&entry.not_applicable)
                .map_err(|unknown| self.error(Some(entry.line), unknown))?;
            rules.push(Some(SkipRule { gates, not_applicable }));
        }
        SkipLogic::new(variables, rules).map_err(|cause| self.error(None, cause))
    }
}
