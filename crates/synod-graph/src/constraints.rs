//! What the user knows about the structure, checked once and honoured by every learner.

use crate::bit_matrix::BitMatrix;
use crate::{Dag, Edge, Pdag};

/// Statements about a structure, as given. Arcs are `(from, to)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Knowledge {
    /// Arcs that must be present.
    pub require: Vec<(usize, usize)>,
    /// Arcs that must be absent. The opposite arc stays possible.
    pub forbid: Vec<(usize, usize)>,
    /// Groups in order: no arc runs into an earlier group. A node in no group is free.
    pub tiers: Vec<Vec<usize>>,
    /// Nodes without parents.
    pub roots: Vec<usize>,
    /// The most parents that a node may have.
    pub max_parents: Option<usize>,
}

/// Statements that no graph can meet together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Conflict(String);

/// [`Knowledge`] that at least one DAG meets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraints {
    required: Dag,
    forbidden: BitMatrix,
    max_parents: usize,
    /// For each node, its required parents that the limit does not count.
    uncounted: Vec<usize>,
}

impl Constraints {
    /// Allows every DAG on `nodes` nodes.
    pub fn none(nodes: usize) -> Self {
        Self {
            required: Dag::new(nodes),
            forbidden: BitMatrix::new(nodes),
            max_parents: usize::MAX,
            uncounted: vec![0; nodes],
        }
    }

    /// Checks `knowledge` about the nodes called `names`.
    pub fn new(names: &[impl AsRef<str>], knowledge: &Knowledge) -> Result<Self, Conflict> {
        let name = |node: usize| names[node].as_ref();
        let required = match Dag::from_arcs(names.len(), knowledge.require.iter().copied()) {
            Ok(required) => required,
            Err(cycle) => {
                let cycle = cycle.describe(names);
                return Err(Conflict(format!(
                    "the required arcs form the cycle {cycle}; remove one of them"
                )));
            }
        };
        let max_parents = knowledge.max_parents.unwrap_or(usize::MAX);
        check_parent_limit(names, &required, max_parents)?;
        check_tiers(names, &knowledge.tiers)?;

        let mut forbidden = BitMatrix::new(names.len());
        for Ban { from, to, reason } in bans(knowledge, names.len()) {
            if required.has_arc(from, to) {
                let arc = format!("{} -> {}", name(from), name(to));
                return Err(Conflict(format!(
                    "the required arc {arc} {reason}; remove one of the two statements"
                )));
            }
            forbidden.set(from, to);
        }
        for (from, to) in required.arcs() {
            forbidden.set(to, from);
        }
        Ok(Self { required, forbidden, max_parents, uncounted: vec![0; names.len()] })
    }

    /// These constraints and, as well, the arcs that `more` requires and forbids.
    pub fn and(&self, names: &[impl AsRef<str>], more: &Knowledge) -> Result<Self, Conflict> {
        let mut all = more.clone();
        all.require.extend(self.required.arcs());
        all.forbid
            .extend(all_cells(names.len()).filter(|&(from, to)| self.forbidden.get(from, to)));
        all.max_parents = Some(self.max_parents);
        Self::new(names, &all)
    }

    /// These constraints with `arcs` required too, but outside the parent limit, which becomes
    /// `usual_limit` if there was none.
    pub fn with_uncounted(
        &self,
        names: &[impl AsRef<str>],
        arcs: &[(usize, usize)],
        usual_limit: usize,
    ) -> Result<Self, Conflict> {
        let unlimited = Self { max_parents: usize::MAX, ..self.clone() };
        let mut all =
            unlimited.and(names, &Knowledge { require: arcs.to_vec(), ..Knowledge::default() })?;
        all.max_parents =
            if self.max_parents == usize::MAX { usual_limit } else { self.max_parents };
        for &(_, to) in arcs {
            all.uncounted[to] += 1;
        }
        Ok(all)
    }

    /// The most parents of `node`, with those that the limit does not count.
    #[inline]
    pub fn max_parents_of(&self, node: usize) -> usize {
        self.max_parents.saturating_add(self.uncounted[node])
    }

    /// The smallest graph that meets the constraints: just the required arcs.
    pub fn required(&self) -> &Dag {
        &self.required
    }

    /// Whether the arc `from -> to` may be present.
    #[inline]
    pub fn allows(&self, from: usize, to: usize) -> bool {
        from != to && !self.forbidden.get(from, to)
    }

    /// Whether an arc between the two may be present in at least one direction.
    #[inline]
    pub fn allows_edge(&self, a: usize, b: usize) -> bool {
        self.allows(a, b) || self.allows(b, a)
    }

    /// These constraints, with arcs allowed only where `skeleton` has an edge or they are required.
    #[must_use]
    pub fn within(&self, skeleton: &Pdag) -> Self {
        let mut narrowed = self.clone();
        for (from, to) in all_cells(self.required.node_count()) {
            if !skeleton.adjacent(from, to) && !self.required.has_arc(from, to) {
                narrowed.forbidden.set(from, to);
            }
        }
        narrowed
    }

    /// Removes and returns the arcs that exceed the parent limit. `edges` come in order of trust.
    pub fn trim_parents(&self, edges: &mut Vec<Edge>) -> Vec<Edge> {
        let mut parent_counts: Vec<_> =
            (0..self.required.node_count()).map(|node| self.required.parents(node).len()).collect();
        let mut kept = Vec::new();
        let mut removed = Vec::new();
        for &edge in edges.iter() {
            let adds_parent = edge.directed && !self.required.has_arc(edge.from, edge.to);
            parent_counts[edge.to] += usize::from(adds_parent);
            if adds_parent && parent_counts[edge.to] > self.max_parents {
                removed.push(edge);
            } else {
                kept.push(edge);
            }
        }
        *edges = kept;
        removed
    }

    /// The most parents that a node may have; `usize::MAX` without a limit.
    pub fn max_parents(&self) -> usize {
        self.max_parents
    }

    /// Whether `dag` meets every constraint.
    pub fn admits(&self, dag: &Dag) -> bool {
        self.required.arcs().all(|(from, to)| dag.has_arc(from, to))
            && dag.arcs().all(|(from, to)| self.allows(from, to))
            && (0..dag.node_count())
                .all(|node| dag.parents(node).len() <= self.max_parents_of(node))
    }
}

fn check_parent_limit(
    names: &[impl AsRef<str>],
    required: &Dag,
    max_parents: usize,
) -> Result<(), Conflict> {
    for (node, name) in names.iter().enumerate() {
        let count = required.parents(node).len();
        if count > max_parents {
            let name = name.as_ref();
            return Err(Conflict(format!(
                "`{name}` has {count} required parents but the parent limit is {max_parents}; \
                 raise the limit or require fewer"
            )));
        }
    }
    Ok(())
}

fn check_tiers(names: &[impl AsRef<str>], tiers: &[Vec<usize>]) -> Result<(), Conflict> {
    let mut members = tiers.concat();
    members.sort_unstable();
    if let Some(pair) = members.windows(2).find(|pair| pair[0] == pair[1]) {
        let name = names[pair[0]].as_ref();
        return Err(Conflict(format!("`{name}` is listed twice in the tiers; keep it in one")));
    }
    Ok(())
}

/// Every `(from, to)`, including each node with itself.
fn all_cells(nodes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..nodes).flat_map(move |from| (0..nodes).map(move |to| (from, to)))
}

/// An arc that is ruled out.
struct Ban {
    from: usize,
    to: usize,
    /// Completes the message "the required arc a -> b …".
    reason: &'static str,
}

/// Every arc that `knowledge` rules out. Tiers can rule out millions, so they are not collected.
fn bans(knowledge: &Knowledge, nodes: usize) -> impl Iterator<Item = Ban> {
    let stated =
        knowledge.forbid.iter().map(|&(from, to)| Ban { from, to, reason: "is also forbidden" });
    let into_root =
        move |&to: &usize| (0..nodes).map(move |from| Ban { from, to, reason: "points at a root" });
    let into_earlier_tiers = |tier: usize| {
        let earlier = knowledge.tiers[..tier].iter().flatten();
        let members = &knowledge.tiers[tier];
        let reason = "runs against the tiers";
        earlier.flat_map(move |&to| members.iter().map(move |&from| Ban { from, to, reason }))
    };
    stated
        .chain(knowledge.roots.iter().flat_map(into_root))
        .chain((0..knowledge.tiers.len()).flat_map(into_earlier_tiers))
}
