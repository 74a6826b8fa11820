//! A prior over graphs of either kind, and what a search does with it.

use indexmap::IndexMap;
use synod_data::Index;
use synod_graph::{Constraints, Dag, Pdag};
use synod_prior::{ArcPrior, Feature, FeaturePrior, Reference};
use synod_score::{Score, Scorer, StructurePrior, Uniform};

use crate::{LearnError, ReferenceName};

/// For each variable or feature, the probability of each of its states.
pub type Marginals = IndexMap<String, IndexMap<String, f64>>;

/// A prior over graphs. It is complete: its arcs carry the charge of its reference prior.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub enum Prior {
    /// Beliefs about features of the graph.
    Features(FeaturePrior),
    /// A factor for each arc: a classic prior, or the sparse reference alone.
    Arcs(ArcPrior),
}

impl Prior {
    /// Requires the arcs that the prior is certain of, and forbids those that it rules out.
    #[doc(hidden)]
    pub fn add_certainties(
        &self,
        constraints: &mut Constraints,
        names: &[&str],
    ) -> Result<(), LearnError> {
        if let Self::Arcs(prior) = self {
            let both = constraints.and(names, &prior.certainties());
            *constraints = both.map_err(LearnError::PriorContradictsConstraints)?;
        }
        Ok(())
    }

    /// So many graphs drawn from the prior.
    #[doc(hidden)]
    pub fn draw(&self, count: usize, constraints: &Constraints, seed: u64) -> Vec<Dag> {
        match self {
            Self::Features(prior) => prior.draw(count),
            Self::Arcs(prior) => prior.draw(constraints, count, seed),
        }
    }

    /// The level of each feature in `dag`.
    #[doc(hidden)]
    pub fn levels_in(&self, dag: &Dag) -> IndexMap<String, String> {
        match self.structure().joint() {
            Some(mut joint) => name_levels(self.features(), joint.levels(&dag.into())),
            None => IndexMap::new(),
        }
    }

    pub(crate) fn structure(&self) -> &dyn StructurePrior {
        match self {
            Self::Features(prior) => prior,
            Self::Arcs(prior) => prior,
        }
    }

    pub(crate) fn features(&self) -> &[(String, Feature)] {
        match self {
            Self::Features(prior) => prior.beliefs().features(),
            Self::Arcs(_) => &[],
        }
    }

    fn reference(&self) -> Reference {
        match self {
            Self::Features(prior) => prior.reference(),
            Self::Arcs(prior) => prior.reference(),
        }
    }

    /// Adds the edges that the prior favours to `skeleton`, so that tests do not rule them out before a search.
    pub(crate) fn add_favoured_edges(&self, skeleton: &mut Pdag) {
        let prior = self.structure();
        let nodes = skeleton.node_count();
        // A result used as a prior lifts every arc that it ever saw above the sparse reference, most of them
        // barely. So an arc needs twice the reference's odds, or better than even odds.
        let favoured = (std::f64::consts::LN_2 - self.reference().arc_charge(nodes)).min(0.0);
        let believed = prior.joint().map(|joint| joint.start());
        for (from, to) in ordered_pairs(nodes) {
            let is_believed = believed.as_ref().is_some_and(|dag| dag.has_arc(from, to));
            if prior.ln_arc(from, to) > favoured || is_believed {
                skeleton.set_undirected(from, to);
            }
        }
    }

    /// In `class`, the essential graph of `dag`, directs each edge that the prior prefers as it is in `dag`.
    /// This compares whole equivalent graphs. Averaging has hundreds of graphs, and only turns the one arc.
    pub(crate) fn direct_preferred_edges(&self, dag: &Dag, class: &mut Pdag) {
        // Equivalent graphs have equally many arcs, so a reference prior prefers none of them.
        if matches!(self, Self::Arcs(prior) if prior.is_neutral()) {
            return;
        }
        let prior = self.structure();
        let mut joint = prior.joint();
        let mut ln_prior = |dag: &Dag| {
            let of_arcs: f64 = dag.arcs().map(|(from, to)| prior.ln_arc(from, to)).sum();
            of_arcs + joint.as_mut().map_or(0.0, |joint| joint.ln_weight(&dag.into()))
        };
        let ln_prior_of_dag = ln_prior(dag);
        let reversible: Vec<_> =
            dag.arcs().filter(|&(from, to)| class.has_undirected(from, to)).collect();
        let mut preferred = Vec::new();
        for &arc in &reversible {
            let rival = equivalent_with_reversed(arc, class, &reversible);
            if rival.is_some_and(|rival| ln_prior(&rival) < ln_prior_of_dag - 1e-9) {
                preferred.push(arc);
            }
        }
        for (from, to) in preferred {
            class.set_arc(from, to);
        }
    }
}

/// A DAG of `class` in which `arc` is reversed, and the `others` keep their direction as far as they can.
fn equivalent_with_reversed(
    (from, to): (usize, usize),
    class: &Pdag,
    others: &[(usize, usize)],
) -> Option<Dag> {
    let mut graph = class.clone();
    for &(from, to) in [(to, from)].iter().chain(others) {
        if graph.has_undirected(from, to) {
            graph.set_arc(from, to);
            graph.apply_meek_rules();
        }
    }
    graph.extension().ok()
}

/// Every `(from, to)` of two different nodes, by `from` and then by `to`.
pub fn ordered_pairs(nodes: usize) -> impl Iterator<Item = (usize, usize)> {
    let pairs = (0..nodes).flat_map(move |from| (0..nodes).map(move |to| (from, to)));
    pairs.filter(|(from, to)| from != to)
}

/// What a search takes for `prior`, of which `None` is the uniform one.
pub(crate) fn structure_of(prior: Option<&Prior>) -> &dyn StructurePrior {
    prior.map_or(&Uniform, Prior::structure)
}

pub(crate) fn reference_of(prior: Option<&Prior>) -> ReferenceName {
    prior.map_or(ReferenceName::Uniform, |prior| prior.reference().into())
}

/// A scorer to use with `prior`, so that no arc is charged by both.
pub(crate) fn scorer_under<'a>(
    prior: Option<&Prior>,
    index: &'a Index,
    score: Score,
) -> Result<Scorer<'a>, LearnError> {
    let scorer = Scorer::new(index, score)?;
    let is_sparse = reference_of(prior) == ReferenceName::Sparse;
    Ok(if is_sparse { scorer.under_sparse_prior() } else { scorer })
}

/// Each feature's name, with the name of its level among `levels`.
pub fn name_levels(features: &[(String, Feature)], levels: &[u8]) -> IndexMap<String, String> {
    let mut named = IndexMap::new();
    for ((name, feature), &level) in features.iter().zip(levels) {
        named.insert(name.clone(), feature.levels()[usize::from(level)].to_owned());
    }
    named
}

/// Each feature's name, with its margin by the names of its levels.
pub fn name_margins(features: &[(String, Feature)], margins: &[Vec<f64>]) -> Marginals {
    let paired = features.iter().zip(margins);
    paired.map(|((name, feature), margin)| (name.clone(), by_level(feature, margin))).collect()
}

/// The `margin` of one feature, by the names of its levels.
pub fn by_level(feature: &Feature, margin: &[f64]) -> IndexMap<String, f64> {
    feature.levels().into_iter().map(str::to_owned).zip(margin.iter().copied()).collect()
}

impl From<Reference> for ReferenceName {
    fn from(reference: Reference) -> Self {
        if reference == Reference::Sparse { Self::Sparse } else { Self::Uniform }
    }
}

impl From<ReferenceName> for Reference {
    fn from(name: ReferenceName) -> Self {
        match name {
            ReferenceName::Sparse => Self::Sparse,
            ReferenceName::Uniform => Self::Uniform,
        }
    }
}
