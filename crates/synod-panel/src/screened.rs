//! The ratings of a panel, with and without the raters who are no better than chance.

use synod_analysis::Error;
use synod_experts::Ratings;
use synod_raters::{Screening, screen_raters};

use crate::choices::PanelMethod;
use crate::options::PanelOptions;

pub(crate) struct ScreenedRatings {
    pub(crate) all: Ratings,
    /// `None` unless there are items that several raters saw.
    pub(crate) screening: Option<Screening>,
    /// `None` if nobody is left out of the schools.
    reliable: Option<Ratings>,
}

impl ScreenedRatings {
    pub(crate) fn new(all: Ratings, options: &PanelOptions) -> Result<Self, Error> {
        let has_several_raters = |item: usize| {
            let rows = all.rows_on(item);
            rows.iter().any(|&row| all.expert_of(row) != all.expert_of(rows[0]))
        };
        let screening = (0..all.items().len()).any(has_several_raters).then(|| screen_raters(&all));
        let mut kept = Vec::from_iter(0..all.experts().len());
        kept.retain(|&rater| screening.as_ref().is_none_or(|found| !found.is_unreliable[rater]));
        // The published method is repeated as it was published, with everyone.
        let leaves_out = options.method == PanelMethod::Refined
            && (options.clusters.unwrap_or(1)..all.experts().len()).contains(&kept.len());
        let reliable = leaves_out.then(|| all.select(&all.rows_of_all(&kept))).transpose()?;
        Ok(Self { all, screening, reliable })
    }

    /// Those that the schools are found from.
    pub(crate) fn for_schools(&self) -> &Ratings {
        self.reliable.as_ref().unwrap_or(&self.all)
    }

    pub(crate) fn leaves_any_out(&self) -> bool {
        self.reliable.is_some()
    }
}
