//! The sentence of each note.

use std::fmt;

use synod_data::USUAL_BINS;
use synod_graph::Repair;
use synod_words::{Setting, counted, joined, listed};

use super::{FoldIteration, GapTreatment, Note, OrientationProblem};
use crate::{ScoreName, TestName};

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binned { purpose, columns } => write!(
                f,
                "{purpose} needs categories, so {} got {USUAL_BINS} bins of equal size; a study file \
                 can give others",
                listed(columns)
            ),
            Self::ReadAsNumbers { purpose, columns } => write!(
                f,
                "{purpose} needs numbers, so the states of {} were read as numbers",
                listed(columns)
            ),
            Self::ReadAsRanks { purpose, columns } => write!(
                f,
                "{purpose} needs numbers, so the states of {} were read as their ranks",
                listed(columns)
            ),
            Self::Gaps { count, treatment } => {
                write!(f, "the table has {}; {treatment}", counted(*count, "gap"))
            }
            Self::MoreColumnsThanRows { columns, rows } => write!(
                f,
                "there are more columns ({columns}) than rows ({rows}); only the strongest edges can \
                 be found, and some may be chance; the default method is the most careful"
            ),
            Self::Copy { original, copy } => write!(
                f,
                "`{original}` and `{copy}` are collinear: each fixes the other; {}",
                advice_on_collinearity()
            ),
            Self::Collinear { column, others } => write!(
                f,
                "`{column}` is collinear with {}; {}",
                listed(others),
                advice_on_collinearity()
            ),
            Self::MoreCollinear(count) => {
                write!(f, "the same holds for {}", counted(*count, "further column"))
            }
            Self::NotNormal { score, test, skewed, heavy_tailed, tied } => {
                write_not_normal(f, *score, *test, [skewed, heavy_tailed, tied])
            }
            Self::DependentRoots(pairs) => write!(
                f,
                "two `roots` can never be joined, yet these are clearly dependent: {}; to allow edges \
                 among them, drop `roots` and list them in the first of `tiers`, with the other \
                 columns in a later one",
                first_pairs(pairs, 5, |[a, b]| format!("`{a}` with `{b}`"))
            ),
            Self::OnPrior(sentence) => f.write_str(sentence),
            Self::CorrelationsUnconverged => f.write_str(
                "expectation maximisation (EM) did not converge, so relations of columns with many \
                 gaps may be off; consider leaving those out",
            ),
            Self::NoDegreesOfFreedom => f.write_str(
                "no degrees of freedom are left, so these rows say nothing about the question",
            ),
            Self::GivenInBins(columns) => write!(
                f,
                "only the bins of {} were held fixed, and what varies within a bin can relate a pair \
                 although the graph is right; if you can, check on the numbers",
                listed(columns)
            ),
            Self::ConditioningLimit { limit, resamples } => {
                if let Some(resamples) = resamples {
                    write!(f, "in {}, ", counted(*resamples, "resample"))?;
                }
                write!(
                    f,
                    "separating sets of more than {limit} variables were not tried, so a few edges \
                     may be indirect; {} raises the bound",
                    Setting::MaxConditioning
                )
            }
            Self::OverruledColliders(colliders) => write!(
                f,
                "{} gave way to the study or to better supported ones; the strongest first: {}",
                counted(colliders.len(), "collider"),
                in_series(colliders.iter().take(20), |[a, middle, b]| {
                    format!("{a} -> {middle} <- {b}")
                })
            ),
            Self::ConflictsInResamples(count) => write!(
                f,
                "in {}, colliders were in conflict, and the better supported ones stood",
                counted(*count, "resample")
            ),
            Self::Dropped(edges) => write!(
                f,
                "left out, to keep to the parent limit and the study: {}",
                in_series(edges, ToString::to_string)
            ),
            Self::Disputed(pairs) => write!(
                f,
                "warning: the chains did not converge on {}, so another seed may give those a very \
                 different confidence; {} averages over many runs",
                first_pairs(pairs, 8, |[a, b]| format!("{a} -- {b}")),
                Setting::Bootstrap
            ),
            Self::SplitVotes(variables) => write!(
                f,
                "no edge is shown, yet one is likely, as the graphs are split on which: {}; if those \
                 columns say the same, keep one and name the others in {}",
                in_series(variables.iter().take(5), |(name, rivals)| with_rivals(name, rivals)),
                Setting::Ignore
            ),
            Self::SplitDirections(pairs) => write!(
                f,
                "left out although often joined, as neither direction passes the threshold: {}",
                in_series(pairs, |pair| {
                    format!("{} -- {} ({:.2})", pair.from, pair.to, pair.adjacency)
                })
            ),
            Self::Orientation { arc, problem } => write!(f, "the orientation {arc} {problem}"),
            Self::Repaired { edge, repair } => {
                write!(f, "to get a network, {edge} was {}", repair_in_words(*repair))
            }
            Self::TableTooLarge { edge, child } => write!(
                f,
                "to get a network, {edge} was dropped, as the table of `{child}` would be too large"
            ),
            Self::ThresholdUnconverged => write!(
                f,
                "{} did not converge, so the threshold may be off; consider giving one",
                FoldIteration::Threshold
            ),
            Self::TooFewTargetValues(target) => {
                write!(f, "`{target}` has too few values for its prediction to be cross-validated")
            }
            Self::NetworkFailedInFolds { failed, folds, cause } => write!(
                f,
                "the network is left out of the cross-validation, as it failed in {failed} of the \
                 {folds} folds: {cause}"
            ),
            Self::UnconvergedInFolds { iteration, count, folds } => write!(
                f,
                "in {count} of the {folds} folds, {iteration} did not converge, so the \
                 cross-validated figures may be off"
            ),
            Self::PosteriorUnconverged { error } => write!(
                f,
                "warning: the chains have not converged, and a probability may be off by {:.2} or \
                 more; raise {}, or limit the graphs with {} or a study file",
                2.0 * error,
                Setting::Steps,
                Setting::MaxParents
            ),
        }
    }
}

fn advice_on_collinearity() -> String {
    format!("which of them gets an edge is then arbitrary, so consider {} for one", Setting::Ignore)
}

fn write_not_normal(
    f: &mut fmt::Formatter<'_>,
    score: Option<ScoreName>,
    test: Option<TestName>,
    columns_by_fault: [&Vec<String>; 3],
) -> fmt::Result {
    const FAULTS: [&str; 3] =
        ["heavy skew", "outliers or heavy tails", "a heap of ties at one value"];
    let (subject, remedy) = match (score, test) {
        (Some(score), Some(test)) => {
            (format!("the {score} score and the {test} test assume"), "score and test")
        }
        (Some(score), None) => (format!("the {score} score assumes"), "score"),
        (None, test) => (format!("the {} test assumes", test.unwrap_or_default()), "test"),
    };
    let mut faults = Vec::new();
    for (fault, columns) in FAULTS.into_iter().zip(columns_by_fault) {
        if !columns.is_empty() {
            faults.push(format!("{fault} in {}", listed(columns)));
        }
    }
    write!(
        f,
        "{subject} normal numbers, and can be misled by {}; consider the `additive` {remedy}, which \
         these do not mislead",
        faults.join("; by ")
    )
}

/// At most `most` of the `pairs`, and how many others there are.
fn first_pairs(pairs: &[[String; 2]], most: usize, spell: fn(&[String; 2]) -> String) -> String {
    let mut parts: Vec<_> = pairs.iter().take(most).map(spell).collect();
    if pairs.len() > most {
        parts.push(counted(pairs.len() - most, "further pair"));
    }
    joined(parts)
}

/// `a; b; c`.
fn in_series<T>(items: impl IntoIterator<Item = T>, spell: impl Fn(T) -> String) -> String {
    items.into_iter().map(spell).collect::<Vec<_>>().join("; ")
}

fn with_rivals(variable: &str, rivals: &[(String, f64)]) -> String {
    let rivals: Vec<_> =
        rivals.iter().map(|(name, share)| format!("`{name}` ({share:.2})")).collect();
    format!("`{variable}` with {}", rivals.join(" or "))
}

fn repair_in_words(repair: Repair) -> &'static str {
    match repair {
        Repair::Reversed => "reversed, as it closed a cycle or passed the parent limit",
        Repair::Dropped => "dropped, as neither direction was possible",
        _ => "directed into a collider that the graph does not have",
    }
}

impl fmt::Display for GapTreatment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EstimatedCorrelations => {
                "relations were estimated from all rows by expectation maximisation, and need more \
                 evidence where rows are fewer"
            }
            Self::CompleteCasesOfTest => {
                "each test uses the rows that are complete on its own variables"
            }
            Self::CompleteCasesOfFamily => {
                "each parent is judged on the rows where it and its family are present"
            }
            Self::ExpectedCounts => "they were filled in by expectation maximisation",
            Self::AvailableAnswers => "each probability rests on the answers that were given",
        })
    }
}

impl fmt::Display for OrientationProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoEdge => "was not used, as no edge joins the two",
            Self::DirectedOtherwise => "was not used, as the data direct the edge the other way",
            Self::Cycle => "was not used, as it would close a cycle",
            Self::ParentLimit => "was not used, as it would pass the parent limit",
            Self::NewCollider => "makes a collider that the data do not show",
        })
    }
}

impl fmt::Display for FoldIteration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Threshold => write!(
                f,
                "a regression (L-BFGS) that simulates tables for {}",
                Setting::Threshold.to("auto")
            ),
            Self::Network => f.write_str("the fit of the network"),
            Self::AllColumns => f.write_str("the regression (L-BFGS) on all columns"),
            Self::Blanket => f.write_str("the regression (L-BFGS) on the blanket"),
            Self::Baseline => f.write_str("the regression (L-BFGS) without predictors"),
        }
    }
}
