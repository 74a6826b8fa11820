//! The format of the UAI inference competitions, which is read and not written.

use foldhash::HashSet;
use synod_data::MAX_STATES;
use synod_infer::Network;

use crate::draft::{Draft, DraftVariable};
use crate::draft_table::{DraftTable, Entry};
use crate::scanner::{Comment, Scanner, Syntax};
use crate::token::{ParseError, Word};

const SYNTAX: &Syntax = &Syntax {
    punctuation: b"#",
    comments: &[Comment { start: "#", end: "\n" }],
    has_escapes: false,
};
/// What aGrUM puts between a scope and the name of its variable.
const AGRUM_NAME_MARK: &str = "   # ";

/// The variables of one table, by their numbers.
struct Scope<'a> {
    offset: usize,
    parents: Vec<usize>,
    child: usize,
    /// The child's name, if it follows as aGrUM writes it.
    name: Option<&'a str>,
}

pub(crate) fn is_uai(text: &str) -> bool {
    let mut scanner = Scanner::new(text, SYNTAX);
    let has_kind = scanner.word("a kind").is_ok_and(|kind| matches!(kind.text, "BAYES" | "MARKOV"));
    has_kind && (scanner.at_end() || scanner.word("a count").and_then(Word::whole_number).is_ok())
}

pub(crate) fn parse(text: &str) -> Result<Network, ParseError> {
    // The scanner distrusts a word at the very end, but this format has no closing mark.
    let text = &format!("{text}\n");
    let scanner = &mut Scanner::new(text, SYNTAX);
    let kind = scanner.word("`BAYES`")?;
    if kind.text != "BAYES" {
        let message = "this UAI file holds a Markov network, and only Bayesian networks can be \
                       read; give one that starts with BAYES";
        return Err(kind.error(message));
    }
    let state_counts = counted_words(scanner, "a number of states")?;
    let scopes = scopes(scanner, state_counts.len())?;
    // aGrUM does not say that it wrote a file, but its comments give it away.
    let is_from_agrum = scopes.iter().all(|scope| scope.name.is_some());
    let names = variable_names(state_counts.len(), if is_from_agrum { &scopes } else { &[] });

    let mut draft = Draft::default();
    for (name, count) in names.iter().zip(state_counts) {
        draft.variables.push(variable(Word { text: name, ..count }, count)?);
    }
    for scope in scopes {
        let word = |node: usize| Word { text: &names[node], offset: scope.offset };
        let mut parents: Vec<_> = scope.parents.into_iter().map(word).collect();
        if is_from_agrum {
            // Against the format, it lets the first parent vary fastest.
            parents.reverse();
        }
        let offset = scanner.offset();
        let numbers = counted_words(scanner, "a probability")?.into_iter().map(Word::number);
        let entries = vec![(offset, Entry::ChildFastest(numbers.collect::<Result<_, _>>()?))];
        draft.tables.push(DraftTable { child: word(scope.child), parents, entries });
    }
    if !scanner.at_end() {
        return Err(scanner.unexpected("the end of the file after the last table"));
    }
    draft.build()
}

/// A count, and then that many words. No memory is taken on the word of the count.
fn counted_words<'a>(
    scanner: &mut Scanner<'a>,
    expected: &str,
) -> Result<Vec<Word<'a>>, ParseError> {
    let count = scanner.word("a count")?.whole_number()?;
    let mut words = Vec::new();
    while words.len() < count {
        words.push(scanner.word(expected)?);
    }
    Ok(words)
}

fn scopes<'a>(scanner: &mut Scanner<'a>, variables: usize) -> Result<Vec<Scope<'a>>, ParseError> {
    let count = scanner.word("the number of tables")?.whole_number()?;
    let mut scopes = Vec::new();
    while scopes.len() < count {
        let offset = scanner.offset();
        let mut parents = Vec::new();
        for member in counted_words(scanner, "the number of a variable")? {
            let node = member.whole_number()?;
            if node >= variables {
                let message = format!("there is no variable {node}; they are numbered from 0");
                return Err(member.error(message));
            }
            parents.push(node);
        }
        let Some(child) = parents.pop() else {
            return Err(ParseError::at(offset, "this table has no variable; remove it"));
        };
        scopes.push(Scope { offset, parents, child, name: scanner.line_after(AGRUM_NAME_MARK) });
    }
    Ok(scopes)
}

/// `v0`, `v1` and so on, unless `scopes` give each variable a name of its own.
fn variable_names(count: usize, scopes: &[Scope<'_>]) -> Vec<String> {
    let mut stated = vec![""; count];
    for scope in scopes {
        stated[scope.child] = scope.name.unwrap_or_default().trim();
    }
    let distinct: HashSet<_> = stated.iter().filter(|name| !name.is_empty()).collect();
    if distinct.len() == count {
        return stated.iter().map(|&name| name.to_owned()).collect();
    }
    (0..count).map(|node| format!("v{node}")).collect()
}

fn variable<'a>(name: Word<'a>, count: Word<'_>) -> Result<DraftVariable<'a>, ParseError> {
    let count = count.whole_number()?;
    if count > MAX_STATES {
        return Err(name.error(format!(
            "`{}` has {count} states, and the limit is {MAX_STATES}; merge some",
            name.text
        )));
    }
    Ok(DraftVariable { name, states: (0..count).map(|state| state.to_string().into()).collect() })
}
