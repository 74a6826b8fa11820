//! The pass from the leaves to the roots, which yields the probability of the evidence.

use super::Situation;
use super::arithmetic::{Arithmetic, Logarithmic, Plain};
use super::product::{Factors, Product};
use super::tree::Tree;
use super::walk::Walk;

/// A tree after the upward pass.
pub(crate) struct Collected<'a> {
    pub(super) tree: &'a Tree,
    pub(super) situation: Situation<'a>,
    /// What each clique told its parent: its product summed to its separator, over the largest such sum.
    pub(super) messages: Vec<Vec<f64>>,
    pub(super) largest: Vec<f64>,
    pub(super) is_logarithmic: bool,
    /// The log probability of the evidence, joined with the mode where cliques maximise.
    pub(crate) ln_probability: f64,
}

/// Why a pass stopped early.
enum Stop {
    Impossible,
    MayUnderflow,
}

impl Tree {
    /// Multiplies in the tables and passes messages up; `None` if the evidence is impossible.
    pub(crate) fn collect<'a>(&'a self, situation: Situation<'a>) -> Option<Collected<'a>> {
        match self.collect_in::<Plain>(situation) {
            Err(Stop::MayUnderflow) => self
                .collect_in::<Logarithmic>(situation)
                .ok()
                .map(|own| Collected { is_logarithmic: true, ..own }),
            outcome => outcome.ok(),
        }
    }

    fn collect_in<'a, A: Arithmetic>(
        &'a self,
        situation: Situation<'a>,
    ) -> Result<Collected<'a>, Stop> {
        let ln_probability = self.ln_constants(situation);
        if ln_probability == f64::NEG_INFINITY {
            return Err(Stop::Impossible);
        }
        let mut collected = Collected {
            tree: self,
            situation,
            messages: Vec::new(),
            largest: Vec::new(),
            is_logarithmic: false,
            ln_probability,
        };
        let (mut product, mut upward, mut smallest) =
            (Product::default(), Walk::default(), Vec::new());
        for (number, clique) in self.cliques.iter().enumerate() {
            let floors = clique.tables.iter().map(|&node| A::of(situation.network.smallest[node]));
            if floors
                .chain(clique.children.iter().map(|&child| smallest[child]))
                .fold(A::ONE, A::times)
                < A::FLOOR
            {
                return Err(Stop::MayUnderflow);
            }
            let factors = collected.factors(number);
            let mut totals = vec![
                A::ZERO;
                clique
                    .separator()
                    .iter()
                    .map(|&member| situation.state_counts[member])
                    .product()
            ];
            upward.aim(situation, &clique.scope, clique.separator().iter().copied());
            product.aim(factors, &clique.scope);
            product.for_each_block::<A>(factors, &upward, None, |block, cells, _| {
                match clique.maximises {
                    true => upward.scatter(block, cells, &mut totals, f64::max),
                    false => upward.scatter(block, cells, &mut totals, A::plus),
                }
            });
            let (low, high) = extremes(&totals, A::ZERO);
            if high == A::ZERO {
                return Err(Stop::Impossible);
            }
            let scale = A::over(A::ONE, high);
            totals.iter_mut().for_each(|total| *total = A::times(*total, scale));
            smallest.push(A::times(low, scale));
            collected.ln_probability += A::ln(high);
            collected.messages.push(totals);
            collected.largest.push(high);
        }
        Ok(collected)
    }

    fn ln_constants(&self, Situation { network, observed, .. }: Situation<'_>) -> f64 {
        let state =
            |variable: usize| observed[variable].expect("the tree was built for this evidence");
        let probability = |node: usize| {
            network.tables()[node].probabilities()
                [network.row_start(node, state) + usize::from(state(node))]
        };
        self.constants.iter().fold(0.0, |sum, &node| sum + libm::log(probability(node)))
    }
}

impl Collected<'_> {
    pub(super) fn factors(&self, number: usize) -> Factors<'_> {
        Factors { tree: self.tree, number, situation: self.situation, messages: &self.messages }
    }
}

/// The smallest value above `zero`, and the largest. Lanes without branches let the compiler vectorise this.
fn extremes(values: &[f64], zero: f64) -> (f64, f64) {
    let (mut lows, mut highs) = ([f64::INFINITY; 4], [zero; 4]);
    let mut take = |group: &[f64]| {
        for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(group) {
            let possible = if value > zero { value } else { f64::INFINITY };
            *low = if possible < *low { possible } else { *low };
            *high = if value > *high { value } else { *high };
        }
    };
    let (groups, rest) = values.as_chunks::<4>();
    groups.iter().for_each(|group| take(group));
    take(rest);
    (lows.into_iter().fold(f64::INFINITY, f64::min), highs.into_iter().fold(zero, f64::max))
}
