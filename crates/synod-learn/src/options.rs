//! The options of a learner, and which of them go together.

use serde::Deserialize;
use synod_words::Setting;

use crate::{
    DEFAULT_SEED, LearnError, LearnMethod, NeighborMethod, ReferenceName, ScoreOptions, SearchName,
    TestingOptions,
};

/// Smaller subsamples lose the weaker true edges, and larger ones hardly differ from each other.
const USUAL_SUBSAMPLE: f64 = 0.75;
const MOST_REPLICATES: usize = 1_000_000;

/// Which learner to run, and how.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LearnerOptions {
    /// The learner.
    pub method: LearnMethod,
    /// The score. By default the additive one. If all columns are categories it is the adaptive one for
    /// `auto`, K2 for `gtt` and otherwise BIC.
    #[serde(flatten)]
    pub scoring: ScoreOptions,
    /// The tests.
    #[serde(flatten)]
    pub testing: TestingOptions,
    /// The prior of a search without beliefs: by default sparse for `auto`, and uniform for other methods.
    pub reference: Option<ReferenceName>,
    /// The local method of RSMAX2 or RHPC, in place of the usual one.
    pub restrict: Option<NeighborMethod>,
    /// The search of a hybrid, in place of hill climbing.
    pub maximize: Option<SearchName>,
    /// Cuts each numeric column into this many bins of equal size before learning.
    pub bins: Option<usize>,
    /// Learns on this many resamples, and returns their consensus.
    pub bootstrap: Option<usize>,
    /// Makes each resample this share of the rows, drawn without replacement. A method with a score always
    /// does so, as repeated rows would inflate it.
    pub subsample: Option<f64>,
    /// The share of graphs that a pair must pass, 0.4 by default; for `rhpc` and `pc`, that a direction
    /// must pass, 0.25 by default.
    pub threshold: Option<ThresholdRule>,
    /// The variable whose Markov blanket and predictability are to be reported.
    pub target: Option<String>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for LearnerOptions {
    fn default() -> Self {
        Self {
            method: LearnMethod::default(),
            scoring: ScoreOptions::default(),
            testing: TestingOptions::default(),
            reference: None,
            restrict: None,
            maximize: None,
            bins: None,
            bootstrap: None,
            subsample: None,
            threshold: None,
            target: None,
            seed: DEFAULT_SEED,
        }
    }
}

/// How the threshold of a consensus is set.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub enum ThresholdRule {
    /// The one that does best on tables simulated to be like this one.
    #[serde(rename = "auto")]
    BySimulation,
    /// This share, from 0 up to 1.
    #[serde(untagged)]
    Share(f64),
}

/// The tests and the search that make up a method.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Phases {
    /// How each variable's neighbours are found. `None` for PC, and where there are no tests.
    pub(crate) local: Option<NeighborMethod>,
    pub(crate) search: Option<SearchName>,
}

impl Phases {
    pub(crate) fn has_tests(self) -> bool {
        self.local.is_some() || self.search.is_none()
    }
}

impl LearnerOptions {
    /// The reference prior where none is named.
    #[doc(hidden)]
    pub fn usual_reference(&self) -> ReferenceName {
        match self.method {
            LearnMethod::Auto => ReferenceName::Sparse,
            _ => ReferenceName::Uniform,
        }
    }

    /// These options, with subsamples if they ask for a bootstrap of a method with a score.
    #[doc(hidden)]
    #[must_use]
    pub fn with_usual_resamples(mut self) -> Self {
        if self.phases().search.is_some() && self.bootstrap.is_some() {
            self.subsample.get_or_insert(USUAL_SUBSAMPLE);
        }
        self
    }

    /// Fails on an option that is out of range, or that the method has no use for.
    #[doc(hidden)]
    pub fn check(&self, has_beliefs: bool) -> Result<(), LearnError> {
        self.check_resampling()?;
        if let Some(setting) = self.unused_setting(has_beliefs) {
            return Err(LearnError::UnusedOption { method: self.method, setting });
        }
        // Which score and test are usual depends on the table, but no check does.
        self.scoring.resolve(Default::default())?;
        self.testing.resolve(Default::default())?;
        Ok(())
    }

    pub(crate) fn phases(&self) -> Phases {
        let search = |name| Phases { local: None, search: Some(name) };
        let hybrid =
            |local| Phases { local: Some(local), search: Some(self.maximize.unwrap_or_default()) };
        match self.method {
            LearnMethod::Rhpc => {
                // No search follows that would drop false edges, so their rate is controlled.
                Phases {
                    local: Some(self.restrict.unwrap_or(NeighborMethod::HpcFdr)),
                    search: None,
                }
            }
            LearnMethod::Pc => Phases { local: None, search: None },
            LearnMethod::Gtt => search(SearchName::Gtt),
            LearnMethod::Hc => search(SearchName::Hc),
            LearnMethod::Tabu | LearnMethod::Auto => search(SearchName::Tabu),
            LearnMethod::Mmhc => hybrid(NeighborMethod::Mmpc),
            LearnMethod::H2pc => hybrid(self.restrict.unwrap_or_default()),
            LearnMethod::Rsmax2 => hybrid(self.restrict.unwrap_or(NeighborMethod::Hiton)),
        }
    }

    fn unused_setting(&self, has_beliefs: bool) -> Option<Setting> {
        let phases = self.phases();
        let has_no_score = phases.search.is_none();
        if has_no_score && has_beliefs {
            Some(Setting::Prior)
        } else if has_no_score && self.reference.is_some() {
            Some(Setting::Reference)
        } else if has_no_score && self.scoring != ScoreOptions::default() {
            Some(Setting::Score)
        } else if !phases.has_tests() && self.testing != TestingOptions::default() {
            Some(Setting::Test)
        } else if self.restrict.is_some() && self.restrict != phases.local {
            Some(Setting::Restrict)
        } else if self.maximize.is_some() && self.maximize != phases.search {
            Some(Setting::Maximize)
        } else {
            None
        }
    }

    fn check_resampling(&self) -> Result<(), LearnError> {
        // `auto` averages graphs even without resamples, so a fixed threshold has something to apply to.
        let threshold_needs_resamples = match self.threshold {
            Some(ThresholdRule::Share(_)) => self.method != LearnMethod::Auto,
            Some(ThresholdRule::BySimulation) => true,
            None => false,
        };
        match self.bootstrap {
            None if self.subsample.is_some() => {
                return Err(LearnError::NeedsResamples(Setting::Subsample));
            }
            None if threshold_needs_resamples => {
                return Err(LearnError::NeedsResamples(Setting::Threshold));
            }
            Some(count) if !(1..=MOST_REPLICATES).contains(&count) => {
                let wanted = format!("a number from 1 to {MOST_REPLICATES}");
                return Err(LearnError::out_of_range(Setting::Bootstrap, count, wanted));
            }
            _ => {}
        }
        if let Some(share) = self.subsample
            && !(share > 0.0 && share < 1.0)
        {
            let wanted = "a share between 0 and 1, such as 0.8";
            return Err(LearnError::out_of_range(Setting::Subsample, share, wanted));
        }
        if let Some(ThresholdRule::Share(share)) = self.threshold
            && !(0.0..1.0).contains(&share)
        {
            let wanted = "a share from 0 to below 1, or `auto`";
            return Err(LearnError::out_of_range(Setting::Threshold, share, wanted));
        }
        Ok(())
    }
}
