//! `synod prior elicit`: an interview that ends in a belief file.
//!
//! The whole state is the list of answers. Each question is found by running the script over them
//! again, so going back and resuming need no code of their own.

mod answers;
mod script;
mod statements;

use synod_io::Study;

use super::Scope;
use crate::Error;

/// An interview in progress.
#[derive(Clone, Debug)]
pub struct Interview {
    variables: Vec<String>,
    study: Study,
    seed: u64,
    answers: Vec<String>,
}

/// What to ask next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// The text to show; empty once the interview is over.
    pub text: String,
    /// The belief file so far, from the first review on.
    pub beliefs: Option<String>,
}

/// Why the script stopped before its end.
enum Stop {
    Ask(Question),
    /// The answer at this place will not do, for this reason.
    Refuse(usize, String),
}

/// The answers, as the script takes them one by one.
struct Dialogue<'a> {
    answers: &'a [String],
    next: usize,
}

impl Dialogue<'_> {
    fn ask<T>(
        &mut self,
        text: impl ToString,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Stop> {
        self.ask_lazily(|| Question { text: text.to_string(), beliefs: None }, read)
    }

    fn ask_lazily<T>(
        &mut self,
        question: impl FnOnce() -> Question,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Stop> {
        let answer = self.answers.get(self.next).ok_or_else(|| Stop::Ask(question()))?;
        self.next += 1;
        read(answer).map_err(|reason| self.refuse(reason))
    }

    fn refuse(&self, reason: impl ToString) -> Stop {
        Stop::Refuse(self.next - 1, reason.to_string())
    }
}

impl Interview {
    /// Starts an interview, or resumes one from its [`Interview::transcript`].
    pub fn new(scope: Scope<'_>, seed: u64, transcript: &str) -> Result<Self, Error> {
        let variables = if scope.table.is_some() {
            scope.columns(&[])?.names().into_iter().map(str::to_owned).collect()
        } else {
            Vec::new()
        };
        let interview = Self {
            variables,
            study: scope.study.clone(),
            seed,
            answers: transcript.lines().map(str::to_owned).collect(),
        };
        match interview.run(false) {
            Err(Stop::Refuse(place, reason)) => Err(Error::request(format!(
                "saved answer {} does not fit: {reason}; resume with the same --table as before, or give -o another name",
                place + 1
            ))),
            _ => Ok(interview),
        }
    }

    fn run(&self, reviews: bool) -> Result<Question, Stop> {
        script::run(self, &mut Dialogue { answers: &self.answers, next: 0 }, reviews)
    }

    /// The next question.
    pub fn question(&self) -> Question {
        match self.run(true) {
            Ok(question) | Err(Stop::Ask(question)) => question,
            Err(Stop::Refuse(..)) => unreachable!("only answers that fit are kept"),
        }
    }

    /// Takes an answer, or says why it will not do. `back` withdraws the last one.
    pub fn answer(&mut self, text: &str) -> Result<(), Error> {
        if text.trim().eq_ignore_ascii_case("back") {
            return self
                .answers
                .pop()
                .map(drop)
                .ok_or_else(|| Error::request("this is the first question"));
        }
        self.answers.push(text.trim().replace(['\n', '\r'], " "));
        let Err(Stop::Refuse(_, reason)) = self.run(false) else { return Ok(()) };
        self.answers.pop();
        Err(Error::Request(reason))
    }

    /// The answers so far, one a line. A finished interview resumes at its review.
    pub fn transcript(&self) -> String {
        let kept = self.answers.len() - usize::from(self.run(false).is_ok());
        self.answers[..kept].iter().map(|answer| format!("{answer}\n")).collect()
    }
}
