//! The choice of score.

/// A decomposable score. Below, L is the maximum likelihood, d the free parameters and n the rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Score {
    /// The marginal likelihood with a pseudocount of 1 in every cell (Cooper and Herskovits, 1992).
    K2,
    /// The marginal likelihood with pseudocounts spread evenly over each table.
    Bdeu {
        /// The equivalent sample size: the sum of a table's pseudocounts.
        ess: f64,
    },
    /// ln L − (d/2) ln n. Numeric variables are Gaussian, and linear within each configuration.
    Bic,
    /// ln L − d.
    Aic,
    /// Quotient normalised maximum likelihood (Silander et al., 2018).
    Qnml,
    /// For categories, a mixture of a full table and of additive terms. The table's prior is
    /// centred on the child's own frequencies, with a weight that suits each family. Equivalent
    /// graphs score differently.
    Adaptive,
    /// The marginal likelihood of a linear Gaussian network. It depends on the units of the
    /// columns.
    Bge,
    /// For any columns, a regression on normal scores, curves and contrasts, with a penalty for
    /// each coefficient and each arc. The graph without arcs scores 0.
    Additive,
}

/// A score that cannot be used as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScoreError {
    /// The equivalent sample size is out of range.
    #[error("the equivalent sample size is {0}; give a number between 0.000001 and 1000000")]
    SampleSize(f64),
    /// K2, BDeu and qNML on a table with numbers.
    #[error("this score needs categories; cut the numeric columns into bins, or use BIC")]
    NeedsCategories,
    /// BGe on a table with categories.
    #[error("BGe needs a table of numbers alone; use BIC")]
    NeedsNumbers,
}
