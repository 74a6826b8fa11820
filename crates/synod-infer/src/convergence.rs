//! Iterations that stopped at their limit.

use std::fmt;

/// The names that a message spells out.
const MOST_NAMED: usize = 5;

/// An iteration of a fit that stopped before it converged. It displays as a note for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unconverged {
    /// Expectation maximisation, with the variables whose tables were still changing.
    ExpectationMaximisation(Vec<String>),
    /// The regressions that smooth the sparse tables of these variables.
    Regression(Vec<String>),
    /// Newton's method, for the regressions of these variables in a mixed network.
    Newton(Vec<String>),
    /// The regressions of these variables, whose states their parents separate perfectly. Without shrinkage
    /// their slopes would grow without end.
    Separation(Vec<String>),
}

impl fmt::Display for Unconverged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExpectationMaximisation(variables) => write!(
                f,
                "expectation maximisation (EM) did not converge within its limit of rounds, so the \
                 model's probabilities for {} may be off; the gaps hide too much, so consider \
                 leaving out the columns with the most",
                list_names(variables)
            ),
            Self::Regression(variables) => write!(
                f,
                "the regression (L-BFGS) that smooths a sparse table did not converge for {}, so \
                 the model's probabilities for rare combinations may be off; consider fewer \
                 parents or states",
                list_names(variables)
            ),
            Self::Newton(variables) => write!(
                f,
                "the regression (Newton's method) did not converge for {}, so the model's \
                 probabilities for it may be off; consider fewer parents or states",
                list_names(variables)
            ),
            Self::Separation(variables) => write!(
                f,
                "warning: other columns separate the states of {} perfectly, so the data do not say how \
                 sharp the boundary is, and the model softens it; check that neither was derived from \
                 the other",
                list_names(variables)
            ),
        }
    }
}

fn list_names(variables: &[String]) -> String {
    let first: Vec<_> = variables.iter().take(MOST_NAMED).map(|name| format!("`{name}`")).collect();
    match variables.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
