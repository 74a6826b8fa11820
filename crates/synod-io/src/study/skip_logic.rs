//! The skip logic of a study, applied to a table.

use synod_data::Table;
use synod_experts::{SkipLogic, SkipRule};

use super::Study;
use crate::ReadError;

impl Study {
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
