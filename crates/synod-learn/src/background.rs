//! What is known about the graph before the data are seen.

use std::sync::Arc;

use synod_data::Table;
use synod_graph::{Constraints, Edge, Knowledge};
use synod_infer::GraphRecord;
use synod_prior::{ArcPrior, Reference};

use crate::{LearnError, Note, Prior, ReferenceName};

/// Background knowledge about the graph of one table. A node is the [position](Table::position) of a column.
#[derive(Clone, Debug)]
pub struct Background {
    /// The columns of the table that it is about.
    names: Vec<String>,
    pub(crate) constraints: Constraints,
    /// The nodes that were declared to have no parents, ascending.
    pub(crate) roots: Vec<usize>,
    /// The `(from, to)` directions to give to edges that the data leave undirected.
    pub(crate) orientations: Vec<(usize, usize)>,
    /// The statements behind the constraints, and the latent variables, for a model to remember.
    knowledge: Knowledge,
    latent: Vec<(String, Vec<usize>)>,
    pub(crate) beliefs: Option<Arc<Prior>>,
    /// What was said when the beliefs were read. A result lists it among its own notes.
    pub(crate) notes_on_beliefs: Vec<Note>,
}

impl Background {
    /// Nothing is known.
    pub fn none(table: &Table) -> Self {
        Self::of_checked(table, Constraints::none(table.columns().len()), Knowledge::default())
    }

    /// Required and forbidden arcs, tiers, roots and a parent limit. Fails if no graph meets them all.
    pub fn new(table: &Table, knowledge: &Knowledge) -> Result<Self, LearnError> {
        let arcs = knowledge.require.iter().chain(&knowledge.forbid);
        let ends = arcs.flat_map(|(from, to)| [from, to]);
        let mut nodes = ends.chain(&knowledge.roots).chain(knowledge.tiers.iter().flatten());
        if nodes.any(|&node| node >= table.columns().len()) {
            return Err(LearnError::KnowledgeOfAnotherTable);
        }
        Ok(Self::of_checked(table, Constraints::new(&table.names(), knowledge)?, knowledge.clone()))
    }

    /// From constraints that are already checked, and the `knowledge` behind them.
    #[doc(hidden)]
    pub fn of_checked(table: &Table, constraints: Constraints, knowledge: Knowledge) -> Self {
        let mut roots = knowledge.roots.clone();
        roots.sort_unstable();
        roots.dedup();
        Self {
            names: table.names().into_iter().map(str::to_owned).collect(),
            constraints,
            roots,
            orientations: Vec::new(),
            knowledge,
            latent: Vec::new(),
            beliefs: None,
            notes_on_beliefs: Vec::new(),
        }
    }

    /// The constraints, on which a prior over features is built.
    pub fn constraints(&self) -> &Constraints {
        &self.constraints
    }

    /// The expert's beliefs, if any were added.
    pub fn beliefs(&self) -> Option<&Prior> {
        self.beliefs.as_deref()
    }

    /// Adds an expert's beliefs about the columns of the table, in their order. They bring their own reference
    /// prior, and their certain arcs become constraints. The `notes` on them are passed on in the result.
    pub fn with_beliefs(mut self, beliefs: Prior, notes: Vec<String>) -> Result<Self, LearnError> {
        let is_about_the_table = match &beliefs {
            Prior::Features(prior) => prior.beliefs().variables() == self.names,
            Prior::Arcs(prior) => prior.node_count() == self.names.len(),
        };
        if !is_about_the_table {
            return Err(LearnError::KnowledgeOfAnotherTable);
        }
        let names: Vec<_> = self.names.iter().map(String::as_str).collect();
        beliefs.add_certainties(&mut self.constraints, &names)?;
        self.beliefs = Some(Arc::new(beliefs));
        self.notes_on_beliefs = notes.into_iter().map(Note::OnPrior).collect();
        Ok(self)
    }

    /// Adds `(from, to)` directions for edges that the data leave undirected. The constraints must allow them.
    #[doc(hidden)]
    #[must_use]
    pub fn with_orientations(self, orientations: Vec<(usize, usize)>) -> Self {
        Self { orientations, ..self }
    }

    /// Adds unmeasured variables, each with its children. Learners ignore them, and a model remembers them.
    #[doc(hidden)]
    #[must_use]
    pub fn with_latent(self, latent: Vec<(String, Vec<usize>)>) -> Self {
        Self { latent, ..self }
    }

    /// A record of these `edges`, each with its confidence, and of all that was known beforehand.
    pub(crate) fn record(&self, edges: Vec<(Edge, Option<f64>)>) -> GraphRecord {
        let mut record = GraphRecord::default();
        record.edges = edges;
        record.knowledge.clone_from(&self.knowledge);
        record.orientations.clone_from(&self.orientations);
        record.latent.clone_from(&self.latent);
        record
    }

    /// The beliefs, or else the `reference` alone. `None` is the uniform prior.
    pub(crate) fn prior_or(&self, reference: ReferenceName) -> Option<Arc<Prior>> {
        match (&self.beliefs, reference) {
            (Some(beliefs), _) => Some(Arc::clone(beliefs)),
            (None, ReferenceName::Sparse) => {
                let sparse = ArcPrior::neutral(self.names.len(), Reference::Sparse);
                Some(Arc::new(Prior::Arcs(sparse)))
            }
            (None, ReferenceName::Uniform) => None,
        }
    }

    pub(crate) fn check_columns(&self, table: &Table) -> Result<(), LearnError> {
        if table.row_count() == 0 {
            return Err(LearnError::EmptyTable);
        }
        if table.names() != self.names {
            return Err(LearnError::KnowledgeOfAnotherTable);
        }
        Ok(())
    }
}
