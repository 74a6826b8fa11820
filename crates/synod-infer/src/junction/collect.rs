//! The pass from the leaves to the roots, which yields the probability of the evidence.

use super::arithmetic::{Arithmetic, Logarithmic, Plain};
use super::cell_map::CellMap;
use super::cliques::Clique;
use super::conditioned::Conditioned;
use super::pair::Pair;
use super::product::{Factors, Product};
use super::tree::JunctionTree;

/// A tree after the upward pass.
pub(crate) struct Collected<'a> {
    pub(super) tree: &'a JunctionTree,
    pub(super) conditioned: Conditioned<'a>,
    /// Each clique's message to its parent: its product, marginalised to its separator and scaled
    /// so that the largest entry is one.
    pub(super) messages: Vec<Vec<f64>>,
    /// What each message was divided by.
    pub(super) message_scales: Vec<f64>,
    /// Whether messages and scales are logarithms.
    pub(super) is_logarithmic: bool,
    /// The log probability of the evidence, together with the mode where cliques maximise.
    pub(crate) ln_probability: f64,
}

/// Why a pass stopped early.
enum Stop {
    Impossible,
    MayUnderflow,
}

impl JunctionTree {
    /// Multiplies in the tables and passes messages up; `None` if the evidence is impossible.
    pub(crate) fn collect<'a>(&'a self, conditioned: Conditioned<'a>) -> Option<Collected<'a>> {
        match self.collect_in::<Plain>(conditioned) {
            Err(Stop::MayUnderflow) => {
                let collected = self.collect_in::<Logarithmic>(conditioned).ok()?;
                Some(Collected { is_logarithmic: true, ..collected })
            }
            outcome => outcome.ok(),
        }
    }

    fn collect_in<'a, A: Arithmetic>(
        &'a self,
        conditioned: Conditioned<'a>,
    ) -> Result<Collected<'a>, Stop> {
        let ln_probability = self.ln_observed_families(conditioned);
        if ln_probability == f64::NEG_INFINITY {
            return Err(Stop::Impossible);
        }
        let mut collected = Collected {
            tree: self,
            conditioned,
            messages: Vec::new(),
            message_scales: Vec::new(),
            is_logarithmic: false,
            ln_probability,
        };
        let mut product = Product::default();
        let mut to_separator = CellMap::default();
        // The smallest positive entry of each message so far.
        let mut message_minima = Vec::new();
        for (number, clique) in self.cliques.iter().enumerate() {
            if may_underflow::<A>(clique, conditioned, &message_minima) {
                return Err(Stop::MayUnderflow);
            }
            let separator = clique.separator().iter().copied();
            let size = separator.clone().map(|member| conditioned.state_counts[member]).product();
            let mut message = vec![A::ZERO; size];
            let factors = collected.factors(number);
            if A::IS_PLAIN
                && let Some(pair) = Pair::of(factors)
            {
                pair.send_up(&mut message);
            } else {
                to_separator.align(conditioned, &clique.scope, separator);
                product.align(factors, &clique.scope);
                product.for_each_block::<A>(factors, &to_separator, None, |block, cells, _| {
                    if clique.maximises {
                        to_separator.scatter(block, cells, &mut message, f64::max);
                    } else {
                        to_separator.scatter(block, cells, &mut message, A::plus);
                    }
                });
            }
            let (smallest, largest) = extremes(&message, A::ZERO);
            if largest == A::ZERO {
                return Err(Stop::Impossible);
            }
            let reciprocal = A::over(A::ONE, largest);
            for entry in &mut message {
                *entry = A::times(*entry, reciprocal);
            }
            message_minima.push(A::times(smallest, reciprocal));
            collected.ln_probability += A::ln(largest);
            collected.messages.push(message);
            collected.message_scales.push(largest);
        }
        Ok(collected)
    }

    /// The log of the product of the tables whose whole family is observed.
    fn ln_observed_families(&self, conditioned: Conditioned<'_>) -> f64 {
        let Conditioned { network, state_counts, observed, .. } = conditioned;
        let step = |cell: usize, member: usize| {
            let state = observed[member].expect("the tree was built for this evidence");
            cell * state_counts[member] + usize::from(state)
        };
        let mut sum = 0.0;
        for &node in &self.observed_families {
            sum += libm::log(conditioned.table(node)[network.family(node).fold(0, step)]);
        }
        sum
    }
}

impl Collected<'_> {
    pub(super) fn factors(&self, number: usize) -> Factors<'_> {
        Factors { tree: self.tree, number, conditioned: self.conditioned, messages: &self.messages }
    }
}

/// Whether the product of the smallest positive entries of a clique's factors is below the safe
/// limit.
fn may_underflow<A: Arithmetic>(
    clique: &Clique,
    conditioned: Conditioned<'_>,
    message_minima: &[f64],
) -> bool {
    let table_minima = &conditioned.network.smallest_positive;
    let of_tables = clique.tables.iter().map(|&node| A::from_probability(table_minima[node]));
    let of_messages = clique.children.iter().map(|&child| message_minima[child]);
    of_tables.chain(of_messages).fold(A::ONE, A::times) < A::UNDERFLOW_LIMIT
}

/// The smallest value above `zero`, and the largest. Four lanes without branches let the compiler
/// vectorise this.
fn extremes(values: &[f64], zero: f64) -> (f64, f64) {
    let mut lows = [f64::INFINITY; 4];
    let mut highs = [zero; 4];
    let mut update_lanes = |group: &[f64]| {
        for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(group) {
            let positive = if value > zero { value } else { f64::INFINITY };
            *low = if positive < *low { positive } else { *low };
            *high = if value > *high { value } else { *high };
        }
    };
    let (groups, rest) = values.as_chunks::<4>();
    for group in groups {
        update_lanes(group);
    }
    update_lanes(rest);
    (lows.into_iter().fold(f64::INFINITY, f64::min), highs.into_iter().fold(zero, f64::max))
}
