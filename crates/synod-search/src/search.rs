//! The learners.

use synod_data::{Cancelled, Monitor};
use synod_graph::{Constraints, Dag};
use synod_score::Scorer;

use crate::moves::Change;
use crate::position::Position;
use crate::tabu::{self, TabuOptions};

/// A way to search. Each starts from the required arcs and breaks ties by the names of variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Greedy thick thinning: add the best arc while one helps, then delete likewise.
    ThickThinning,
    /// Make the best addition, deletion or reversal while one helps.
    HillClimbing,
    /// Climb, then keep moving downhill if need be, and return the best graph seen.
    Tabu(TabuOptions),
}

/// The best graph that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// The graph.
    pub dag: Dag,
    /// Its score.
    pub score: f64,
}

impl Search {
    /// Runs the search. The constraints must have one node for each variable of the scorer.
    pub fn run(
        self,
        scorer: &mut Scorer<'_>,
        constraints: &Constraints,
        monitor: Monitor<'_>,
    ) -> Result<Found, Cancelled> {
        let mut position = Position::new(scorer, constraints, monitor)?;
        match self {
            Self::ThickThinning => {
                position.climb(&[Change::Add])?;
                position.climb(&[Change::Delete])?;
            }
            Self::HillClimbing => position.climb(&Change::ALL)?,
            Self::Tabu(options) => {
                position.climb(&Change::ALL)?;
                return tabu::walk(&mut position, options);
            }
        }
        Ok(position.found())
    }
}
