//! Why a file is refused.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use synod_files::{ReadError, Source};

pub(crate) type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug)]
pub(crate) enum Fault {
    /// The file ends before what it announces.
    CutOff,
    /// The file breaks the rules of its format, in the way given.
    Damaged(String),
    /// Any other cause, as a whole message.
    Refused(String),
    /// A whole message about one line of a text format.
    AtLine(usize, String),
}

impl Fault {
    pub(crate) fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub(crate) fn into_error(self, source: &Source, format: &str) -> ReadError {
        let advice = "copy or save it again";
        match self {
            Self::CutOff => {
                source.error(None, format!("this {format} file is cut off or damaged; {advice}"))
            }
            Self::Damaged(cause) => {
                source.error(None, format!("this {format} file is damaged ({cause}); {advice}"))
            }
            Self::Refused(message) => source.error(None, message),
            Self::AtLine(line, message) => source.error(Some(line), message),
        }
    }
}

/// Runs the reader of another crate, whose checks of a damaged file may be assertions.
pub(crate) fn without_panic<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(Fault::damaged("its parts contradict each other")))
}
