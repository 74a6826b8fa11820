//! What `adjust` returns. The fields are the keys of its JSON.

use serde::Serialize;
use synod_analysis::CommandResult;

/// The adjustment sets for the total effect of an exposure on an outcome.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AdjustResult {
    /// The version of Synod.
    pub version: String,
    /// The cause.
    pub exposure: String,
    /// What it may affect.
    pub outcome: String,
    /// Whether a directed path leads from the one to the other, in some DAG of the graph.
    pub has_path: bool,
    /// The valid sets from which nothing can be dropped, the smallest first. An empty set means that no
    /// adjustment is needed, and an empty list that no set is valid.
    pub minimal: Vec<Vec<String>>,
    /// Whether `minimal` is known to hold them all. If not, a note says why.
    pub complete: bool,
    /// The valid set that gives the most precise estimate, if any is valid.
    pub optimal: Option<Vec<String>>,
    /// The variables that pass the effect on.
    pub mediators: Vec<String>,
    /// The colliders, and their descendants, that open a path when added to one of the sets.
    pub colliders: Vec<String>,
    /// The other descendants of the mediators and of the outcome.
    pub descendants: Vec<String>,
    /// If no set is valid, the variables along a path that stays open.
    pub open_path: Option<Vec<String>>,
    /// If no set is valid for want of directions, the two ends of each edge that needs one.
    pub undecided: Vec<[String; 2]>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// What stands between each two variables of the open path.
    #[serde(skip)]
    pub(super) arrows: Vec<&'static str>,
    /// The latent variables on the open path.
    #[serde(skip)]
    pub(super) unmeasured: Vec<String>,
}

impl CommandResult for AdjustResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
