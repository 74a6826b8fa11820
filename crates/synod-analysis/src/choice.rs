//! Options that are one of a few names.

use synod_learn::{Named, choice};

use crate::Error;

/// An option that the command line and JSON spell as one of a few names.
pub trait Choice: Copy + 'static {
    /// Every value, with its name and a line of help.
    const ALL: &'static [(Self, &'static str, &'static str)];

    /// The name of this value.
    fn name(self) -> &'static str;

    /// The value called `name`.
    fn from_name(name: &str) -> Result<Self, Error> {
        Ok(synod_learn::find_choice(Self::ALL, name)?)
    }
}

impl<T: Named> Choice for T {
    const ALL: &'static [(Self, &'static str, &'static str)] = T::CHOICES;

    fn name(self) -> &'static str {
        self.label()
    }
}

choice! {
    /// How several opinions are merged into one.
    PoolName {
        #[default] Logarithmic = "log": "The normalised geometric mean",
        Linear = "linear": "The arithmetic mean",
    }
}
