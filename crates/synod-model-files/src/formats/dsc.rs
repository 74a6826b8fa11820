//! Microsoft's DSC.

use synod_infer::Network;

use crate::draft::{Draft, DraftVariable};
use crate::draft_table::{DraftTable, Entry, parent_codes};
use crate::export::{Family, join_numbers, join_quoted};
use crate::scanner::{C_COMMENTS, Scanner, Syntax};
use crate::token::ParseError;

const SYNTAX: &Syntax =
    &Syntax { punctuation: b"{}(),;|\":=[]", comments: C_COMMENTS, has_escapes: true };

pub(crate) fn parse(text: &str) -> Result<Network, ParseError> {
    let scanner = &mut Scanner::new(text, SYNTAX);
    let mut draft = Draft::default();
    if scanner.eat("belief") {
        scanner.expect("network")?;
        scanner.word("the name of the network")?;
    }
    while !scanner.at_end() {
        if scanner.eat("node") {
            draft.variables.push(node(scanner)?);
        } else if scanner.eat("probability") {
            draft.tables.push(table(scanner)?);
        } else if scanner.eat_any(&["properties", "{"]) {
            while !scanner.eat("}") {
                scanner.statement()?;
            }
        } else if !scanner.eat(";") {
            return Err(scanner.unexpected("`node` or `probability`"));
        }
    }
    draft.build()
}

fn node<'a>(scanner: &mut Scanner<'a>) -> Result<DraftVariable<'a>, ParseError> {
    let name = scanner.new_name("the name of a node")?;
    let mut states = Vec::new();
    scanner.expect("{")?;
    while !scanner.eat("}") {
        let words = scanner.statement()?;
        let texts: Vec<_> = words.iter().map(|word| word.text).collect();
        match &texts[..] {
            ["type", "discrete", count, listed @ ..] => {
                if count.parse() != Ok(listed.len()) {
                    return Err(name.error(format!(
                        "`{}` declares {count} states but lists {}; correct one of the two",
                        name.text,
                        listed.len()
                    )));
                }
                let first_state = words.len() - listed.len();
                states = words[first_state..].iter().map(|state| state.unescaped()).collect();
            }
            ["type", kind, ..] => return Err(name.unsupported(kind)),
            _ => {}
        }
    }
    Ok(DraftVariable { name, states })
}

fn table<'a>(scanner: &mut Scanner<'a>) -> Result<DraftTable<'a>, ParseError> {
    let (child, parents) = scanner.family("the name of a node", &["|"])?;
    let mut entries = Vec::new();
    scanner.expect("{")?;
    while !scanner.eat("}") {
        entries.push((scanner.offset(), row(scanner)?));
    }
    Ok(DraftTable { child, parents, entries })
}

/// `(0, 1) : 0.2, 0.8;`, `default : 0.2, 0.8;` or, without parents, just the numbers.
fn row<'a>(scanner: &mut Scanner<'a>) -> Result<Entry<'a>, ParseError> {
    let is_default = scanner.eat("default");
    let codes =
        if scanner.eat("(") { scanner.words("the number of a state", ")")? } else { Vec::new() };
    scanner.eat_any(&[":", "="]);
    let values = scanner.numbers(";")?;
    Ok(if is_default { Entry::Default(values) } else { Entry::NumberedRow(codes, values) })
}

pub(crate) fn encode(network: &Network) -> String {
    let mut text = "belief network \"unknown\"\n".to_owned();
    for variable in network.variables() {
        text += &format!(
            "node {} {{\n  type : discrete [ {} ] = {{ {} }};\n}}\n",
            variable.name(),
            variable.state_count(),
            join_quoted(variable.states(), ", ")
        );
    }
    for family in Family::all(network) {
        text += &format!("probability ( {} ) {{\n", family.heading(", "));
        for (row, probabilities) in family.rows().enumerate() {
            text += "  ";
            if !family.parents.is_empty() {
                let codes = parent_codes(&family.parents, row);
                let codes: Vec<_> = codes.iter().map(usize::to_string).collect();
                text += &format!("({}) : ", codes.join(", "));
            }
            text += &format!("{};\n", join_numbers(probabilities, ", "));
        }
        text += "}\n";
    }
    text
}
