//! The options of `learn`.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{
    DEFAULT_SEED, Error, LearnMethod, NeighborMethod, PriorOptions, ScoreName, ScoreOptions,
    SearchName, TestName, TestingOptions,
};

/// Smaller subsamples lose the weaker true edges, and larger ones hardly differ from each other.
const USUAL_SUBSAMPLE: f64 = 0.75;
const MOST_REPLICATES: usize = 1_000_000;

/// How to learn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearnOptions {
    /// The learner.
    pub method: LearnMethod,
    /// The score. By default the additive one. If all columns are categories it is the adaptive one for
    /// `auto`, K2 for `gtt` and otherwise BIC.
    #[serde(flatten)]
    pub scoring: ScoreOptions,
    /// The tests.
    #[serde(flatten)]
    pub testing: TestingOptions,
    /// The prior of a search. Its reference is by default sparse for `auto`, and uniform for other methods.
    #[serde(flatten)]
    pub beliefs: PriorOptions,
    /// The local method of RSMAX2 or RHPC, in place of the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restrict: Option<NeighborMethod>,
    /// The search of a hybrid, in place of hill climbing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximize: Option<SearchName>,
    /// The most parents of a variable, in place of the study's limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_parents: Option<usize>,
    /// Cuts each numeric column into this many bins of equal size before learning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<usize>,
    /// Learns on this many resamples, and returns their consensus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bootstrap: Option<usize>,
    /// Makes each resample this share of the rows, drawn without replacement. A method with a score always
    /// does so, as repeated rows would inflate it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subsample: Option<f64>,
    /// The share of graphs that a pair must pass, 0.4 by default; for `rhpc` and `pc`, that a direction
    /// must pass, 0.25 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<Threshold>,
    /// The variable whose Markov blanket and predictability are to be reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for LearnOptions {
    fn default() -> Self {
        Self {
            method: LearnMethod::default(),
            scoring: ScoreOptions::default(),
            testing: TestingOptions::default(),
            beliefs: PriorOptions::default(),
            restrict: None,
            maximize: None,
            max_parents: None,
            bins: None,
            bootstrap: None,
            subsample: None,
            threshold: None,
            target: None,
            seed: DEFAULT_SEED,
        }
    }
}

/// Where the consensus draws its line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Threshold {
    /// The one that does best on tables simulated to be like this one.
    Auto,
    /// This share, from 0 up to 1.
    #[serde(untagged)]
    Share(f64),
}

impl FromStr for Threshold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse() {
            Ok(share) => Ok(Self::Share(share)),
            Err(_) if text == "auto" => Ok(Self::Auto),
            Err(_) => Err(Error::request("give a share such as 0.5, or `auto`")),
        }
    }
}

impl LearnOptions {
    /// Whether categories are to be read as numbers.
    pub(super) fn needs_numbers(&self) -> bool {
        self.scoring.score == Some(ScoreName::Bge) || self.testing.test == Some(TestName::FisherZ)
    }

    /// These options, with subsamples if they ask for a bootstrap of a method with a score.
    pub(super) fn with_usual_resamples(&self) -> Self {
        let has_score = !matches!(self.method, LearnMethod::Rhpc | LearnMethod::Pc);
        let usual = (has_score && self.bootstrap.is_some()).then_some(USUAL_SUBSAMPLE);
        Self { subsample: self.subsample.or(usual), ..self.clone() }
    }

    pub(super) fn check_resampling(&self) -> Result<(), Error> {
        let message = match (self.bootstrap, self.subsample, self.threshold) {
            (None, Some(_), _) => "--subsample needs resamples; add --bootstrap 200".to_owned(),
            (None, _, Some(threshold))
                if threshold == Threshold::Auto || self.method != LearnMethod::Auto =>
            {
                "--threshold needs resamples; add --bootstrap 200".to_owned()
            }
            (Some(count), ..) if !(1..=MOST_REPLICATES).contains(&count) => {
                format!("--bootstrap is {count}; give a number from 1 to {MOST_REPLICATES}")
            }
            (_, Some(share), _) if !(share > 0.0 && share < 1.0) => {
                format!("--subsample is {share}; give a share between 0 and 1, such as 0.8")
            }
            (_, _, Some(Threshold::Share(share))) if !(0.0..1.0).contains(&share) => {
                format!("--threshold is {share}; give a share from 0 to below 1, or `auto`")
            }
            _ => return Ok(()),
        };
        Err(Error::request(message))
    }
}
