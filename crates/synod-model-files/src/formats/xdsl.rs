//! GeNIe's XDSL.

use synod_data::Variable;
use synod_infer::Network;
use synod_words::{TextUse, escape_markup};

use crate::draft::{Draft, DraftTable, Entry, Fault, Word};
use crate::xml::Element;
use crate::{numbers, parents_of, positions};

fn id(element: &Element) -> Result<Word<'_>, Fault> {
    element.attribute("id").ok_or_else(|| {
        Fault::at(element.offset, format!("this <{}> has no id; add one", element.name))
    })
}

pub(crate) fn parse(root: &Element) -> Result<Network, Fault> {
    if let Some(node) = root.all(&["dynamic"]).flat_map(|block| &block.children).next() {
        return Err(id(node)?.unsupported("dynamic"));
    }
    let mut draft = Draft::default();
    for node in &root.one("nodes")?.children {
        let child = id(node)?;
        let entry = match node.name.as_str() {
            _ if node.attribute("dynamic").is_some() => return Err(child.unsupported("dynamic")),
            "cpt" => Entry::ChildFastest(node.one("probabilities")?.numbers()?),
            "deterministic" => Entry::Outcomes(node.one("resultingstates")?.words().collect()),
            "noisymax" => Entry::NoisyMax(
                node.one("strengths").map_or(Ok(Vec::new()), Element::numbers)?,
                node.one("parameters")?.numbers()?,
            ),
            kind => return Err(child.unsupported(kind)),
        };
        draft.variables.push((
            child,
            node.all(&["state"]).map(|state| Ok(id(state)?.text)).collect::<Result<_, Fault>>()?,
        ));
        draft.tables.push(DraftTable {
            child,
            parents: node.all(&["parents"]).flat_map(Element::words).collect(),
            entries: vec![(node.offset, entry)],
        });
    }
    draft.build()
}

/// `network` has plain identifiers. pyAgrum goes by the displayed names, so the `original` ones are comments.
pub(crate) fn encode(network: &Network, original: &[Variable]) -> String {
    let (mut nodes, mut shapes, places) = (String::new(), String::new(), positions(network));
    for node in parents_first(network) {
        let (variable, [left, top, right, bottom]) = (&network.variables()[node], places[node]);
        let states: String = variable
            .states()
            .iter()
            .map(|state| format!("      <state id=\"{state}\" />\n"))
            .collect();
        let parents: Vec<_> = parents_of(network, node).into_iter().map(Variable::name).collect();
        let parents = if parents.is_empty() {
            String::new()
        } else {
            format!("      <parents>{}</parents>\n", parents.join(" "))
        };
        nodes += &format!(
            "    <cpt id=\"{}\">\n{states}{parents}      <probabilities>{}</probabilities>\n    </cpt>\n",
            variable.name(),
            numbers(network.tables()[node].probabilities(), " ")
        );
        shapes += &format!(
            "      <node id=\"{0}\">\n        <name>{0}</name>\n        <interior color=\"e5f6f7\" />\n        <outline color=\"000080\" />\n        \
             <font color=\"000000\" name=\"Arial\" size=\"8\" />\n        <position>{left} {top} {right} {bottom}</position>\n        <comment>{1}</comment>\n      </node>\n",
            variable.name(),
            escape_markup(original[node].name(), TextUse::Stored)
        );
    }
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<smile version=\"1.0\" id=\"Network\" numsamples=\"10000\">\n  <nodes>\n{nodes}  </nodes>\n  \
         <extensions>\n    <genie version=\"1.0\" app=\"Synod\" name=\"Network\">\n{shapes}    </genie>\n  </extensions>\n</smile>\n"
    )
}

/// The network's own order where it already has the parents first.
fn parents_first(network: &Network) -> Vec<usize> {
    if network.dag().arcs().all(|(from, to)| from < to) {
        (0..network.variables().len()).collect()
    } else {
        network.dag().topological_order()
    }
}
