//! The panel in which a reader sets findings and sees every distribution change.
//!
//! The page holds the tables of the model and the cliques of a junction tree, and `scripts/inference.js` passes
//! the messages. Without a script it shows the distributions before any finding.

use synod_words::percent_to_a_tenth;

use crate::Report;
use crate::markup::{Tag, tag};

/// A discrete model, with what it says before any finding.
#[derive(Clone, Debug, Default)]
pub struct WhatIf {
    /// The variables, in the order in which they are shown.
    pub variables: Vec<WhatIfVariable>,
    /// The title of the column for the whole model, and then of that for each network which gets one.
    pub columns: Vec<String>,
    /// The networks of a mixture, or the only one.
    pub networks: Vec<WhatIfNetwork>,
    /// The number of rows that the model was fitted to, by which findings are called rare.
    pub rows: Option<usize>,
}

/// A variable of a [`WhatIf`].
#[derive(Clone, Debug, Default)]
pub struct WhatIfVariable {
    /// Its node in the networks; `None` for the variable whose states are the networks.
    pub node: Option<usize>,
    /// Its name.
    pub name: String,
    /// A remark beside the name.
    pub remark: Option<String>,
    /// Each state as it is shown, and as a finding in words.
    pub states: Vec<[String; 2]>,
    /// For each of its columns, the probability of each state.
    pub before: Vec<Vec<f64>>,
}

/// A network of a [`WhatIf`].
#[derive(Clone, Debug, Default)]
pub struct WhatIfNetwork {
    /// Its probability.
    pub weight: f64,
    /// For each node, its parents and itself, and their table, in which the last varies fastest.
    pub tables: Vec<(Vec<usize>, Vec<f64>)>,
    /// For each node in the order of elimination: itself, and then its neighbours at that time.
    pub cliques: Vec<Vec<usize>>,
}

impl Report {
    /// Adds the panel below its `explanation`.
    #[doc(hidden)]
    pub fn what_if(&mut self, explanation: &str, model: &WhatIf) {
        let status = tag("span").set("class", "status").set("role", "status");
        let clear = tag("button").set("type", "button").text("Clear all findings");
        let control = tag("p").set("class", "control").set("hidden", "").children([status, clear]);
        let cards = model.variables.iter().map(|variable| variable.card(&model.columns));
        let panel = tag("div")
            .set("class", "what-if")
            .set("data-networks", json_array(model.networks.iter().map(WhatIfNetwork::json)))
            .set("data-rows", model.rows.unwrap_or(0))
            .child(tag("p").text(explanation))
            .child(tag("noscript").child(tag("p").text("Setting findings needs JavaScript.")))
            .child(control)
            .child(tag("div").set("class", "cards").children(cards));
        self.add(panel);
    }
}

impl WhatIfVariable {
    fn card(&self, columns: &[String]) -> Tag {
        let remark = self.remark.as_ref().map(|remark| tag("small").text(format!(" {remark}")));
        let mut table = tag("table").child(tag("caption").text(&self.name).children(remark));
        if self.before.len() > 1 {
            let titles = columns.iter().map(|title| tag("th").set("scope", "col").text(title));
            table = table.child(tag("thead").child(tag("tr").child(tag("td")).children(titles)));
        }
        let row = |(state, [shown, finding]): (usize, &[String; 2])| {
            let name = tag("th").set("scope", "row").set("data-finding", finding).text(shown);
            let cells = self.before.iter().map(|column| probability_cell(column[state]));
            tag("tr").child(name).children(cells)
        };
        tag("div")
            .set("class", "card")
            .set("data-name", &self.name)
            .set_if(self.node.is_some(), "data-node", self.node.unwrap_or(0))
            .child(table.child(tag("tbody").children(self.states.iter().enumerate().map(row))))
    }
}

/// The style sheet draws a bar for the present probability, and a tick for that before any finding.
fn probability_cell(probability: f64) -> Tag {
    let share = percent_to_a_tenth(probability);
    tag("td").set("style", format!("--now: {share}; --before: {share}")).text(share)
}

impl WhatIfNetwork {
    fn json(&self) -> String {
        let nodes = |nodes: &Vec<usize>| json_array(nodes.iter().map(usize::to_string));
        // Single precision is far finer than what is shown.
        let cells =
            |cells: &[f64]| json_array(cells.iter().map(|&cell| format!("{:?}", cell as f32)));
        let tables = self
            .tables
            .iter()
            .map(|(family, table)| format!("[{},{}]", nodes(family), cells(table)));
        format!(
            "[{},{},{}]",
            self.weight,
            json_array(tables),
            json_array(self.cliques.iter().map(nodes))
        )
    }
}

fn json_array(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}
