//! What a table is prepared for, and the type of column that this needs.

use std::fmt;

use crate::{ScoreName, TestName};

/// What a table's columns are converted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// A score.
    Score(ScoreName),
    /// A test of independence.
    Test(TestName),
}

/// The columns that a method can work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Needs {
    Anything,
    Categories,
    Numbers,
}

impl Purpose {
    pub(crate) fn needs(self) -> Needs {
        match self {
            Self::Score(ScoreName::Bic | ScoreName::Aic | ScoreName::Additive)
            | Self::Test(TestName::Cg | TestName::Additive) => Needs::Anything,
            Self::Score(ScoreName::Bge) | Self::Test(TestName::FisherZ) => Needs::Numbers,
            Self::Score(
                ScoreName::K2 | ScoreName::Bdeu | ScoreName::Qnml | ScoreName::Adaptive,
            )
            | Self::Test(TestName::G2 | TestName::G2Adf | TestName::X2 | TestName::X2Adf) => {
                Needs::Categories
            }
        }
    }
}

impl Needs {
    /// Whether one table can serve both.
    pub(crate) fn agrees_with(self, other: Self) -> bool {
        self == other || self == Self::Anything || other == Self::Anything
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score(name) => write!(f, "the {name} score"),
            Self::Test(name) => write!(f, "the {name} test"),
        }
    }
}
