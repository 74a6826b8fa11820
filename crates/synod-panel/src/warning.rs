//! What the user should know before trusting the schools.

use std::fmt;

use synod_infer::Unconverged;
use synod_learn::{GapTreatment, Note};
use synod_words::{Setting, counted, listed, percent};

/// Something to know before trusting the schools of a panel. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum PanelWarning {
    /// These experts are far from every other.
    Outliers(Vec<String>),
    /// There are more than `limit` experts, so nothing is listed for each pair of them.
    TooManyForPairs { limit: usize },
    /// K-means stopped at its limit of sweeps.
    ClusteringUnconverged,
    /// Expectation maximisation did not converge for the networks of these experts.
    ExpertsUnconverged(Vec<String>),
    /// An `iteration` did not converge for the network of the school whose id is `cluster`.
    SchoolUnconverged { cluster: String, iteration: Unconverged },
    /// So many answers are missing.
    Gaps { count: usize },
    /// These `experts` gave fewer than `enough` ratings.
    FewRatings { enough: usize, experts: Vec<String> },
    /// No column names the item.
    UnknownItems,
    /// Most ratings are of an item that nobody else rated.
    UnsharedItems,
    /// Two experts of different schools share few items: `overlap` times as many as two of the same.
    SchoolsSawDifferentItems { overlap: f64 },
    /// The experts saw different items, which may hide that there is more than one school.
    IncompleteDesign,
    /// The experts were not divided, as they form no distinct schools.
    NoDistinctSchools,
    /// The principal components did not converge.
    ComponentsUnconverged,
    /// These `raters` are no better than chance, and have no say in the labels.
    Unreliable { raters: Vec<String>, in_no_school: bool },
    /// The ratings do not show that the raters' answers depend on the items.
    NoClearAgreement,
    /// One school holds these camps of raters, each of which reads the items in its own way.
    Camps(Vec<Vec<String>>),
    /// The fit of the labels of these attributes stopped at its limit of rounds.
    LabelsUnconverged(Vec<String>),
    /// The `questions` are missing where `gate` has one of the `states`, but for some `stray_answers`.
    UndeclaredSkipLogic {
        gate: String,
        states: Vec<String>,
        questions: Vec<String>,
        stray_answers: usize,
    },
}

impl fmt::Display for PanelWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outliers(experts) => write!(
                f,
                "far from every other expert, and so flagged as outlying: {}; a school is described \
                 without its outliers",
                listed(experts)
            ),
            Self::TooManyForPairs { limit } => {
                write!(f, "with more than {limit} experts, nothing is listed for each pair of them")
            }
            Self::ClusteringUnconverged => write!(
                f,
                "K-means did not converge within its limit of sweeps, so experts between two \
                 schools may be misplaced; see whether another {} agrees",
                Setting::Seed
            ),
            Self::ExpertsUnconverged(experts) => write!(
                f,
                "expectation maximisation (EM) did not converge within its limit of rounds for {}, \
                 whose probabilities may be off; {} needs no EM",
                listed(experts),
                Setting::Method.to("refined")
            ),
            Self::SchoolUnconverged { cluster, iteration } => {
                write!(f, "in school {cluster}, {iteration}")
            }
            Self::Gaps { count } => {
                Note::Gaps { count: *count, treatment: GapTreatment::AvailableAnswers }.fmt(f)
            }
            Self::FewRatings { enough, experts } => write!(
                f,
                "with fewer than {enough} ratings, these experts are placed with little \
                 certainty: {}",
                listed(experts)
            ),
            Self::UnknownItems => write!(
                f,
                "no column names the item, so agreement cannot be measured, nor whether the \
                 schools only reflect who saw what; give {}",
                Setting::Item
            ),
            Self::UnsharedItems => f.write_str(
                "warning: the experts saw different items, so differences between them may only \
                 reflect who saw what",
            ),
            Self::SchoolsSawDifferentItems { overlap } => write!(
                f,
                "warning: the schools may only reflect who saw what, as they saw different items: \
                 two experts of different schools share {} as many as two of the same",
                percent(*overlap)
            ),
            Self::IncompleteDesign => f.write_str(
                "warning: the experts saw different items, and differences that may only reflect \
                 who saw what were not counted as schools",
            ),
            Self::Unreliable { raters, in_no_school } => write!(
                f,
                "no better than chance, and so without a say in the labels{}: {}",
                if *in_no_school { " or the schools" } else { "" },
                listed(raters)
            ),
            Self::NoDistinctSchools => {
                write!(f, "the experts form no distinct schools; {} divides them anyway", Setting::Clusters.to("K"))
            }
            Self::NoClearAgreement => f.write_str(
                "warning: these ratings do not clearly show that the raters agree on the items beyond chance, so \
                 the labels and accuracies say little",
            ),
            Self::Camps(camps) => write!(
                f,
                "within one school, {} camps read the items differently, and each counts as one witness in the \
                 labels: {}",
                camps.len(),
                camps.iter().map(listed).collect::<Vec<_>>().join(" against ")
            ),
            Self::LabelsUnconverged(attributes) => write!(
                f,
                "the fit of the labels did not converge for {}, whose probabilities may be off",
                listed(attributes)
            ),
            Self::UndeclaredSkipLogic { gate, states, questions, stray_answers } => {
                write!(
                    f,
                    "the gaps in {} follow the answer {} to `{gate}`, which looks like skip logic; \
                     if it is, state it with `applies_when` in a study file",
                    listed(questions),
                    states.join(" or ")
                )?;
                if *stray_answers > 0 {
                    write!(f, ", and clear the {} there", counted(*stray_answers, "stray answer"))?;
                }
                Ok(())
            }
            Self::ComponentsUnconverged => f.write_str(
                "the principal components did not converge, so the map of the experts is \
                 approximate; the schools do not depend on it",
            ),
        }
    }
}
