//! What Synod's commands share.
//!
//! A command fails with an [`Error`], or returns something that implements [`CommandResult`]. Through that one
//! trait a front end gets the JSON, the summary, the tables, the figure, the report, the model and the saved
//! files of any result.
//!
//! ```
//! use synod_analysis::{CommandResult, Error, Monitor};
//!
//! /// A whole front end: it prints any result and saves it.
//! fn deliver(result: &dyn CommandResult, folder: &std::path::Path) -> Result<(), Error> {
//!     println!("{result}");
//!     for note in result.notes() {
//!         eprintln!("note: {note}");
//!     }
//!     Ok(result.files(folder, Monitor::default())?.write()?)
//! }
//! ```

mod background;
mod beliefs;
mod choice;
mod drawing;
mod error;
mod feature_graph;
mod feature_words;
mod folders;
mod grid;
mod matching;
mod methods;
mod naming;
mod report;
mod result;
mod saving;
mod what_if;

pub use beliefs::PriorOptions;
pub use choice::{Choice, PoolName};
pub use drawing::draw;
pub use error::Error;
pub use feature_graph::{FeatureGraph, FeatureIndependence};
pub use result::{AsJson, CommandResult};
pub use saving::{SavedTable, to_json};

// The types of other crates that the signatures here use.
pub use {
    synod_data::{Cancelled, Monitor},
    synod_infer::{Model, QueryError},
    synod_io::{Files, ReadError, Source, WriteError},
    synod_learn::ReferenceName,
    synod_report::Page,
    synod_words::Hint,
};

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    background::{background_of, latents_of},
    beliefs::{BeliefReading, reference_in_words, shown_levels},
    drawing::graph_of,
    feature_words::{meaning, meaning_at, meanings_in, statement},
    folders::files_in,
    grid::Grid,
    matching::{Matched, check_acyclic, match_graph, match_graph_with},
    methods::{gaps_in_words, knowledge_in_words, score_in_words, test_in_words},
    naming::{name_marginals, name_states, positions_in, sentences},
    report::{MOST_EDGES, MOST_ROWS, citations, finish_report, quote_inputs},
    saving::{analysis_files, convergence_notes, report_files},
    what_if::add_what_if,
};

/// The version that a result records.
#[doc(hidden)]
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
