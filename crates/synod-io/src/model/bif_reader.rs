//! Reading BIF as bnlearn, JavaBayes and aGrUM write it.

use synod_infer::Network;

use super::draft::{Draft, DraftTable, Entry, Fault, Word};
use super::scanner::Scanner;
use crate::source::line_at;
use crate::{ReadError, Source};

pub(super) fn is_bif(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    let opens_block = scanner
        .word("")
        .is_ok_and(|word| matches!(word.text, "network" | "variable" | "probability"));
    opens_block && text.contains('{')
}

pub(super) fn parse(source: &Source, text: &str) -> Result<Network, ReadError> {
    blocks(&mut Scanner::new(text)).and_then(Draft::build).map_err(|fault| {
        source.error(fault.offset.map(|offset| line_at(text, offset)), fault.message)
    })
}

fn blocks<'a>(scanner: &mut Scanner<'a>) -> Result<Draft<'a>, Fault> {
    let mut draft = Draft::default();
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
    Ok(draft)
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
