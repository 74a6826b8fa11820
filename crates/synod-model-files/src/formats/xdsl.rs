//! GeNIe's XDSL.

use synod_data::Variable;
use synod_infer::Network;
use synod_words::{TextUse, escape_markup};

use crate::draft::{Draft, DraftVariable};
use crate::draft_table::{DraftTable, Entry};
use crate::export::{Family, NodeBox, join_numbers, node_boxes};
use crate::token::{ParseError, Word};
use crate::xml::Element;

/// Up to this version, aGrUM lets the first parent vary fastest, and GeNIe the last.
const LAST_KNOWN_AGRUM: [u32; 3] = [3, 3, 1];

pub(crate) fn parse(root: &Element) -> Result<Network, ParseError> {
    let mut dynamic_nodes = root.children_named(&["dynamic"]).flat_map(|block| &block.children);
    if let Some(node) = dynamic_nodes.next() {
        return Err(id(node)?.unsupported("dynamic"));
    }
    let agrum = agrum_signature(root);
    let mut draft = Draft::default();
    for node in &root.only_child("nodes")?.children {
        let name = id(node)?;
        let entries = vec![(node.offset, table_entry(node, name)?)];
        let mut states = Vec::new();
        for state in node.children_named(&["state"]) {
            states.push(id(state)?.text.into());
        }
        let mut parents: Vec<_> =
            node.children_named(&["parents"]).flat_map(Element::words).collect();
        if let Some(signature) = agrum.filter(|_| parents.len() > 1) {
            check_agrum_version(signature)?;
            parents.reverse();
        }
        draft.variables.push(DraftVariable { name, states });
        draft.tables.push(DraftTable { child: name, parents, entries });
    }
    draft.build()
}

/// `aGrUM 3.3.1`, if that is the program that wrote the file.
fn agrum_signature(root: &Element) -> Option<Word<'_>> {
    let extensions = root.children_named(&["extensions"]).flat_map(|block| &block.children);
    let mut programs = extensions.filter_map(|extension| extension.attribute("app"));
    programs.find(|program| program.text.starts_with("aGrUM"))
}

/// A later version may have mended the order, which the numbers themselves cannot show.
fn check_agrum_version(signature: Word<'_>) -> Result<(), ParseError> {
    let parts = signature.text.trim_start_matches("aGrUM").trim().split('.');
    let version: Vec<u32> = parts.map_while(|part| part.parse().ok()).take(3).collect();
    if !version.is_empty() && version[..] <= LAST_KNOWN_AGRUM[..] {
        return Ok(());
    }
    Err(signature.error(format!(
        "{} wrote this file, and its order of parents is unknown, as earlier versions reverse \
         GeNIe's; save the network as BIF",
        signature.text
    )))
}

fn id(element: &Element) -> Result<Word<'_>, ParseError> {
    element.attribute("id").ok_or_else(|| {
        ParseError::at(element.offset, format!("this <{}> has no id; add one", element.name))
    })
}

fn table_entry<'a>(node: &'a Element, name: Word<'_>) -> Result<Entry<'a>, ParseError> {
    if node.attribute("dynamic").is_some() {
        return Err(name.unsupported("dynamic"));
    }
    match node.name.as_str() {
        "cpt" => Ok(Entry::ChildFastest(node.only_child("probabilities")?.numbers()?)),
        "deterministic" => {
            Ok(Entry::Deterministic(node.only_child("resultingstates")?.words().collect()))
        }
        "noisymax" => Ok(Entry::NoisyMax {
            // A node without parents has no strengths.
            strengths: node.only_child("strengths").map_or(Ok(Vec::new()), Element::numbers)?,
            parameters: node.only_child("parameters")?.numbers()?,
        }),
        kind => Err(name.unsupported(kind)),
    }
}

/// `network` must have plain identifiers. pyAgrum goes by the displayed names, so those are plain
/// too, and the names of the `original` variables become comments.
pub(crate) fn encode(network: &Network, original: &[Variable]) -> String {
    let boxes = node_boxes(network);
    let mut tables = String::new();
    let mut shapes = String::new();
    for node in parents_first(network) {
        let family = Family::of(network, node);
        tables += &table_element(&family);
        shapes += &shape_element(family.child.name(), original[node].name(), boxes[node]);
    }
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<smile version="1.0" id="Network" numsamples="10000">
  <nodes>
{tables}  </nodes>
  <extensions>
    <genie version="1.0" app="Synod" name="Network">
{shapes}    </genie>
  </extensions>
</smile>
"#
    )
}

fn table_element(family: &Family<'_>) -> String {
    let mut text = format!("    <cpt id=\"{}\">\n", family.child.name());
    for state in family.child.states() {
        text += &format!("      <state id=\"{state}\" />\n");
    }
    if !family.parents.is_empty() {
        text += &format!("      <parents>{}</parents>\n", family.parent_names().join(" "));
    }
    let probabilities = join_numbers(family.probabilities, " ");
    text += &format!("      <probabilities>{probabilities}</probabilities>\n");
    text + "    </cpt>\n"
}

fn shape_element(id: &str, comment: &str, node_box: NodeBox) -> String {
    let NodeBox { left, top, right, bottom } = node_box;
    let comment = escape_markup(comment, TextUse::Stored);
    format!(
        r#"      <node id="{id}">
        <name>{id}</name>
        <interior color="e5f6f7" />
        <outline color="000080" />
        <font color="000000" name="Arial" size="8" />
        <position>{left} {top} {right} {bottom}</position>
        <comment>{comment}</comment>
      </node>
"#
    )
}

/// XDSL needs parents before their children. The network's order is kept if it is such an order.
fn parents_first(network: &Network) -> Vec<usize> {
    if network.dag().arcs().all(|(from, to)| from < to) {
        (0..network.variables().len()).collect()
    } else {
        network.dag().topological_order()
    }
}
