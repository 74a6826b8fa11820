//! The options of `learn`.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use synod_analysis::{Error, PriorOptions};
use synod_learn::{
    DEFAULT_SEED, LearnMethod, LearnerOptions, NeighborMethod, ScoreOptions, SearchName,
    TestingOptions, ThresholdRule,
};

/// How to learn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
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
    /// These options, with subsamples if they ask for a bootstrap of a method with a score.
    pub(super) fn with_usual_resamples(&self) -> Self {
        Self { subsample: self.for_learner().with_usual_resamples().subsample, ..self.clone() }
    }

    /// The options of the learner. The belief file and the parent limit go into its background.
    pub(super) fn for_learner(&self) -> LearnerOptions {
        // Without `..`, a new option cannot be forgotten here.
        let Self {
            method,
            scoring,
            testing,
            ref beliefs,
            restrict,
            maximize,
            max_parents: _,
            bins,
            bootstrap,
            subsample,
            threshold,
            ref target,
            seed,
        } = *self;
        let mut options = LearnerOptions::default();
        options.method = method;
        options.scoring = scoring;
        options.testing = testing;
        options.reference = beliefs.reference;
        options.restrict = restrict;
        options.maximize = maximize;
        options.bins = bins;
        options.bootstrap = bootstrap;
        options.subsample = subsample;
        options.threshold = threshold.map(|threshold| match threshold {
            Threshold::Auto => ThresholdRule::BySimulation,
            Threshold::Share(share) => ThresholdRule::Share(share),
        });
        options.target.clone_from(target);
        options.seed = seed;
        options
    }

    /// These options as a result records them, with the defaults that the learner `used`.
    pub(super) fn filled_in(&self, used: &LearnerOptions) -> Self {
        let mut settings = self.clone();
        settings.scoring = used.scoring;
        settings.testing = used.testing;
        settings.beliefs.reference = used.reference;
        settings
    }
}
