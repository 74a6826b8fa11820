//! What a study says about the graph.

use std::collections::BTreeSet;

use synod_data::Table;
use synod_graph::{Constraints, Knowledge};

use super::{Mention, Study};
use crate::ReadError;

/// From, to.
pub(super) type Arc = [Mention; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Structure {
    pub(super) max_parents: Option<usize>,
    pub(super) roots: Vec<Mention>,
    pub(super) tiers: Vec<Vec<Mention>>,
    pub(super) require: Vec<Arc>,
    pub(super) forbid: Vec<Arc>,
    pub(super) orient: Vec<Arc>,
    pub(super) latent: Vec<Latent>,
}

#[derive(Clone, Debug)]
pub(super) struct Latent {
    pub(super) name: Mention,
    pub(super) children: Vec<Mention>,
}

impl Structure {
    /// Every mention of a column.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &Mention> {
        let ends = self.require.iter().chain(&self.forbid).chain(&self.orient).flatten();
        let children = self.latent.iter().flat_map(|latent| &latent.children);
        self.roots.iter().chain(self.tiers.iter().flatten()).chain(ends).chain(children)
    }
}

impl Study {
    /// The constraints on the columns of `table`. `max_parents` overrides the study's limit.
    ///
    /// A column that was left out of the table cannot break a ban, so only requiring it is an error.
    pub fn constraints(
        &self,
        table: &Table,
        max_parents: Option<usize>,
    ) -> Result<Constraints, ReadError> {
        let node = |mention: &Mention| table.position(&mention.name).ok();
        let structure = &self.structure;
        let mut knowledge = Knowledge::default();
        knowledge.max_parents = max_parents.or(structure.max_parents);
        knowledge.roots = structure.roots.iter().filter_map(node).collect();
        knowledge.tiers =
            structure.tiers.iter().map(|tier| tier.iter().filter_map(node).collect()).collect();
        knowledge.forbid =
            structure.forbid.iter().filter_map(|[from, to]| node(from).zip(node(to))).collect();
        for [from, to] in &structure.require {
            knowledge.require.push((self.node(table, from)?, self.node(table, to)?));
        }
        Constraints::new(&table.names(), &knowledge).map_err(|conflict| self.error(None, conflict))
    }

    /// The columns of `table` that are listed under `roots`, ascending.
    #[doc(hidden)]
    pub fn roots(&self, table: &Table) -> Vec<usize> {
        let listed = self.structure.roots.iter();
        let roots: BTreeSet<_> =
            listed.filter_map(|root| table.position(&root.name).ok()).collect();
        roots.into_iter().collect()
    }

    /// The `(from, to)` directions that the user gives to edges which the data leave undirected.
    pub fn orientations(
        &self,
        table: &Table,
        constraints: &Constraints,
    ) -> Result<Vec<(usize, usize)>, ReadError> {
        let mut stated = constraints.required().clone();
        let mut arcs = Vec::new();
        for [from, to] in &self.structure.orient {
            let arc = (self.node(table, from)?, self.node(table, to)?);
            let conflict = |with: String| {
                self.error(
                    Some(from.line),
                    format!(
                        "the orientation {} -> {} {with}; remove one of the statements",
                        from.name, to.name
                    ),
                )
            };
            stated.add_arc(arc.0, arc.1).map_err(|cycle| {
                conflict(format!("closes the cycle {}", cycle.describe(&table.names())))
            })?;
            if !constraints.allows(arc.0, arc.1) {
                return Err(conflict("is ruled out by `forbid`, `tiers` or `roots`".to_owned()));
            }
            arcs.push(arc);
        }
        Ok(arcs)
    }

    /// Each latent variable that the user adds, with its children.
    pub fn latents(&self, table: &Table) -> Result<Vec<(String, Vec<usize>)>, ReadError> {
        let mut latents = Vec::<(String, _)>::new();
        for Latent { name: Mention { name, line }, children } in &self.structure.latent {
            if table.position(name).is_ok() || latents.iter().any(|(other, _)| other == name) {
                return Err(self.error(
                    Some(*line),
                    format!("the name `{name}` is taken; give the latent variable another"),
                ));
            }
            latents.push((
                name.clone(),
                children.iter().map(|child| self.node(table, child)).collect::<Result<_, _>>()?,
            ));
        }
        Ok(latents)
    }

    pub(super) fn node(
        &self,
        table: &Table,
        Mention { name, line }: &Mention,
    ) -> Result<usize, ReadError> {
        let left_out = |_| {
            self.error(Some(*line), format!("`{name}` is needed here, but its column is left out; keep it or remove this statement"))
        };
        table.position(name).map_err(left_out)
    }
}
