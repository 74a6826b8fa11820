//! Finding a structure that scores well.
//!
//! Each learner takes a [`Scorer`](synod_score::Scorer) and [`Constraints`](synod_graph::Constraints)
//! and returns a [`Found`]. [`Search`] chooses among them. [`Averaging`] draws graphs from the
//! posterior instead, and a [`Posterior`] gives each arc's probability.
//!
//! ```
//! use synod_data::{Column, Index, Monitor, Table, Variable};
//! use synod_graph::Constraints;
//! use synod_score::{Score, Scorer};
//! use synod_search::Search;
//!
//! let column = |name| Column::categorical(Variable::new(name, ["no", "yes"])?, vec![0, 0, 0, 1, 1, 1]);
//! let index = Index::new(&Table::new(vec![column("rain")?, column("wet")?])?);
//! let mut scorer = Scorer::new(&index, Score::Bic)?;
//! let found = Search::HillClimbing.run(&mut scorer, &Constraints::none(2), Monitor::default())?;
//! assert!(found.dag.adjacent(0, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod average;
mod essential;
mod family;
mod found;
mod hill_climb;
mod joint;
mod moves;
mod position;
mod posterior;
mod sampler;
mod search;
mod sparse;
mod tabu;

pub use average::{Averaged, Averaging, plausible_graphs};
pub use found::Found;
pub use posterior::{Posterior, SamplerOptions};
pub use search::Search;
pub use tabu::TabuOptions;

// For Synod's other crates only.
#[doc(hidden)]
pub use essential::essential_graphs;
