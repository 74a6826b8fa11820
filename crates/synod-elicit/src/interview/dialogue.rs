//! Asking a question: the script gets the saved answer, or stops if there is none yet.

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
pub(super) enum Stop {
    /// This question has no answer yet.
    Ask(Question),
    /// The answer at this position, counted from 0, will not do.
    Refuse { position: usize, reason: String },
}

/// The answers, as the script takes them one by one.
pub(super) struct Dialogue<'a> {
    answers: &'a [String],
    next: usize,
}

impl<'a> Dialogue<'a> {
    pub(super) fn new(answers: &'a [String]) -> Self {
        Self { answers, next: 0 }
    }

    /// The answer to the question `text`. `read` gives its value, or the reason why it will not do.
    pub(super) fn ask<T>(
        &mut self,
        text: impl ToString,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Stop> {
        self.ask_lazily(|| Question { text: text.to_string(), beliefs: None }, read)
    }

    /// As [`Self::ask`], but the `question` is only worked out if it has no answer yet.
    pub(super) fn ask_lazily<T>(
        &mut self,
        question: impl FnOnce() -> Question,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Stop> {
        let Some(answer) = self.answers.get(self.next) else { return Err(Stop::Ask(question())) };
        self.next += 1;
        read(answer).map_err(|reason| self.refuse(reason))
    }

    /// Refuses the answer that was taken last.
    pub(super) fn refuse(&self, reason: impl ToString) -> Stop {
        Stop::Refuse { position: self.next - 1, reason: reason.to_string() }
    }
}
