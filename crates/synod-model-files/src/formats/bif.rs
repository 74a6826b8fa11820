//! BIF: read as bnlearn, JavaBayes and aGrUM write it, and written in the form that all of them read.

use synod_infer::Network;

use crate::draft::{Draft, DraftTable, Entry, Fault, Word, row_labels};
use crate::scanner::{BIF, Scanner};
use crate::{bar, numbers, parents_of};

pub(crate) fn parse(text: &str) -> Result<Network, Fault> {
    let (scanner, mut draft) = (&mut Scanner::new(text, BIF), Draft::default());
    while !scanner.at_end() {
        if scanner.eat("network") {
            scanner.until("{")?;
            while !scanner.eat("}") {
                property(scanner, "`property` or `}`")?;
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

fn property(scanner: &mut Scanner<'_>, expected: &str) -> Result<(), Fault> {
    if !scanner.eat("property") {
        return Err(scanner.unexpected(expected));
    }
    scanner.skip_statement();
    Ok(())
}

fn variable<'a>(scanner: &mut Scanner<'a>) -> Result<(Word<'a>, Vec<&'a str>), Fault> {
    let name = scanner.word("the name of a variable")?;
    let fault = |message: String| Fault::at(name.offset, format!("`{}` {message}", name.text));
    let mut states = Vec::new();
    scanner.expect("{")?;
    while !scanner.eat("}") {
        if !scanner.eat("type") {
            property(scanner, "`type`, `property` or `}`")?;
            continue;
        }
        if !scanner.eat("discrete") {
            return Err(fault(format!(
                "is {}, and only discrete variables can be read",
                scanner.word("a type")?.text
            )));
        }
        scanner.expect("[")?;
        let count = scanner.until("]")?.trim();
        scanner.expect("{")?;
        states = scanner.words("a state", "}")?.iter().map(|state| state.text).collect();
        if count.parse() != Ok(states.len()) {
            return Err(fault(format!(
                "declares {count} states but lists {}; a state with a space in it needs quotes",
                states.len()
            )));
        }
        scanner.eat(";");
    }
    Ok((name, states))
}

fn table<'a>(scanner: &mut Scanner<'a>) -> Result<DraftTable<'a>, Fault> {
    scanner.expect("(")?;
    let child = scanner.word("the name of a variable")?;
    let _ = scanner.eat("|") || scanner.eat(",");
    let parents = scanner.words("the name of a parent", ")")?;
    let mut entries = Vec::new();
    scanner.expect("{")?;
    while !scanner.eat("}") {
        let offset = scanner.offset();
        if scanner.eat("(") {
            entries
                .push((offset, Entry::Row(scanner.words("a state", ")")?, scanner.numbers(";")?)));
        } else if scanner.eat("table") {
            entries.push((offset, Entry::ChildSlowest(scanner.numbers(";")?)));
        } else if scanner.eat("default") {
            entries.push((offset, Entry::Default(scanner.numbers(";")?)));
        } else {
            property(scanner, "a row, `table`, `default` or `}`")?;
        }
    }
    Ok(DraftTable { child, parents, entries })
}

pub(crate) fn encode(network: &Network) -> String {
    let mut text = "network unknown {\n}\n".to_owned();
    for variable in network.variables() {
        text += &format!(
            "variable {} {{\n  type discrete [ {} ] {{ {} }};\n}}\n",
            variable.name(),
            variable.state_count(),
            variable.states().join(", ")
        );
    }
    for (node, (variable, table)) in network.variables().iter().zip(network.tables()).enumerate() {
        let parents = parents_of(network, node);
        text += &format!("probability ( {}{} ) {{\n", variable.name(), bar(&parents, ", "));
        for (number, row) in table.probabilities().chunks(variable.state_count()).enumerate() {
            let label = if parents.is_empty() {
                "table".to_owned()
            } else {
                format!("({})", row_labels(&parents, number).join(", "))
            };
            text += &format!("  {label} {};\n", numbers(row, ", "));
        }
        text += "}\n";
    }
    text
}
