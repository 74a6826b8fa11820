//! The options that messages mention, and respelling them for a front end.
//!
//! Notes and errors reach programs as plain strings. So a [`Hint`] is written into a message in one fixed
//! form, from which it can be read back.

use std::fmt;

const OPENING: &str = "option `";
const CLOSING: char = '`';
const BEFORE_VALUE: &str = " = ";

macro_rules! settings {
    ($($variant:ident = $key:literal,)*) => {
        /// An option that a message may advise on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = concat!("The option `", $key, "`.")] $variant,)*
        }

        impl Setting {
            /// Every setting.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name, with underscores between the words.
            pub fn key(self) -> &'static str {
                match self {
                    $(Self::$variant => $key,)*
                }
            }
        }
    };
}

settings! {
    Alpha = "alpha",
    As = "as",
    Attribute = "attribute",
    Binned = "binned",
    Bins = "bins",
    Bootstrap = "bootstrap",
    Clusters = "clusters",
    Copies = "copies",
    Decimal = "decimal",
    Depth = "depth",
    Draws = "draws",
    Encoding = "encoding",
    Ess = "ess",
    Event = "event",
    Expert = "expert",
    From = "from",
    HeaderLine = "header_line",
    Ignore = "ignore",
    Item = "item",
    Layout = "layout",
    MaxConditioning = "max_conditioning",
    MaxParents = "max_parents",
    Maximize = "maximize",
    Method = "method",
    MinRatings = "min_ratings",
    MinRowsPerCell = "min_rows_per_cell",
    Model = "model",
    Numbers = "numbers",
    Out = "out",
    PerCluster = "per_cluster",
    Prior = "prior",
    Reference = "reference",
    Repeats = "repeats",
    Representative = "representative",
    Restrict = "restrict",
    Sampler = "sampler",
    Samples = "samples",
    Score = "score",
    Seed = "seed",
    Separator = "separator",
    Shard = "shard",
    Sheet = "sheet",
    Steps = "steps",
    Subsample = "subsample",
    Table = "table",
    Target = "target",
    Temper = "temper",
    Test = "test",
    Threshold = "threshold",
    To = "to",
    Value = "value",
}

impl Setting {
    /// The setting with this [key](Self::key).
    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|setting| setting.key() == key)
    }

    /// Advice to give this option a value.
    pub fn to(self, value: impl fmt::Display) -> Hint {
        Hint { setting: self, value: Some(value.to_string()) }
    }
}

/// A mention of an option in a message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The option.
    pub setting: Setting,
    /// The value that the message suggests, if any.
    pub value: Option<String>,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{OPENING}{}{CLOSING}", self.key())
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => {
                write!(f, "{OPENING}{}{BEFORE_VALUE}{value}{CLOSING}", self.setting.key())
            }
            None => self.setting.fmt(f),
        }
    }
}

/// `message`, with each option that it mentions written as `spell` says.
pub fn reword(message: &str, mut spell: impl FnMut(&Hint) -> String) -> String {
    let mut pieces = message.split(OPENING);
    let mut reworded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match read_hint(piece) {
            Some((hint, rest)) => reworded.extend([&spell(&hint), rest]),
            None => reworded.extend([OPENING, piece]),
        }
    }
    reworded
}

/// The options that a note or an error mentions, in order.
pub fn hints_in(message: &str) -> Vec<Hint> {
    let pieces = message.split(OPENING).skip(1);
    pieces.filter_map(read_hint).map(|(hint, _)| hint).collect()
}

/// The hint at the start of a text that follows [`OPENING`], and the rest of that text.
fn read_hint(text: &str) -> Option<(Hint, &str)> {
    let (quoted, rest) = text.split_once(CLOSING)?;
    let (key, value) = match quoted.split_once(BEFORE_VALUE) {
        Some((key, value)) => (key, Some(value.to_owned())),
        None => (quoted, None),
    };
    Some((Hint { setting: Setting::from_key(key)?, value }, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hint_is_read_back() {
        for &setting in Setting::ALL {
            let message = format!("drop {setting}, or add {}.", setting.to("a b"));
            assert_eq!(hints_in(&message), [Hint { setting, value: None }, setting.to("a b")]);
            assert_eq!(reword(&message, |_| "it".to_owned()), "drop it, or add it.");
        }
    }

    #[test]
    fn the_names_of_columns_stay_as_they_are() {
        let message = "`bins`, `option` and `option `B`` are collinear; see option `";
        assert_eq!(reword(message, |_| "changed".to_owned()), message);
    }
}
