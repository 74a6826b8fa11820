//! The learners.

use synod_data::{Cancelled, Monitor};
use synod_graph::Constraints;
use synod_score::{Scorer, StructurePrior, Uniform};

use crate::found::Found;
use crate::hill_climb::{climb, climb_and_slide};
use crate::moves::{Change, TOLERANCE};
use crate::position::Position;
use crate::sampler::Slider;
use crate::tabu::{self, TabuOptions};

/// A way to search. Each starts from the required arcs and breaks ties by the names of variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Greedy thick thinning: add the best arc while one helps, then delete likewise.
    ThickThinning,
    /// Make the best addition, deletion or reversal while one helps, also from equivalent graphs
    /// and from those that sliding a node past its neighbours leads to.
    HillClimbing,
    /// Climb, then keep moving downhill if need be, and return the best graph seen.
    Tabu(TabuOptions),
}

impl Search {
    /// Runs the search. The constraints must have one node for each variable of the scorer.
    pub fn run(
        self,
        scorer: &mut Scorer<'_>,
        constraints: &Constraints,
        monitor: Monitor<'_>,
    ) -> Result<Found, Cancelled> {
        self.run_with_prior(scorer, &Uniform, constraints, monitor)
    }

    /// Seeks the graph with the highest posterior. The constraints must admit the prior's own start.
    ///
    /// A feature such as a hub can lie several losing moves away. So with a prior on whole graphs the
    /// search also starts from one that the prior favours, and from the best graph without the prior.
    pub fn run_with_prior(
        self,
        scorer: &mut Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
        monitor: Monitor<'_>,
    ) -> Result<Found, Cancelled> {
        let mut starts = vec![constraints.required().clone()];
        if let Some(mut joint) = prior.joint() {
            starts.push(joint.start());
            starts.push(self.run(scorer, constraints, monitor)?.dag);
            starts.dedup();
            starts.retain(|dag| joint.ln_weight(&dag.into()).is_finite());
        }
        let mut slider = Slider::new(scorer, prior, constraints, monitor);
        let mut best: Option<Found> = None;
        for start in starts {
            let position = Position::new(start, scorer, prior, constraints, monitor)?;
            let found = self.run_from(position, &mut slider)?;
            let is_no_better =
                best.as_ref().is_some_and(|best| found.score <= best.score + TOLERANCE);
            if !is_no_better {
                best = Some(found);
            }
        }
        Ok(best.expect("a prior allows its own start"))
    }

    fn run_from(
        self,
        mut position: Position<'_, '_>,
        slider: &mut Slider<'_, '_>,
    ) -> Result<Found, Cancelled> {
        match self {
            Self::ThickThinning => {
                climb(&mut position, &[Change::Add])?;
                climb(&mut position, &[Change::Delete])?;
                Ok(position.found())
            }
            Self::HillClimbing => climb_and_slide(&mut position, slider),
            Self::Tabu(options) => {
                let local_optimum = climb_and_slide(&mut position, slider)?;
                tabu::search(local_optimum, &mut position, options)
            }
        }
    }
}
