//! The schools of thought in a panel of experts, and one multinet that holds them all.
//!
//! [`Ratings`] are what the experts said, under the [`SkipLogic`] of their form.
//! [`refined_consensus`] goes from there to a [`Consensus`]; [`published_consensus`] does so as
//! López-Cruz, Larrañaga, DeFelipe and Bielza (2014) did. Some steps can also be used alone:
//! [`Distribution`], [`Pool`] and [`cluster`].
//!
//! ```
//! use synod_data::Monitor;
//! use synod_experts::{Distribution, Pool, cluster};
//!
//! let opinions = [[9.0, 1.0], [2.0, 8.0], [8.0, 2.0]].map(|odds| Distribution::from_weights(&odds));
//! let schools = cluster(&opinions, 2, Pool::Logarithmic, 1, Monitor::default())?;
//! assert_eq!(schools[0].members, [0, 2]);
//! # Ok::<(), synod_experts::PanelError>(())
//! ```

mod agreement;
mod coefficients;
mod consensus;
mod contrast;
mod covariates;
mod definitions;
mod design;
mod distribution;
mod error;
mod evidence;
mod expert_map;
mod gap_patterns;
mod kmeans;
mod marginals;
mod partition;
mod pca;
mod placement;
mod published;
mod ratings;
mod refined;
mod repeats;
mod scale;
mod school;
mod signs;
mod skip_logic;
mod uncertainty;
mod vectors;
mod verdicts;

pub use agreement::{Agreement, ItemAnswers, overlap_between_schools};
pub use consensus::Consensus;
pub use contrast::{Contrast, contrasts};
pub use covariates::{Association, association};
pub use definitions::{Profile, Trait, profiles};
pub use distribution::{Distribution, Pool};
pub use error::PanelError;
pub use evidence::Evidence;
pub use kmeans::cluster;
pub use pca::{Component, principal_components};
pub use published::{PublishedOptions, Representative, published_consensus};
pub use ratings::Ratings;
pub use refined::{RefinedOptions, network_consensus, refined_consensus};
pub use school::School;
pub use skip_logic::{SkipLogic, SkipRule};
pub use uncertainty::{Intervals, Uncertainty};

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    coefficients::{
        Coefficient, Coefficients, ScaleAgreement, UndefinedAgreement, agreement_on_scale,
    },
    design::{DesignProblem, design_problem, enough_ratings},
    expert_map::{expert_components, heaviest_outcomes, loadings_by_state},
    gap_patterns::{GapPattern, gap_patterns},
    placement::{PlacementError, SchoolFit, place_experts},
    repeats::{AnswerPairs, Consistency, consistencies},
    scale::Scale,
    signs::{Sign, signs},
    verdicts::{AttributeVerdicts, ItemSplit, Verdict, Verdicts, item_verdicts},
};

/// The largest panel for which results are listed for each pair of experts.
pub const MOST_PAIRED_EXPERTS: usize = 200;
