//! The course of the interview: statements, stages with their odds, and then review and revision.

use synod_io::Study;

use super::answers;
use super::dialogue::{Dialogue, Question, Stop};
use super::draft::Draft;
use super::revision::{Reviews, revise_until_done};
use super::stages::ask_stages;
use super::statements::ask_statements;

/// All that the questions depend on, besides the answers.
#[derive(Clone, Debug)]
pub(super) struct Script {
    /// If there are none, the first question asks for them.
    pub(super) variables: Vec<String>,
    pub(super) study: Study,
    pub(super) seed: u64,
}

impl Script {
    /// Goes through the whole interview, and ends in a question without text that holds the belief file.
    pub(super) fn run(
        &self,
        dialogue: &mut Dialogue<'_>,
        reviews: Reviews,
    ) -> Result<Question, Stop> {
        let variables = if self.variables.is_empty() {
            let prompt = "Which variables is your study about? (with commas between them)";
            dialogue.ask(prompt, answers::new_variables)?
        } else {
            self.variables.clone()
        };
        let features = ask_statements(dialogue, &variables)?;
        let mut draft = Draft {
            variables,
            features,
            stages: Vec::new(),
            temper: 1.0,
            study: &self.study,
            seed: self.seed,
        };
        draft.stages = ask_stages(dialogue, &draft)?;
        let beliefs = revise_until_done(dialogue, &mut draft, reviews)?;
        Ok(Question { text: String::new(), beliefs: Some(beliefs) })
    }
}
