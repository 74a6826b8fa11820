//! The options of `panel`.

use serde::{Deserialize, Serialize};
use synod_analysis::{Error, PoolName};
use synod_experts::{Pool, PublishedOptions, RefinedOptions, Representative};
use synod_io::RatingColumns;
use synod_learn::DEFAULT_SEED;
use synod_words::Setting;

use crate::choices::{LayoutName, PanelMethod, RepeatsName, RepresentativeName};

/// How to analyse a panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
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
    /// What the columns stand for. If not given they are attributes, and a table that looks
    /// otherwise is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<LayoutName>,
    /// Which of an expert's ratings of one item are kept. If not given, a second one is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<RepeatsName>,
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

impl Default for PanelOptions {
    /// The defaults, for a table in which the column of the experts is called `expert`.
    fn default() -> Self {
        Self::new("expert")
    }
}

impl PanelOptions {
    /// The defaults, for a table in which the column `expert` names the expert.
    pub fn new(expert: impl Into<String>) -> Self {
        Self {
            expert: expert.into(),
            item: None,
            tidy: None,
            layout: None,
            repeats: None,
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

    /// How the table of ratings is read.
    pub(crate) fn columns(&self) -> RatingColumns {
        let mut columns = RatingColumns::new(&self.expert, self.item.clone());
        columns.tidy.clone_from(&self.tidy);
        columns.layout = self.layout.map(LayoutName::layout);
        columns.repeats = self.repeats.map(RepeatsName::repeats);
        columns
    }

    /// The number of schools and the settings of the published method.
    pub(crate) fn published(&self) -> Result<(usize, PublishedOptions), Error> {
        if self.bootstrap.is_some() || self.samples.is_some() {
            return Err(self.method_takes_neither(Setting::Bootstrap, Setting::Samples));
        }
        let Some(clusters) = self.clusters else {
            return Err(Error::request(format!(
                "the published method does not choose the number of schools; give {}",
                Setting::Clusters.to("K")
            )));
        };
        let mut options = PublishedOptions::default();
        options.representative = match self.representative.unwrap_or_default() {
            RepresentativeName::Proportional => Representative::Proportional,
            RepresentativeName::Centre => Representative::Centre,
            RepresentativeName::Ratings => Representative::Ratings,
        };
        options.pool = self.pool();
        options.draws = self.draws.unwrap_or(options.draws);
        options.seed = self.seed;
        Ok((clusters, options))
    }

    /// The settings of the refined method, given the node of the `target`.
    pub(crate) fn refined(&self, target: Option<usize>) -> Result<RefinedOptions, Error> {
        if self.representative.is_some() || self.draws.is_some() {
            return Err(self.method_takes_neither(Setting::Representative, Setting::Draws));
        }
        let mut options = RefinedOptions::default();
        options.clusters = self.clusters;
        options.pool = self.pool();
        options.samples = self.samples;
        options.resamples = self.resamples();
        options.target = target;
        options.seed = self.seed;
        Ok(options)
    }

    /// How often the refined method resamples the items.
    pub(crate) fn resamples(&self) -> usize {
        self.bootstrap.unwrap_or(RefinedOptions::default().resamples)
    }

    fn pool(&self) -> Pool {
        if self.pool == PoolName::Linear { Pool::Linear } else { Pool::Logarithmic }
    }

    fn method_takes_neither(&self, one: Setting, other: Setting) -> Error {
        Error::request(format!(
            "the {} method takes no {one} or {other}; drop that, or change {}",
            self.method,
            Setting::Method
        ))
    }
}
