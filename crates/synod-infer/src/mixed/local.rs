//! The part of a network that bears on one question, with all that is observed already worked in.

use std::ops::Range;

use super::density::Density;
use super::finding::Finding;
use super::network::{MixedNetwork, append};

/// One node's density as a function of the hidden variables.
pub(super) struct Factor {
    pub(super) node: usize,
    /// Where its part of [`Local::bases`] is.
    base: Range<usize>,
    /// Where its part of [`Local::hidden_places`] is.
    hidden_places: Range<usize>,
}

/// The hidden variables that bear on a question, and the factors that involve them.
pub(super) struct Local<'n> {
    pub(super) network: &'n MixedNetwork,
    /// The value of each node: observed, or the current one of a hidden node.
    pub(super) values: Vec<f64>,
    /// The factors of the hidden nodes, each after its parents.
    pub(super) hidden: Vec<Factor>,
    /// The factors of the observed nodes.
    pub(super) observed: Vec<Factor>,
    /// For each node, the log weight of each of its states by soft evidence; empty or absent without any.
    ln_weights: Vec<Vec<f64>>,
    /// For one factor after another, its predictor with only the observed parents.
    bases: Vec<f64>,
    /// For one factor after another, the places of the hidden ones among its parents.
    hidden_places: Vec<usize>,
}

/// Which evidence a [`Local`] covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// What is connected to the question through hidden nodes. The rest cannot change the answer.
    Question,
    /// All of it, so that its probability can be estimated.
    AllEvidence,
}

impl<'n> Local<'n> {
    /// `None` if two findings on one variable contradict each other.
    pub(super) fn new(
        network: &'n MixedNetwork,
        asked: &[usize],
        evidence: &[(usize, Finding)],
        reach: Reach,
    ) -> Option<Self> {
        let mut values = vec![f64::NAN; network.variables().len()];
        let mut ln_weights = vec![Vec::new(); values.len()];
        for (node, finding) in evidence {
            let states = network.variables()[*node].state_count();
            match (finding, network.scale(*node)) {
                (&Finding::Number(number), scale) => {
                    observe(
                        &mut values[*node],
                        scale.expect("only a number takes one").score(number),
                    )?;
                }
                (&Finding::State(state), None) => observe(&mut values[*node], state.into())?,
                (&Finding::State(bin), Some(_)) => {
                    let weights = (0..states).map(|other| f64::from(other == usize::from(bin)));
                    weigh(&mut ln_weights[*node], weights, states);
                }
                (Finding::Likelihood(weights), _) => {
                    weigh(&mut ln_weights[*node], weights.iter().copied(), states);
                }
            }
        }
        let local = Self::of_values(network, asked, values, ln_weights, reach);
        let is_ruled_out = |&(node, _): &(usize, Finding)| {
            let value = local.values[node];
            !value.is_nan() && local.ln_weight(node, value) == f64::NEG_INFINITY
        };
        (!evidence.iter().any(is_ruled_out)).then_some(local)
    }

    /// `values` has NaN for each node that is not observed.
    pub(super) fn of_values(
        network: &'n MixedNetwork,
        asked: &[usize],
        values: Vec<f64>,
        ln_weights: Vec<Vec<f64>>,
        reach: Reach,
    ) -> Self {
        let is_hidden = |node: usize| values[node].is_nan();
        let has_weights =
            |node: usize| ln_weights.get(node).is_some_and(|by_state| !by_state.is_empty());
        // A node without evidence or a question at it or below it sums to 1.
        let mut is_relevant: Vec<_> =
            (0..values.len()).map(|node| !is_hidden(node) || has_weights(node)).collect();
        for &node in asked {
            is_relevant[node] = true;
        }
        for &node in network.order().iter().rev() {
            is_relevant[node] = is_relevant[node]
                || network.dag().children(node).iter().any(|&child| is_relevant[child]);
        }
        let is_kept = match reach {
            Reach::AllEvidence => is_relevant,
            Reach::Question => connected_factors(network, asked, &is_relevant, is_hidden),
        };

        let factor_count = is_kept.iter().filter(|&&is_kept| is_kept).count();
        let mut hidden = Vec::with_capacity(factor_count);
        let mut observed = Vec::with_capacity(factor_count);
        let mut bases = Vec::with_capacity(4 * factor_count);
        let mut hidden_places = Vec::with_capacity(2 * factor_count);
        for &node in network.order().iter().filter(|&&node| is_kept[node]) {
            let (first_base, first_place) = (bases.len(), hidden_places.len());
            let value_of = |parent: usize| Some(values[parent]).filter(|x| !x.is_nan());
            network.append_predictor(node, value_of, &mut bases);
            let parents = network.parents(node);
            hidden_places.extend((0..parents.len()).filter(|&place| is_hidden(parents[place])));
            let factors = if is_hidden(node) { &mut hidden } else { &mut observed };
            factors.push(Factor {
                node,
                base: first_base..bases.len(),
                hidden_places: first_place..hidden_places.len(),
            });
        }
        Self { network, values, hidden, observed, ln_weights, bases, hidden_places }
    }

    /// The places, among the parents of `factor`, of those that are hidden.
    #[inline]
    pub(super) fn hidden_places(&self, factor: &Factor) -> &[usize] {
        &self.hidden_places[factor.hidden_places.clone()]
    }

    /// Sets `predictor` to that of `factor` at the current values.
    #[inline]
    pub(super) fn predictor(&self, factor: &Factor, predictor: &mut Vec<f64>) {
        predictor.clear();
        self.append_predictor(factor, None, predictor);
    }

    /// Appends it to `predictors`, without the part of the parent `left_out`.
    #[inline]
    pub(super) fn append_predictor(
        &self,
        factor: &Factor,
        left_out: Option<usize>,
        predictors: &mut Vec<f64>,
    ) {
        let start = predictors.len();
        append(predictors, &self.bases[factor.base.clone()]);
        let parents = self.network.parents(factor.node);
        for &place in self.hidden_places(factor) {
            if Some(parents[place]) != left_out {
                let value = self.values[parents[place]];
                self.network.add_parent(factor.node, place, value, &mut predictors[start..]);
            }
        }
    }

    /// The log weight that soft evidence gives this `value` of `node`.
    #[inline]
    pub(super) fn ln_weight(&self, node: usize, value: f64) -> f64 {
        match self.ln_weights.get(node).map(Vec::as_slice) {
            None | Some([]) => 0.0,
            Some(by_state) => by_state[self.network.state_of(node, value)],
        }
    }

    /// The sum over `factors` of their log densities at the current values.
    pub(super) fn ln_product(&self, factors: &[Factor], scratch: &mut Vec<f64>) -> f64 {
        let mut product = Density::ONE;
        for factor in factors {
            self.predictor(factor, scratch);
            self.network.multiply_in(factor.node, scratch, self.values[factor.node], &mut product);
        }
        product.ln()
    }

    /// The log likelihood of all evidence, hard and soft, at the current values.
    pub(super) fn ln_likelihood(&self, scratch: &mut Vec<f64>) -> f64 {
        let ln_weight = |factor: &Factor| self.ln_weight(factor.node, self.values[factor.node]);
        let of_soft: f64 = self.hidden.iter().chain(&self.observed).map(ln_weight).sum();
        of_soft + self.ln_product(&self.observed, scratch)
    }
}

fn observe(known: &mut f64, value: f64) -> Option<()> {
    (known.is_nan() || *known == value).then(|| *known = value)
}

/// Multiplies a node's soft evidence by further `weights`, scaled so that the largest is 1.
fn weigh(ln_weights: &mut Vec<f64>, weights: impl Iterator<Item = f64> + Clone, states: usize) {
    let largest = weights.clone().fold(f64::MIN_POSITIVE, f64::max);
    ln_weights.resize(states, 0.0);
    for (sum, weight) in ln_weights.iter_mut().zip(weights) {
        *sum += libm::log(weight / largest);
    }
}

/// Marks each node whose factor is linked to a hidden one of the `asked` through hidden nodes.
fn connected_factors(
    network: &MixedNetwork,
    asked: &[usize],
    is_relevant: &[bool],
    is_hidden: impl Fn(usize) -> bool,
) -> Vec<bool> {
    let mut is_kept = vec![false; is_relevant.len()];
    let mut is_reached = vec![false; is_relevant.len()];
    let mut waiting = Vec::with_capacity(is_relevant.len());
    waiting.extend(asked.iter().copied().filter(|&node| is_hidden(node)));
    while let Some(node) = waiting.pop() {
        if std::mem::replace(&mut is_reached[node], true) {
            continue;
        }
        for &family in network.dag().children(node).iter().chain([&node]) {
            if is_relevant[family] && !std::mem::replace(&mut is_kept[family], true) {
                let members = network.parents(family).iter().copied().chain([family]);
                waiting.extend(members.filter(|&member| is_hidden(member)));
            }
        }
    }
    is_kept
}
