//! BIF: read as bnlearn, JavaBayes and aGrUM write it, and written in the form that all of them read.

use std::borrow::Cow;

use synod_infer::Network;

use crate::draft::{Draft, DraftVariable};
use crate::draft_table::{DraftTable, Entry, row_label};
use crate::export::{Family, join_numbers};
use crate::scanner::{C_COMMENTS, Scanner, Syntax};
use crate::token::{ParseError, Word};

pub(crate) const SYNTAX: &Syntax =
    &Syntax { punctuation: b"{}(),;|\"", comments: C_COMMENTS, has_escapes: false };

pub(crate) fn parse(text: &str) -> Result<Network, ParseError> {
    let scanner = &mut Scanner::new(text, SYNTAX);
    let mut draft = Draft::default();
    while !scanner.at_end() {
        if scanner.eat("network") {
            scanner.until("{")?;
            while !scanner.eat("}") {
                skip_property(scanner, "`property` or `}`")?;
            }
        } else if scanner.eat("variable") {
            draft.variables.push(variable(scanner)?);
        } else if scanner.eat("probability") {
            draft.tables.push(table(scanner)?);
        } else if !scanner.eat(";") {
            return Err(scanner.unexpected("`variable` or `probability`"));
        }
    }
    draft.build()
}

fn skip_property(scanner: &mut Scanner<'_>, expected: &str) -> Result<(), ParseError> {
    if !scanner.eat("property") {
        return Err(scanner.unexpected(expected));
    }
    scanner.skip_free_text();
    Ok(())
}

fn variable<'a>(scanner: &mut Scanner<'a>) -> Result<DraftVariable<'a>, ParseError> {
    let name = scanner.new_name("the name of a variable")?;
    let mut states = Vec::new();
    scanner.expect("{")?;
    while !scanner.eat("}") {
        if scanner.eat("type") {
            states = discrete_states(scanner, name)?;
        } else {
            skip_property(scanner, "`type`, `property` or `}`")?;
        }
    }
    Ok(DraftVariable { name, states })
}

/// `discrete [2] { no, yes };`
fn discrete_states<'a>(
    scanner: &mut Scanner<'a>,
    name: Word<'_>,
) -> Result<Vec<Cow<'a, str>>, ParseError> {
    if !scanner.eat("discrete") {
        let kind = scanner.word("a type")?.text;
        let message = format!("`{}` is {kind}, and only discrete variables can be read", name.text);
        return Err(name.error(message));
    }
    scanner.expect("[")?;
    let count = scanner.until("]")?.trim();
    scanner.expect("{")?;
    let states = scanner.labels("a state", "}", count.parse().unwrap_or(0))?;
    if count.parse() != Ok(states.len()) {
        return Err(name.error(format!(
            "`{}` declares {count} states but lists {}; correct the count, or put commas between the states",
            name.text,
            states.len()
        )));
    }
    scanner.eat(";");
    Ok(states.iter().map(|state| state.text.into()).collect())
}

fn table<'a>(scanner: &mut Scanner<'a>) -> Result<DraftTable<'a>, ParseError> {
    let (child, parents) = scanner.family("the name of a variable", &["|", ","])?;
    let mut entries = Vec::new();
    scanner.expect("{")?;
    while !scanner.eat("}") {
        let offset = scanner.offset();
        if scanner.eat("(") {
            let states = scanner.labels("a state", ")", parents.len())?;
            entries.push((offset, Entry::NamedRow(states, scanner.numbers(";")?)));
        } else if scanner.eat("table") {
            entries.push((offset, Entry::ChildSlowest(scanner.numbers(";")?)));
        } else if scanner.eat("default") {
            entries.push((offset, Entry::Default(scanner.numbers(";")?)));
        } else {
            skip_property(scanner, "a row, `table`, `default` or `}`")?;
        }
    }
    Ok(DraftTable { child, parents, entries })
}

pub(crate) fn encode(network: &Network) -> String {
    let mut text = "network unknown {\n}\n".to_owned();
    for variable in network.variables() {
        let count = variable.state_count();
        let states = variable.states().join(", ");
        text += &format!("variable {} {{\n", variable.name());
        text += &format!("  type discrete [ {count} ] {{ {states} }};\n");
        text += "}\n";
    }
    for family in Family::all(network) {
        text += &format!("probability ( {} ) {{\n", family.heading(", "));
        for (row, probabilities) in family.rows().enumerate() {
            let label = if family.parents.is_empty() {
                "table".to_owned()
            } else {
                row_label(&family.parents, row)
            };
            text += &format!("  {label} {};\n", join_numbers(probabilities, ", "));
        }
        text += "}\n";
    }
    text
}
