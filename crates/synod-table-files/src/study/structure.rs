//! What a study says about the graph.

use std::collections::BTreeSet;

use synod_data::Table;
use synod_files::ReadError;
use synod_graph::{Constraints, Knowledge};

use super::{ArcList, Mention, Study};

/// The `[structure]` and `[[latent]]` sections of a study file.
#[derive(Clone, Debug, Default)]
pub(super) struct Structure {
    pub(super) max_parents: Option<usize>,
    pub(super) roots: Vec<Mention>,
    pub(super) tiers: Vec<Vec<Mention>>,
    pub(super) require: Vec<NamedArc>,
    pub(super) forbid: Vec<NamedArc>,
    pub(super) orient: Vec<NamedArc>,
    pub(super) latent: Vec<Latent>,
    /// The arcs from other files.
    pub(super) lists: Vec<ArcList>,
}

#[derive(Clone, Debug)]
pub(super) struct NamedArc {
    pub(super) from: Mention,
    pub(super) to: Mention,
}

#[derive(Clone, Debug)]
pub(super) struct Latent {
    pub(super) name: Mention,
    pub(super) children: Vec<Mention>,
}

impl Structure {
    /// Every mention of a column.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &Mention> {
        let arcs = self.require.iter().chain(&self.forbid).chain(&self.orient);
        let ends = arcs.flat_map(|arc| [&arc.from, &arc.to]);
        let children = self.latent.iter().flat_map(|latent| &latent.children);
        let in_tiers = self.tiers.iter().flatten().filter(|mention| !mention.is_the_rest());
        self.roots.iter().chain(in_tiers).chain(ends).chain(children)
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
        let knowledge = self.knowledge(table, max_parents)?;
        Constraints::new(&table.names(), &knowledge)
            .map_err(|conflict| self.conflict_error(conflict))
    }

    /// The statements behind those constraints, not yet checked against each other.
    #[doc(hidden)]
    pub fn knowledge(
        &self,
        table: &Table,
        max_parents: Option<usize>,
    ) -> Result<Knowledge, ReadError> {
        let node = |mention: &Mention| table.position(&mention.name).ok();
        let structure = &self.structure;
        let mut knowledge = Knowledge::default();
        knowledge.max_parents = max_parents.or(structure.max_parents);
        knowledge.roots = structure.roots.iter().filter_map(node).collect();
        knowledge.tiers = self.tiers(table);
        knowledge.forbid =
            structure.forbid.iter().filter_map(|arc| node(&arc.from).zip(node(&arc.to))).collect();
        for arc in &structure.require {
            knowledge.require.push(self.required_ends(table, arc)?);
        }
        for list in &structure.lists {
            list.add_to(&mut knowledge, table)?;
        }
        Ok(knowledge)
    }

    /// The names in the statements on structure that are no columns of `table`, sorted.
    #[doc(hidden)]
    pub fn names_outside(&self, table: &Table) -> BTreeSet<&str> {
        let names = self.structure.mentions().map(|mention| mention.name.as_str());
        let listed = self.arc_lists().iter().flat_map(ArcList::mentions).map(|(name, _)| name);
        names.chain(listed).filter(|name| table.position(name).is_err()).collect()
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
        for arc in &self.structure.orient {
            let (from, to) = self.required_ends(table, arc)?;
            let conflict = |reason: &str| {
                let message = format!(
                    "the orientation {} -> {} {reason}; remove one of the statements",
                    arc.from.name, arc.to.name
                );
                self.error(Some(arc.from.line), message)
            };
            if let Err(cycle) = stated.add_arc(from, to) {
                let cycle = cycle.describe(&table.names());
                return Err(conflict(&format!("closes the cycle {cycle}")));
            }
            if !constraints.allows(from, to) {
                return Err(conflict("is ruled out by `forbid`, `tiers` or `roots`"));
            }
            arcs.push((from, to));
        }
        Ok(arcs)
    }

    /// Each latent variable that the user adds, with its children.
    pub fn latents(&self, table: &Table) -> Result<Vec<(String, Vec<usize>)>, ReadError> {
        let mut latents = Vec::<(String, _)>::new();
        for Latent { name: Mention { name, line }, children } in &self.structure.latent {
            if table.position(name).is_ok() || latents.iter().any(|(other, _)| other == name) {
                let message =
                    format!("the name `{name}` is taken; give the latent variable another");
                return Err(self.error(Some(*line), message));
            }
            let children = children.iter().map(|child| self.required_column(table, child));
            latents.push((name.clone(), children.collect::<Result<_, _>>()?));
        }
        Ok(latents)
    }

    fn required_ends(&self, table: &Table, arc: &NamedArc) -> Result<(usize, usize), ReadError> {
        Ok((self.required_column(table, &arc.from)?, self.required_column(table, &arc.to)?))
    }
}
