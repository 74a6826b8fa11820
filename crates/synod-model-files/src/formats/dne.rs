//! Netica's DNE, which is read and not written.

use std::borrow::Cow;

use synod_data::MAX_STATES;
use synod_infer::Network;

use crate::blocks::Block;
use crate::draft::{Draft, DraftVariable};
use crate::draft_table::{DraftTable, Entry};
use crate::intervals::{interval_names, interval_of};
use crate::token::{ParseError, Word};

pub(crate) fn parse(text: &str) -> Result<Network, ParseError> {
    let network = Block::parse(text)?;
    let mut draft = Draft::default();
    for block in network.children.iter().filter(|block| block.keyword.text == "node") {
        let name = block.name()?;
        match block.values_of("kind").first().map(|kind| kind.text) {
            None | Some("NATURE") => {}
            // Titles, remarks, and the parameters of equations whose tables are filled in already.
            Some("CONSTANT" | "ASSUME") => continue,
            Some(kind) => return Err(name.unsupported(&kind.to_lowercase())),
        }
        if block.values_of("delays").iter().any(|delay| delay.text != "0") {
            return Err(name.unsupported("dynamic"));
        }
        let node = Node::new(name, block)?;
        let parents = block.values_of("parents").to_vec();
        draft.tables.push(DraftTable { child: name, parents, entries: vec![node.entry()?] });
        draft.variables.push(DraftVariable { name, states: node.states });
    }
    draft.build()
}

struct Node<'a, 'b> {
    name: Word<'a>,
    block: &'b Block<'a>,
    states: Vec<Cow<'a, str>>,
    /// The bounds of its intervals if it is continuous, and otherwise the number of each state.
    levels: Vec<f64>,
    is_continuous: bool,
}

impl<'a, 'b> Node<'a, 'b> {
    fn new(name: Word<'a>, block: &'b Block<'a>) -> Result<Self, ParseError> {
        let levels = block.child("levels").map_or(Ok(Vec::new()), Block::numbers)?;
        if levels.len() > MAX_STATES + 1 {
            return Err(too_many_states(name));
        }
        let is_continuous = block.values_of("discrete").iter().any(|value| value.text == "FALSE");
        let mut node = Self { name, block, states: Vec::new(), levels, is_continuous };
        node.states = node.state_names()?;
        if node.states.len() > MAX_STATES {
            return Err(too_many_states(name));
        }
        Ok(node)
    }

    /// The names of the states, or failing those their titles, their levels or their positions.
    fn state_names(&self) -> Result<Vec<Cow<'a, str>>, ParseError> {
        for keyword in ["states", "statetitles"] {
            let labels = self.block.values_of(keyword);
            if !labels.is_empty() && labels.iter().all(|label| !label.text.is_empty()) {
                return Ok(labels.iter().map(|label| label.unescaped()).collect());
            }
        }
        match (self.is_continuous, self.levels.is_empty()) {
            (true, true) => Err(self.name.unsupported("continuous")),
            (true, false) => Ok(interval_names(&self.levels)),
            (false, false) => {
                Ok(self.levels.iter().map(|level| level.to_string().into()).collect())
            }
            (false, true) => {
                let stated = self.block.values_of("numstates").first();
                let count = stated.map_or(Ok(0), |count| count.whole_number())?;
                if count > MAX_STATES {
                    return Err(too_many_states(self.name));
                }
                Ok((0..count).map(|state| format!("state{state}").into()).collect())
            }
        }
    }

    /// The table, with its offset.
    fn entry(&self) -> Result<(usize, Entry<'a>), ParseError> {
        if let Some(table) = self.block.child("probs") {
            return Ok((table.keyword.offset, Entry::ChildFastest(table.numbers()?)));
        }
        let Some(table) = self.block.child("functable") else {
            return Err(self.name.error(format!(
                "`{}` has no table of probabilities; fill it in with Netica, which can also turn an \
                 equation into a table",
                self.name.text
            )));
        };
        let codes = table.values.iter().map(|&outcome| self.code_of(outcome));
        Ok((table.keyword.offset, Entry::DeterministicCodes(codes.collect::<Result<_, _>>()?)))
    }

    /// The state that an entry of a `functable` means: by its name, as `#2`, or by a number.
    fn code_of(&self, outcome: Word<'_>) -> Result<usize, ParseError> {
        let by_name = || self.states.iter().position(|state| *state == outcome.unescaped());
        let by_position = || outcome.text.strip_prefix('#')?.parse().ok();
        let by_number = || {
            let number = outcome.text.parse().ok()?;
            if self.is_continuous {
                return interval_of(&self.levels, number);
            }
            self.levels.iter().position(|&level| level == number)
        };
        let code = by_name().or_else(by_position).or_else(by_number);
        code.filter(|&code| code < self.states.len()).ok_or_else(|| {
            let expected = format!("a state of `{}`", self.name.text);
            ParseError::unexpected(outcome.offset, &expected, outcome.text)
        })
    }
}

fn too_many_states(name: Word<'_>) -> ParseError {
    name.error(format!(
        "`{}` has more states than the limit of {MAX_STATES}; merge some",
        name.text
    ))
}
