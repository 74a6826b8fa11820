//! `synod prior elicit`: an interview that ends in a belief file.
//!
//! The whole state is the list of answers. Each question is found by running the script over them
//! again, so going back and resuming need no code of their own.

mod answers;
mod dialogue;
mod draft;
mod revision;
mod script;
mod stages;
mod statements;

use synod_analysis::Error;
use synod_words::Setting;

pub use self::dialogue::Question;
use self::dialogue::{Dialogue, Stop};
use self::revision::Reviews;
use self::script::Script;
use crate::scope::Scope;

/// An interview in progress.
#[derive(Clone, Debug)]
pub struct Interview {
    script: Script,
    answers: Vec<String>,
}

impl Interview {
    /// Starts an interview, or resumes one from its [`Interview::transcript`].
    pub fn new(scope: Scope<'_>, seed: u64, transcript: &str) -> Result<Self, Error> {
        let mut variables = Vec::new();
        if scope.table.is_some() {
            variables = scope.columns(&[])?.names().into_iter().map(str::to_owned).collect();
        }
        let interview = Self {
            script: Script { variables, study: scope.study.clone(), seed },
            answers: transcript.lines().map(str::to_owned).collect(),
        };
        if let Err(Stop::Refuse { position, reason }) = interview.replay(Reviews::Skipped) {
            return Err(Error::request(format!(
                "saved answer {} does not fit: {reason}; resume with the same {} as before, or give \
                 {} another name",
                position + 1,
                Setting::Table,
                Setting::Out
            )));
        }
        Ok(interview)
    }

    /// The next question.
    pub fn question(&self) -> Question {
        match self.replay(Reviews::Shown) {
            Ok(question) | Err(Stop::Ask(question)) => question,
            Err(Stop::Refuse { .. }) => unreachable!("only answers that fit are kept"),
        }
    }

    /// Takes an answer, or says why it will not do. `back` withdraws the last one.
    pub fn answer(&mut self, text: &str) -> Result<(), Error> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("back") {
            return match self.answers.pop() {
                Some(_) => Ok(()),
                None => Err(Error::request("this is the first question")),
            };
        }
        self.answers.push(text.replace(['\n', '\r'], " "));
        if let Err(Stop::Refuse { reason, .. }) = self.replay(Reviews::Skipped) {
            self.answers.pop();
            return Err(Error::Request(reason));
        }
        Ok(())
    }

    /// The answers so far, one a line. A finished interview resumes at its review.
    pub fn transcript(&self) -> String {
        let is_finished = self.replay(Reviews::Skipped).is_ok();
        let kept = if is_finished { self.answers.len() - 1 } else { self.answers.len() };
        self.answers[..kept].iter().map(|answer| format!("{answer}\n")).collect()
    }

    /// Runs the script over the answers so far. It is `Ok` only if they finish the interview.
    fn replay(&self, reviews: Reviews) -> Result<Question, Stop> {
        self.script.run(&mut Dialogue::new(&self.answers), reviews)
    }
}
