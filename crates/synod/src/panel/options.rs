//! The options of `panel`.

use serde::{Deserialize, Serialize};
use synod_experts::{Pool, PublishedOptions, RefinedOptions, Representative};

use crate::{Choice, DEFAULT_SEED, Error, PanelMethod, PoolName, RepresentativeName};

/// How to analyse a panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PanelOptions {
    /// The column that names the expert.
    pub expert: String,
    /// The column that names the item. If not given, one that no expert repeats is taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// In the tidy form, the columns that name the attribute and hold the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tidy: Option<[String; 2]>,
    /// The method.
    pub method: PanelMethod,
    /// The number of schools. Without one, the refined method chooses it.
    pub clusters: Option<usize>,
    /// Experts with fewer ratings are left out.
    pub min_ratings: usize,
    /// The attribute whose states are to be defined by the others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The most parents of a variable, in place of the study's limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_parents: Option<usize>,
    /// How the centre of a school is formed.
    pub pool: PoolName,
    /// In the refined method, how often the items are resampled; 200 by default, and 0 for no intervals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bootstrap: Option<usize>,
    /// In the refined method, measures divergences on this many draws, however narrow the form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<usize>,
    /// In the published method, what the network of a school is learned from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub representative: Option<RepresentativeName>,
    /// In the published method, the rows drawn for each school; 10,000 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<usize>,
    /// The seed of everything random.
    pub seed: u64,
}

impl PanelOptions {
    /// The defaults, for a table in which the column `expert` names the expert.
    pub fn new(expert: impl Into<String>) -> Self {
        Self {
            expert: expert.into(),
            item: None,
            tidy: None,
            method: PanelMethod::default(),
            clusters: None,
            min_ratings: 1,
            target: None,
            max_parents: None,
            pool: PoolName::default(),
            bootstrap: None,
            samples: None,
            representative: None,
            draws: None,
            seed: DEFAULT_SEED,
        }
    }

    fn pool(&self) -> Pool {
        match self.pool {
            PoolName::Logarithmic => Pool::Logarithmic,
            PoolName::Linear => Pool::Linear,
        }
    }

    fn refuse(&self, is_given: bool, flags: &str) -> Result<(), Error> {
        if is_given {
            Err(Error::request(format!(
                "the {} method takes no {flags}; drop that, or change --method",
                self.method.name()
            )))
        } else {
            Ok(())
        }
    }

    pub(super) fn published(&self) -> Result<(usize, PublishedOptions), Error> {
        self.refuse(self.bootstrap.or(self.samples).is_some(), "--bootstrap or --samples")?;
        let mut options = PublishedOptions::default();
        options.representative = match self.representative.unwrap_or_default() {
            RepresentativeName::Proportional => Representative::Proportional,
            RepresentativeName::Centre => Representative::Centre,
            RepresentativeName::Ratings => Representative::Ratings,
        };
        (options.pool, options.draws, options.seed) =
            (self.pool(), self.draws.unwrap_or(options.draws), self.seed);
        Ok((
            self.clusters.ok_or_else(|| {
                Error::request(
                    "the published method does not choose the number of schools; give --clusters K",
                )
            })?,
            options,
        ))
    }

    pub(super) fn refined(&self, target: Option<usize>) -> Result<RefinedOptions, Error> {
        self.refuse(
            self.representative.is_some() || self.draws.is_some(),
            "--representative or --draws",
        )?;
        let mut options = RefinedOptions::default();
        (options.clusters, options.pool, options.samples) =
            (self.clusters, self.pool(), self.samples);
        (options.resamples, options.target, options.seed) =
            (self.bootstrap.unwrap_or(options.resamples), target, self.seed);
        Ok(options)
    }
}
