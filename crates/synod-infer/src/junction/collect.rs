//! The pass from the leaves to the roots, which yields the probability of the evidence.

use super::walk::Walk;
use super::{Situation, Tree};

/// A tree after the upward pass.
pub(crate) struct Collected<'a> {
    pub(super) tree: &'a Tree,
    pub(super) situation: Situation<'a>,
    /// For each clique, a table that is the distribution of its own variables given the separator
    /// and the evidence, once divided by the `totals` over the separator.
    pub(super) potentials: Vec<Vec<f64>>,
    pub(super) totals: Vec<Vec<f64>>,
    /// The log probability of the evidence, joined with the mode where cliques maximise.
    pub(crate) ln_probability: f64,
}

/// Why a pass stopped early.
enum Stop {
    Impossible,
    MayUnderflow,
}

/// How probabilities are held. Plain numbers are fast; logarithms take over where those might fail.
trait Arithmetic {
    const ONE: f64;
    const ZERO: f64;
    /// The smallest product of factors that is still exact enough.
    const FLOOR: f64;
    fn of(probability: f64) -> f64;
    fn ln(value: f64) -> f64;
    fn times(a: f64, b: f64) -> f64;
    fn over(a: f64, b: f64) -> f64;
    fn plus(a: f64, b: f64) -> f64;
    /// Turns both into plain numbers with the same ratios.
    fn make_plain(potential: &mut [f64], totals: &mut [f64]);
}

struct Plain;

impl Arithmetic for Plain {
    const ONE: f64 = 1.0;
    const ZERO: f64 = 0.0;
    const FLOOR: f64 = 1e-280;
    fn of(probability: f64) -> f64 {
        probability
    }
    fn ln(value: f64) -> f64 {
        libm::log(value)
    }
    fn times(a: f64, b: f64) -> f64 {
        a * b
    }
    fn over(a: f64, b: f64) -> f64 {
        a / b
    }
    fn plus(a: f64, b: f64) -> f64 {
        a + b
    }
    fn make_plain(_: &mut [f64], _: &mut [f64]) {}
}

struct Logarithmic;

impl Arithmetic for Logarithmic {
    const ONE: f64 = 0.0;
    const ZERO: f64 = f64::NEG_INFINITY;
    const FLOOR: f64 = f64::NEG_INFINITY;
    fn of(probability: f64) -> f64 {
        libm::log(probability)
    }
    fn ln(value: f64) -> f64 {
        value
    }
    fn times(a: f64, b: f64) -> f64 {
        a + b
    }
    fn over(a: f64, b: f64) -> f64 {
        a - b
    }
    fn plus(a: f64, b: f64) -> f64 {
        synod_data::ln_sum_exp(&[a, b])
    }
    fn make_plain(potential: &mut [f64], totals: &mut [f64]) {
        for block in potential.chunks_exact_mut(totals.len()) {
            for (cell, &total) in block.iter_mut().zip(&*totals) {
                *cell = if total == Self::ZERO { 0.0 } else { libm::exp(*cell - total) };
            }
        }
        totals.fill(1.0);
    }
}

/// What a clique tells its parent, scaled so that its largest entry is one.
#[derive(Clone)]
struct Message {
    from: usize,
    values: Vec<f64>,
    smallest: f64,
}

impl Tree {
    /// Multiplies in the tables and passes messages up; `None` if the evidence is impossible.
    pub(crate) fn collect<'a>(&'a self, situation: Situation<'a>) -> Option<Collected<'a>> {
        match self.collect_in::<Plain>(situation) {
            Err(Stop::MayUnderflow) => self.collect_in::<Logarithmic>(situation).ok(),
            outcome => outcome.ok(),
        }
    }

    fn collect_in<'a, A: Arithmetic>(
        &'a self,
        situation: Situation<'a>,
    ) -> Result<Collected<'a>, Stop> {
        let network = situation.network;
        let cells =
            |scope: &[usize]| scope.iter().map(|&member| situation.state_counts[member]).product();
        let ln_probability = self.ln_constants(situation);
        if ln_probability == f64::NEG_INFINITY {
            return Err(Stop::Impossible);
        }
        let mut collected = Collected {
            tree: self,
            situation,
            potentials: Vec::new(),
            totals: Vec::new(),
            ln_probability,
        };
        let mut inboxes = vec![Vec::<Message>::new(); self.cliques.len()];
        let mut walk = Walk::default();
        for (number, clique) in self.cliques.iter().enumerate() {
            let inbox = std::mem::take(&mut inboxes[number]);
            let factors = clique.tables.iter().map(|&node| A::of(network.smallest[node]));
            if factors.chain(inbox.iter().map(|message| message.smallest)).fold(A::ONE, A::times)
                < A::FLOOR
            {
                return Err(Stop::MayUnderflow);
            }
            let mut potential = vec![A::ONE; cells(&clique.scope)];
            for &node in &clique.tables {
                let walk = walk.aim(situation, &clique.scope, network.family(node));
                walk.gather(&mut potential, network.tables()[node].probabilities(), |cell, p| {
                    *cell = A::times(*cell, A::of(p))
                });
            }
            for message in inbox {
                let walk = walk.aim(
                    situation,
                    &clique.scope,
                    self.cliques[message.from].separator().iter().copied(),
                );
                walk.gather(&mut potential, &message.values, |cell, value| {
                    *cell = A::times(*cell, value)
                });
            }

            let length = cells(clique.separator());
            let mut totals = if clique.maximises {
                fold_blocks(&potential, length, f64::max)
            } else {
                fold_blocks(&potential, length, A::plus)
            };
            let possible = totals.iter().copied().filter(|&total| total > A::ZERO);
            let (smallest, largest) = possible
                .fold((f64::INFINITY, A::ZERO), |(low, high), total| {
                    (low.min(total), high.max(total))
                });
            if largest == A::ZERO {
                return Err(Stop::Impossible);
            }
            collected.ln_probability += A::ln(largest);
            if let Some(parent) = clique.parent {
                let scale = A::over(A::ONE, largest);
                let values = totals.iter().map(|&total| A::times(total, scale)).collect();
                inboxes[parent].push(Message {
                    from: number,
                    values,
                    smallest: A::times(smallest, scale),
                });
            }
            A::make_plain(&mut potential, &mut totals);
            collected.potentials.push(potential);
            collected.totals.push(totals);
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

/// The own variables vary slowest, so removing them combines whole blocks, which vectorises.
#[inline]
fn fold_blocks(potential: &[f64], length: usize, combine: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let mut totals = potential[..length].to_vec();
    for block in potential[length..].chunks_exact(length) {
        totals.iter_mut().zip(block).for_each(|(total, &cell)| *total = combine(*total, cell));
    }
    totals
}
