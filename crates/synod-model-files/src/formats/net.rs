//! Hugin's NET.

use synod_infer::Network;

use crate::draft::{Draft, DraftTable, Entry, Fault, Word};
use crate::scanner::{NET, Scanner};
use crate::{bar, numbers, parents_of, positions, quoted};

type Attributes<'a> = Vec<(Word<'a>, Vec<Word<'a>>)>;

pub(crate) fn parse(text: &str) -> Result<Network, Fault> {
    let (scanner, mut draft) = (&mut Scanner::new(text, NET), Draft::default());
    let is_class = scanner.eat("class");
    if is_class {
        scanner.until("{")?;
    }
    while !(scanner.at_end() || is_class && scanner.eat("}")) {
        let keyword = scanner.word("`node` or `potential`")?;
        match keyword.text {
            "net" => drop(attributes(scanner)?),
            "discrete" => {}
            "node" => draft.variables.push(node(scanner)?),
            "potential" => draft.tables.push(table(scanner)?),
            "continuous" | "decision" | "utility" | "function" | "instance" | "temporal" => {
                let name = scanner.word("the name of a node")?;
                return Err(if name.text == "node" {
                    scanner.word("the name of a node")?
                } else {
                    name
                }
                .unsupported(keyword.text));
            }
            _ if is_class => drop(scanner.value()?),
            other => {
                return Err(Fault::at(
                    keyword.offset,
                    format!("expected `node` or `potential`, but found `{other}`"),
                ));
            }
        }
    }
    if scanner.at_end() {
        draft.build()
    } else {
        Err(scanner.unexpected("the end of the one class that can be read"))
    }
}

fn attributes<'a>(scanner: &mut Scanner<'a>) -> Result<Attributes<'a>, Fault> {
    let mut found = Vec::new();
    scanner.expect("{")?;
    while !scanner.eat("}") {
        let name = scanner.word("an attribute or `}`")?;
        scanner.expect("=")?;
        found.push((name, scanner.value()?));
    }
    Ok(found)
}

fn node<'a>(scanner: &mut Scanner<'a>) -> Result<(Word<'a>, Vec<&'a str>), Fault> {
    let (name, attributes) = (scanner.word("the name of a node")?, attributes(scanner)?);
    let list = |key: &str| {
        attributes
            .iter()
            .filter(|(name, _)| name.text == key)
            .flat_map(|(_, words)| words)
            .map(|word| word.text)
            .collect::<Vec<_>>()
    };
    // A numbered node may leave its labels empty.
    let states = list("states");
    Ok((
        name,
        if states.iter().all(|state| state.is_empty()) && list("state_values").len() >= states.len()
        {
            list("state_values")[..states.len()].to_vec()
        } else {
            states
        },
    ))
}

fn table<'a>(scanner: &mut Scanner<'a>) -> Result<DraftTable<'a>, Fault> {
    scanner.expect("(")?;
    let child = scanner.word("the name of a node")?;
    scanner.eat("|");
    let (parents, attributes) = (scanner.words("the name of a parent", ")")?, attributes(scanner)?);
    let data = attributes.iter().filter(|(name, _)| name.text == "data");
    let entries: Vec<_> = data
        .map(|(name, words)| {
            Ok((
                name.offset,
                Entry::ChildFastest(
                    words.iter().map(|word| word.number()).collect::<Result<_, _>>()?,
                ),
            ))
        })
        .collect::<Result<_, Fault>>()?;
    if entries.is_empty() {
        return Err(Fault::at(
            child.offset,
            format!(
                "the potential of `{}` has no `data`; if an equation defines it, have Hugin generate its table",
                child.text
            ),
        ));
    }
    Ok(DraftTable { child, parents, entries })
}

pub(crate) fn encode(network: &Network) -> String {
    let (mut text, places) = ("net\n{\n}\n".to_owned(), positions(network));
    let bottom = places.iter().map(|place| place[3]).max().unwrap_or(0);
    for (variable, [left, top, ..]) in network.variables().iter().zip(places) {
        text += &format!(
            "node {}\n{{\n  states = ( {} );\n  position = ( {left} {} );\n}}\n",
            variable.name(),
            quoted(variable.states(), " "),
            bottom - top
        );
    }
    for (node, (variable, table)) in network.variables().iter().zip(network.tables()).enumerate() {
        let parents = parents_of(network, node);
        let rows = table
            .probabilities()
            .chunks(variable.state_count())
            .map(|row| format!("({})", numbers(row, " ")))
            .collect();
        let nested = parents.iter().rev().fold(rows, |parts: Vec<_>, parent| {
            parts
                .chunks(parent.state_count())
                .map(|group| format!("({})", group.concat()))
                .collect()
        });
        text += &format!(
            "potential ( {}{} )\n{{\n  data = {};\n}}\n",
            variable.name(),
            bar(&parents, " "),
            nested.concat()
        );
    }
    text
}
