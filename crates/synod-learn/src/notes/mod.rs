//! What the user should know about a result. Each note displays as a sentence.

mod wording;

use synod_graph::Repair;

use crate::{JoinedPair, NamedEdge, Purpose, ScoreName, TestName};

/// Something to know before trusting a result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Note {
    /// Numeric `columns` were cut into bins, as `purpose` needs categories.
    Binned { purpose: Purpose, columns: Vec<String> },
    /// The states of categorical `columns` were read as numbers.
    ReadAsNumbers { purpose: Purpose, columns: Vec<String> },
    /// The states of ordinal `columns` were read as their ranks.
    ReadAsRanks { purpose: Purpose, columns: Vec<String> },
    /// So many values are missing.
    Gaps { count: usize, treatment: GapTreatment },
    /// The table is wider than it is tall.
    MoreColumnsThanRows { columns: usize, rows: usize },
    /// Each of two columns fixes the other.
    Copy { original: String, copy: String },
    /// A numeric `column` is a linear function of `others`.
    Collinear { column: String, others: Vec<String> },
    /// So many further columns are copies or collinear.
    MoreCollinear(usize),
    /// The `score` or the `test` assumes normal numbers, and these columns plainly are not.
    NotNormal {
        score: Option<ScoreName>,
        test: Option<TestName>,
        skewed: Vec<String>,
        heavy_tailed: Vec<String>,
        tied: Vec<String>,
    },
    /// Pairs of roots that depend on each other, the clearest first. No graph can join them.
    DependentRoots(Vec<[String; 2]>),
    /// What was said when the prior was built.
    OnPrior(String),
    /// The correlations of columns with missing values did not converge.
    CorrelationsUnconverged,
    /// A test had no degrees of freedom left.
    NoDegreesOfFreedom,
    /// A check found violations while it held only the bins of these columns fixed.
    GivenInBins(Vec<String>),
    /// Separating sets of more than `limit` variables were not tried, in so many `resamples` of a bootstrap.
    ConditioningLimit { limit: usize, resamples: Option<usize> },
    /// Colliders, each with its middle second, that gave way to others or to the user's knowledge.
    OverruledColliders(Vec<[String; 3]>),
    /// Colliders were in conflict in so many resamples.
    ConflictsInResamples(usize),
    /// Edges that were left out to keep to the constraints.
    Dropped(Vec<NamedEdge>),
    /// Pairs on whose confidence the Markov chains did not agree.
    Disputed(Vec<[String; 2]>),
    /// Variables that are probably joined to one of some rivals, each with its confidence, but to none surely.
    SplitVotes(Vec<(String, Vec<(String, f64)>)>),
    /// Pairs that are often joined, and left out as neither direction passes the threshold.
    SplitDirections(Vec<JoinedPair>),
    /// What stood against a direction that the user gave.
    Orientation { arc: NamedEdge, problem: OrientationProblem },
    /// The model differs from the graph in this `edge`, because no DAG matches the graph.
    Repaired { edge: NamedEdge, repair: Repair },
    /// The model lacks this `edge`, because the table of `child` would be too large.
    TableTooLarge { edge: NamedEdge, child: String },
    /// The regressions behind an automatic threshold did not converge.
    ThresholdUnconverged,
    /// This target has too few values to be cross-validated.
    TooFewTargetValues(String),
    /// The network could not predict in `failed` of the `folds`.
    NetworkFailedInFolds { failed: usize, folds: usize, cause: String },
    /// An `iteration` did not converge in `count` of the `folds`.
    UnconvergedInFolds { iteration: FoldIteration, count: usize, folds: usize },
    /// The chains of a posterior left a standard error as large as this.
    PosteriorUnconverged { error: f64 },
}

/// How missing values were dealt with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GapTreatment {
    /// Correlations were estimated from all rows by expectation maximisation.
    EstimatedCorrelations,
    /// Each test used the complete cases of its variables.
    CompleteCasesOfTest,
    /// Each parent was judged on the complete cases of its family.
    CompleteCasesOfFamily,
    /// A model's counts were completed by expectation maximisation.
    ExpectedCounts,
    /// Each probability used the answers that were given.
    AvailableAnswers,
}

/// What stands against a direction that the user gave to an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OrientationProblem {
    /// No edge joins the two.
    NoEdge,
    /// The data direct the edge the other way.
    DirectedOtherwise,
    /// It would close a cycle.
    Cycle,
    /// It would pass the parent limit.
    ParentLimit,
    /// It was used, and makes a collider that the data do not show.
    NewCollider,
}

/// An iterative fit within a fold of a cross-validation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FoldIteration {
    /// A regression that simulates tables to choose the threshold on.
    Threshold,
    /// The fit of the network.
    Network,
    /// The regression on all columns.
    AllColumns,
    /// The regression on the Markov blanket.
    Blanket,
    /// The regression without predictors.
    Baseline,
}
