//! XMLBIF, as JavaBayes, Weka and aGrUM write it.

use synod_data::Variable;
use synod_infer::Network;
use synod_words::{TextUse, escape_markup};

use crate::draft::{Draft, DraftVariable};
use crate::draft_table::{DraftTable, Entry};
use crate::export::{Family, NodeBox, join_numbers, node_boxes};
use crate::token::ParseError;
use crate::xml::Element;

/// What the programs call a discrete chance node.
const CHANCE_KINDS: [&str; 3] = ["nature", "discrete", "chance"];
/// Before this version, the child's state varied slowest in a table.
const FIRST_CHILD_FASTEST_VERSION: f64 = 0.3;

const OPENING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3">
<NETWORK>
<NAME>unknown</NAME>
"#;

pub(crate) fn parse(root: &Element) -> Result<Network, ParseError> {
    let network = root.only_child("network")?;
    let version = root.attribute("version").and_then(|version| version.number().ok());
    let mut draft = Draft::default();
    for element in network.children_named(&["variable"]) {
        draft.variables.push(variable(element)?);
    }
    for element in network.children_named(&["definition", "probability"]) {
        draft.tables.push(table(element, version)?);
    }
    draft.build()
}

fn variable(element: &Element) -> Result<DraftVariable<'_>, ParseError> {
    let name = element.only_child("name")?.text();
    let kind = element.attribute("type").or(element.only_child("type").ok().map(Element::text));
    if let Some(kind) = kind
        && !CHANCE_KINDS.contains(&kind.text.to_lowercase().as_str())
    {
        return Err(name.unsupported(kind.text));
    }
    let states =
        element.children_named(&["outcome", "value"]).map(|state| state.text().text.into());
    Ok(DraftVariable { name, states: states.collect() })
}

fn table(element: &Element, version: Option<f64>) -> Result<DraftTable<'_>, ParseError> {
    let is_child_slowest = match version {
        Some(version) => version < FIRST_CHILD_FASTEST_VERSION,
        // The same version renamed <PROBABILITY> to <DEFINITION>.
        None => element.name == "probability",
    };
    let mut entries = Vec::new();
    for part in element.children_named(&["table", "entry", "default"]) {
        // An <ENTRY> or a <DEFAULT> may wrap its numbers in a <TABLE>.
        let numbers = part.only_child("table").unwrap_or(part).numbers()?;
        let entry = match part.name.as_str() {
            "entry" => {
                let states = part.children_named(&["value"]).map(Element::text).collect();
                Entry::NamedRow(states, numbers)
            }
            "default" => Entry::Default(numbers),
            _ if is_child_slowest => Entry::ChildSlowest(numbers),
            _ => Entry::ChildFastest(numbers),
        };
        entries.push((part.offset, entry));
    }
    Ok(DraftTable {
        child: element.only_child("for")?.text(),
        parents: element.children_named(&["given"]).map(Element::text).collect(),
        entries,
    })
}

/// Whether the name and states of `variable` would be read back as they are.
pub(crate) fn can_hold(variable: &Variable) -> bool {
    let survives = |text: &str| text.trim_ascii() == text && !text.contains(char::is_control);
    survives(variable.name()) && variable.states().iter().all(|state| survives(state))
}

pub(crate) fn encode(network: &Network) -> String {
    let mut text = OPENING.to_owned();
    for (variable, node_box) in network.variables().iter().zip(node_boxes(network)) {
        let NodeBox { left, top, .. } = node_box;
        text += "<VARIABLE TYPE=\"nature\">\n";
        text += &text_element("NAME", variable.name());
        for state in variable.states() {
            text += &text_element("OUTCOME", state);
        }
        text += &text_element("PROPERTY", &format!("position = ({left}, {top})"));
        text += "</VARIABLE>\n";
    }
    for family in Family::all(network) {
        text += "<DEFINITION>\n";
        text += &text_element("FOR", family.child.name());
        for parent in &family.parents {
            text += &text_element("GIVEN", parent.name());
        }
        text += &format!("  <TABLE>{}</TABLE>\n", join_numbers(family.probabilities, " "));
        text += "</DEFINITION>\n";
    }
    text + "</NETWORK>\n</BIF>\n"
}

fn text_element(tag: &str, text: &str) -> String {
    format!("  <{tag}>{}</{tag}>\n", escape_markup(text, TextUse::Stored))
}
