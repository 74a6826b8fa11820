//! Hugin's NET.

use std::borrow::Cow;

use synod_infer::Network;

use crate::draft::{Draft, DraftVariable};
use crate::draft_table::{DraftTable, Entry};
use crate::export::{Family, join_numbers, join_quoted, node_boxes};
use crate::intervals::interval_names;
use crate::scanner::{Comment, Scanner, Syntax};
use crate::token::{ParseError, Word};

pub(crate) const SYNTAX: &Syntax = &Syntax {
    punctuation: b"{}(),;|\"=%",
    comments: &[Comment { start: "%", end: "\n" }],
    has_escapes: true,
};

/// `name = value;`, with the value as a flat list of words.
struct Attribute<'a> {
    name: Word<'a>,
    value: Vec<Word<'a>>,
}

pub(crate) fn parse(text: &str) -> Result<Network, ParseError> {
    let scanner = &mut Scanner::new(text, SYNTAX);
    let mut draft = Draft::default();
    // An object-oriented file wraps the network in a class.
    let is_class = scanner.eat("class");
    if is_class {
        scanner.until("{")?;
    }
    while !(scanner.at_end() || (is_class && scanner.eat("}"))) {
        let keyword = scanner.word("`node` or `potential`")?;
        match keyword.text {
            "node" => draft.variables.push(node(scanner)?),
            "potential" => draft.tables.push(table(scanner)?),
            "net" => {
                attributes(scanner)?;
            }
            // This may stand before `node`, and is the default.
            "discrete" => {}
            "continuous" | "decision" | "utility" | "function" | "instance" | "temporal" => {
                let mut name = scanner.word("the name of a node")?;
                if name.text == "node" {
                    name = scanner.word("the name of a node")?;
                }
                return Err(name.unsupported(keyword.text));
            }
            // An attribute of the class.
            _ if is_class => {
                scanner.statement()?;
            }
            other => {
                let message = format!("expected `node` or `potential`, but found `{other}`");
                return Err(keyword.error(message));
            }
        }
    }
    if !scanner.at_end() {
        return Err(scanner.unexpected("the end of the one class that can be read"));
    }
    draft.build()
}

fn attributes<'a>(scanner: &mut Scanner<'a>) -> Result<Vec<Attribute<'a>>, ParseError> {
    let mut attributes = Vec::new();
    scanner.expect("{")?;
    while !scanner.eat("}") {
        let name = scanner.word("an attribute or `}`")?;
        scanner.expect("=")?;
        attributes.push(Attribute { name, value: scanner.statement()? });
    }
    Ok(attributes)
}

fn node<'a>(scanner: &mut Scanner<'a>) -> Result<DraftVariable<'a>, ParseError> {
    let name = scanner.new_name("the name of a node")?;
    let attributes = attributes(scanner)?;
    let value_of = |key: &str| {
        let found = attributes.iter().find(|attribute| attribute.name.text == key);
        found.map_or(&[][..], |attribute| &attribute.value)
    };
    let labels = value_of("states");
    let subtype = value_of("subtype").first().map_or("", |subtype| subtype.text);
    if labels.iter().any(|label| label.text.is_empty())
        && let Some(states) = unlabelled_states(labels.len(), subtype, value_of("state_values"))?
    {
        return Ok(DraftVariable { name, states });
    }
    Ok(DraftVariable { name, states: labels.iter().map(|label| label.unescaped()).collect() })
}

/// Names for the `count` states of a node that leaves their labels empty, if its `values` give any.
fn unlabelled_states<'a>(
    count: usize,
    subtype: &str,
    values: &[Word<'a>],
) -> Result<Option<Vec<Cow<'a, str>>>, ParseError> {
    if subtype == "boolean" && count == 2 {
        return Ok(Some(vec!["false".into(), "true".into()]));
    }
    if values.len() == count + 1 {
        let bounds = values.iter().map(|bound| bound.number()).collect::<Result<Vec<_>, _>>()?;
        return Ok(Some(interval_names(&bounds)));
    }
    let is_numbered = subtype != "interval" && values.len() == count;
    Ok(is_numbered.then(|| values.iter().map(|value| value.text.into()).collect()))
}

fn table<'a>(scanner: &mut Scanner<'a>) -> Result<DraftTable<'a>, ParseError> {
    let (child, parents) = scanner.family("the name of a node", &["|"])?;
    let mut entries = Vec::new();
    for Attribute { name, value } in attributes(scanner)? {
        if name.text == "data" {
            let numbers = value.into_iter().map(Word::number).collect::<Result<_, _>>()?;
            entries.push((name.offset, Entry::ChildFastest(numbers)));
        }
    }
    if entries.is_empty() {
        return Err(child.error(format!(
            "the potential of `{}` has no `data`; if an equation defines it, have Hugin generate \
             its table",
            child.text
        )));
    }
    Ok(DraftTable { child, parents, entries })
}

pub(crate) fn encode(network: &Network) -> String {
    let mut text = "net\n{\n}\n".to_owned();
    let boxes = node_boxes(network);
    // In Hugin, y grows upwards.
    let height = boxes.iter().map(|node_box| node_box.bottom).max().unwrap_or(0);
    for (variable, node_box) in network.variables().iter().zip(boxes) {
        text += &format!("node {}\n{{\n", variable.name());
        text += &format!("  states = ( {} );\n", join_quoted(variable.states(), " "));
        text += &format!("  position = ( {} {} );\n", node_box.left, height - node_box.top);
        text += "}\n";
    }
    for family in Family::all(network) {
        text += &format!("potential ( {} )\n{{\n", family.heading(" "));
        text += &format!("  data = {};\n", nested_rows(&family));
        text += "}\n";
    }
    text
}

/// The table with one level of parentheses for each parent, the first outermost.
fn nested_rows(family: &Family<'_>) -> String {
    let mut parts: Vec<_> =
        family.rows().map(|row| format!("({})", join_numbers(row, " "))).collect();
    for parent in family.parents.iter().rev() {
        let groups = parts.chunks(parent.state_count());
        parts = groups.map(|group| format!("({})", group.concat())).collect();
    }
    parts.concat()
}
