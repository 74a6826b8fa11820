//! Microsoft's DSC.

use synod_infer::Network;

use crate::draft::{Draft, DraftTable, Entry, Fault, Word};
use crate::scanner::{DSC, Scanner};
use crate::{bar, numbers, parents_of, quoted};

pub(crate) fn parse(text: &str) -> Result<Network, Fault> {
    let (scanner, mut draft) = (&mut Scanner::new(text, DSC), Draft::default());
    if scanner.eat("belief") {
        scanner.expect("network")?;
        scanner.word("the name of the network")?;
    }
    while !scanner.at_end() {
        if scanner.eat("node") {
            draft.variables.push(node(scanner)?);
        } else if scanner.eat("probability") {
            draft.tables.push(table(scanner)?);
        } else if scanner.eat("properties") || scanner.eat("{") {
            while !scanner.eat("}") {
                scanner.value()?;
            }
        } else if !scanner.eat(";") {
            return Err(scanner.unexpected("`node` or `probability`"));
        }
    }
    draft.build()
}

fn node<'a>(scanner: &mut Scanner<'a>) -> Result<(Word<'a>, Vec<&'a str>), Fault> {
    let (name, mut states) = (scanner.word("the name of a node")?, Vec::new());
    scanner.expect("{")?;
    while !scanner.eat("}") {
        match scanner.value()?.iter().map(|word| word.text).collect::<Vec<_>>()[..] {
            ["type", "discrete", count, ref listed @ ..] if count.parse() == Ok(listed.len()) => {
                states = listed.to_vec()
            }
            ["type", "discrete", count, ref listed @ ..] => {
                return Err(Fault::at(
                    name.offset,
                    format!(
                        "`{}` declares {count} states but lists {}; correct one of the two",
                        name.text,
                        listed.len()
                    ),
                ));
            }
            ["type", kind, ..] => return Err(name.unsupported(kind)),
            _ => {}
        }
    }
    Ok((name, states))
}

fn table<'a>(scanner: &mut Scanner<'a>) -> Result<DraftTable<'a>, Fault> {
    scanner.expect("(")?;
    let child = scanner.word("the name of a node")?;
    scanner.eat("|");
    let (parents, mut entries) = (scanner.words("the name of a parent", ")")?, Vec::new());
    scanner.expect("{")?;
    while !scanner.eat("}") {
        let offset = scanner.offset();
        let is_default = scanner.eat("default");
        let labels = if scanner.eat("(") {
            scanner.words("the number of a state", ")")?
        } else {
            Vec::new()
        };
        let _ = scanner.eat(":") || scanner.eat("=");
        let values = scanner.numbers(";")?;
        entries.push((
            offset,
            if is_default { Entry::Default(values) } else { Entry::Numbered(labels, values) },
        ));
    }
    Ok(DraftTable { child, parents, entries })
}

pub(crate) fn encode(network: &Network) -> String {
    let mut text = "belief network \"unknown\"\n".to_owned();
    for variable in network.variables() {
        text += &format!(
            "node {} {{\n  type : discrete [ {} ] = {{ {} }};\n}}\n",
            variable.name(),
            variable.state_count(),
            quoted(variable.states(), ", ")
        );
    }
    for (node, (variable, table)) in network.variables().iter().zip(network.tables()).enumerate() {
        let parents = parents_of(network, node);
        text += &format!("probability ( {}{} ) {{\n", variable.name(), bar(&parents, ", "));
        for (mut number, row) in table.probabilities().chunks(variable.state_count()).enumerate() {
            let mut codes = Vec::new();
            for parent in parents.iter().rev() {
                codes.insert(0, (number % parent.state_count()).to_string());
                number /= parent.state_count();
            }
            text += &format!(
                "  {}{};\n",
                if codes.is_empty() { String::new() } else { format!("({}) : ", codes.join(", ")) },
                numbers(row, ", ")
            );
        }
        text += "}\n";
    }
    text
}
