//! Synod's commands on a panel of experts: who thinks alike, and what they agree on.
//!
//! [`panel`] takes a [`Sheet`] of ratings and [`PanelOptions`], and [`panel_of_networks`] takes networks that
//! the experts built themselves. Both return a [`PanelResult`]: the schools of thought, each a [`Cluster`],
//! and their consensus as one [`Model`]. What to know before trusting it comes back as a [`PanelWarning`].
//!
//! ```
//! use synod_panel::{Dialect, Monitor, PanelOptions, Sheet, Source, Study, panel};
//!
//! // Four experts draw the line between small and large in two different places.
//! let mut csv = String::from("expert,item,size\n");
//! for (expert, line) in [("Ann", 10), ("Bo", 11), ("Cy", 30), ("Di", 31)] {
//!     for item in 0..40 {
//!         let size = if item < line { "small" } else { "large" };
//!         csv += &format!("{expert},{item},{size}\n");
//!     }
//! }
//! let ratings = Sheet::parse(&Source::new("ratings.csv", csv)?, &Dialect::default())?;
//!
//! let mut options = PanelOptions::new("expert");
//! options.item = Some("item".to_owned());
//! options.clusters = Some(2);
//! let result = panel(&ratings, &Study::default(), None, &options, Monitor::default())?;
//! assert!(result.clusters.iter().any(|school| school.members == ["Ann", "Bo"]));
//! # Ok::<(), synod_panel::Error>(())
//! ```
//!
//! [`place`] finds the school of a new expert, and [`demo`] analyses a simulated panel. Where each expert has
//! a file, [`join_ratings`] and [`named_models`] gather them. Every result is a [`CommandResult`].

mod choices;
mod demo;
mod describe;
mod gather;
mod options;
mod place;
mod result;
mod run;
mod screened;
mod views;
mod warning;

pub use choices::{LayoutName, PanelMethod, RepeatsName, RepresentativeName};
pub use demo::{DemoResult, demo};
pub use gather::{join_ratings, model_files, named_models, rating_files};
pub use options::PanelOptions;
pub use place::{PlaceOptions, PlaceResult, Placement, place, place_with};
pub use result::{
    AgreementCoefficients, AnswerIntervals, AssociationMeasure, AttributeAgreement, Cluster,
    CovariateAssociation, DefiningAnswer, DefiningSign, ExpertArcFrequency, ExpertComponents,
    ItemConsensus, ItemLabel, ItemVerdict, MeasurementLevel, PanelExpert, PanelResult,
    RaterConfusion, RaterLeaning, RaterReliability, RatingLoading, SchoolDistinction,
    SchoolEvidence, SelfAgreement, SplittingItem, StateDefinition, TargetDefinitions,
};
pub use run::{panel, panel_of_networks};
pub use warning::PanelWarning;

// The types of other crates that the signatures here use.
pub use {
    indexmap::IndexMap,
    synod_analysis::{CommandResult, Error, PoolName, SavedTable},
    synod_data::Monitor,
    synod_infer::{Model, Unconverged},
    synod_io::{Dialect, Files, Sheet, Source, Study},
    synod_learn::{Marginals, NamedEdge},
    synod_report::Page,
};
