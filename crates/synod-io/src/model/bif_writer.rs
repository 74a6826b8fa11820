//! Writing BIF with bare identifiers and labelled rows, the form that every other tool reads.

use synod_infer::Network;

use super::draft::row_labels;
use super::identifiers::plain_variables;

pub(super) fn encode(network: &Network) -> (Vec<u8>, Vec<String>) {
    let (variables, notes) = plain_variables(network.variables());
    let mut text = "network unknown {\n}\n".to_owned();
    for variable in &variables {
        let (name, states) = (variable.name(), variable.states());
        text += &format!(
            "variable {name} {{\n  type discrete [ {} ] {{ {} }};\n}}\n",
            states.len(),
            states.join(", ")
        );
    }
    for (variable, table) in variables.iter().zip(network.tables()) {
        let parents: Vec<_> = table.parents().iter().map(|&parent| &variables[parent]).collect();
        let names: Vec<_> = parents.iter().map(|parent| parent.name()).collect();
        let bar = if parents.is_empty() { "" } else { " | " };
        text += &format!("probability ( {}{bar}{} ) {{\n", variable.name(), names.join(", "));
        for (number, row) in table.probabilities().chunks(variable.state_count()).enumerate() {
            let label = if parents.is_empty() {
                "table".to_owned()
            } else {
                format!("({})", row_labels(&parents, number).join(", "))
            };
            text += &format!(
                "  {label} {};\n",
                row.iter().map(|p| format!("{p:?}")).collect::<Vec<_>>().join(", ")
            );
        }
        text += "}\n";
    }
    (text.into_bytes(), notes)
}
