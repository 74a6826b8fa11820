//! `synod panel`: the schools of thought among experts, and their consensus.

mod describe;
mod files;
mod result;
mod summary;

use serde::Serialize;
use synod_data::Monitor;
use synod_experts::{Pool, PublishedOptions, Representative, published_consensus};
use synod_io::{RatingColumns, Sheet, Study, read_covariates, read_ratings};

use self::describe::Describer;
pub use self::result::{Cluster, PanelResult};
use crate::structure::gap_note;
use crate::{DEFAULT_SEED, Error, PanelMethod, PoolName, RepresentativeName};

/// How to analyse a panel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PanelOptions {
    /// The column that names the expert.
    pub expert: String,
    /// The column that names the item. If not given, one that no expert repeats is taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// The method.
    pub method: PanelMethod,
    /// The number of schools.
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
    /// In the published method, what the network of a school is learned from.
    pub representative: RepresentativeName,
    /// In the published method, the rows drawn for each school.
    pub draws: usize,
    /// The seed of everything random.
    pub seed: u64,
}

impl PanelOptions {
    /// The defaults, for a table in which the column `expert` names the expert.
    pub fn new(expert: impl Into<String>) -> Self {
        Self {
            expert: expert.into(),
            item: None,
            method: PanelMethod::default(),
            clusters: None,
            min_ratings: 1,
            target: None,
            max_parents: None,
            pool: PoolName::default(),
            representative: RepresentativeName::default(),
            draws: PublishedOptions::default().draws,
            seed: DEFAULT_SEED,
        }
    }

    fn published(&self) -> PublishedOptions {
        let mut options = PublishedOptions::default();
        options.pool = match self.pool {
            PoolName::Logarithmic => Pool::Logarithmic,
            PoolName::Linear => Pool::Linear,
        };
        options.representative = match self.representative {
            RepresentativeName::Proportional => Representative::Proportional,
            RepresentativeName::Centre => Representative::Centre,
            RepresentativeName::Ratings => Representative::Ratings,
        };
        (options.draws, options.seed) = (self.draws, self.seed);
        options
    }
}

/// Analyses `ratings`, which has one row for each expert and item.
///
/// `covariates` has one row for each expert, with facts to compare the schools against.
pub fn panel(
    ratings: &Sheet,
    study: &Study,
    covariates: Option<&Sheet>,
    options: &PanelOptions,
    monitor: Monitor<'_>,
) -> Result<PanelResult, Error> {
    let columns = RatingColumns::new(&options.expert, options.item.clone());
    let own_study = covariates.map(|other| study.apart_from(other, ratings));
    let (ratings, mut notes) =
        read_ratings(ratings, own_study.as_ref().unwrap_or(study), &columns, options.min_ratings)?;
    let table = ratings.table();
    let target = options.target.as_ref().map(|name| table.position(name)).transpose()?;
    let constraints = study.constraints(table, options.max_parents)?;
    let covariates = covariates
        .map(|sheet| read_covariates(sheet, study, &options.expert, &ratings))
        .transpose()?;
    notes.extend(covariates.iter().flat_map(|reading| reading.notes.clone()));
    notes.extend(gap_note(table, "each expert's network uses the answers that were given"));
    let clusters = options.clusters.ok_or_else(|| {
        Error::request(
            "the published method does not choose the number of schools; give --clusters K",
        )
    })?;

    let consensus =
        published_consensus(&ratings, clusters, &constraints, &options.published(), monitor)?;
    monitor.report("describing the schools", 0, None)?;
    Describer { ratings: &ratings, consensus: &consensus }.describe(
        options,
        target,
        covariates.as_ref().map(|reading| &reading.table),
        notes,
    )
}
