//! A model as the "what if" panel of a report.

use synod_data::Variable;
use synod_infer::{Model, Network};
use synod_report::{Report, WhatIf, WhatIfNetwork, WhatIfVariable};
use synod_words::{comparison, name_with_state};

/// The most probabilities that a page holds, at about ten bytes each.
const MOST_PROBABILITIES: usize = 300_000;
/// The most cells in all junction trees, which a phone passes through in about a second.
const MOST_CELLS: usize = 2_000_000;
const MOST_STATES: usize = 2000;
/// More schools get no column each. One can still be chosen as a finding.
const MOST_COLUMNS: usize = 10;

/// Adds the section, with the variable called `first` at its start. `model` was fitted to so many `rows`.
pub fn add_what_if(report: &mut Report, model: &Model, first: Option<&str>, rows: Option<usize>) {
    report.section("What if");
    let Some(mut panel) = panel_of(model) else {
        report.paragraph("The model is too large to be queried in this page. Synod's query command takes any findings.");
        return;
    };
    panel.rows = rows;
    panel
        .variables
        .sort_by_key(|variable| variable.node.is_some() && Some(variable.name.as_str()) != first);
    report.what_if(&explanation(model), &panel);
}

fn explanation(model: &Model) -> String {
    let mut text = "What to expect among cases that have some findings. A tick marks each probability before \
                    them. This is what goes with a finding, and not what would happen if you brought it about."
        .to_owned();
    if model.variables().iter().any(|variable| !variable.cuts().is_empty()) {
        text += " Numbers are in bins here, so the answers are coarser than the model's own.";
    }
    if model.networks().len() > MOST_COLUMNS {
        text += " Choose a school to see its own answers.";
    }
    text
}

/// `None` if the model is too large.
fn panel_of(model: &Model) -> Option<WhatIf> {
    let networks = model.networks();
    let variables = networks[0].variables();
    let tables = networks.iter().flat_map(Network::tables);
    if tables.map(|cpt| cpt.probabilities().len()).sum::<usize>() > MOST_PROBABILITIES
        || variables.iter().map(Variable::state_count).sum::<usize>() > MOST_STATES
    {
        return None;
    }
    let mut panel = WhatIf { columns: vec!["all".to_owned()], ..WhatIf::default() };
    for (network, &weight) in networks.iter().zip(model.weights()) {
        let cliques = network.elimination_cliques(MOST_CELLS / networks.len())?;
        let tables = network.tables().iter().enumerate();
        let tables = tables
            .map(|(node, cpt)| ([cpt.parents(), &[node]].concat(), cpt.probabilities().to_vec()));
        panel.networks.push(WhatIfNetwork { weight, tables: tables.collect(), cliques });
    }

    let nodes = Vec::from_iter(0..variables.len());
    let mut columns = vec![model.marginals(&nodes, &[]).ok()?.value];
    let schools: Vec<_> = (1..=networks.len()).map(|number| format!("school {number}")).collect();
    if networks.len() > 1 {
        panel.variables.push(WhatIfVariable {
            name: "the rater's school".to_owned(),
            states: schools.iter().map(|school| [school.clone(), school.clone()]).collect(),
            before: vec![model.weights().to_vec()],
            ..WhatIfVariable::default()
        });
    }
    if (2..=MOST_COLUMNS).contains(&networks.len()) {
        for network in networks {
            columns.push(Model::from(network.clone()).marginals(&nodes, &[]).ok()?.value);
        }
        panel.columns.extend(schools);
    }
    for (node, variable) in variables.iter().enumerate() {
        panel.variables.push(WhatIfVariable {
            node: Some(node),
            name: variable.name().to_owned(),
            remark: (!variable.cuts().is_empty()).then(|| "(in bins)".to_owned()),
            states: variable.states().iter().map(|state| state_in_words(variable, state)).collect(),
            before: columns.iter().map(|marginals| marginals[node].clone()).collect(),
        });
    }
    Some(panel)
}

/// The state alone, such as `25 to 30`, and as a finding.
fn state_in_words(variable: &Variable, state: &str) -> [String; 2] {
    let range =
        comparison("\0", state).map(|range| range.replace(" ≤ \0 < ", " to ").replace("\0 ", ""));
    [range.unwrap_or_else(|| state.to_owned()), name_with_state(variable.name(), " = ", state)]
}
