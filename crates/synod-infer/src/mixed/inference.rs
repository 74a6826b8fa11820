//! Choosing how to answer a question to a mixed network: exactly where that is cheap, or else by sampling.

use synod_data::{ln_sum_exp, random_stream};
use synod_words::name_with_state;

use super::finding::Finding;
use super::gibbs::RowChain;
use super::local::{Local, Reach};
use super::network::MixedNetwork;
use super::posterior::{BATCHES, Points, Posterior, Sampling};
use crate::QueryError;

/// Evidence is rare if the weighted draws are worth fewer than so many, and less than a tenth of their number.
const FEWEST_EFFECTIVE_DRAWS: f64 = 200.0;
/// The values of all draws must fit in memory.
const MOST_VALUES: usize = 100_000_000;

/// How much work a question may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The draws of a sampled answer. An exact one is preferred if it takes at most a few times their work.
    pub draws: usize,
    /// The seed of the draws.
    pub seed: u64,
}

impl Effort {
    /// So many `draws` from this `seed`.
    pub fn new(draws: usize, seed: u64) -> Self {
        Self { draws, seed }
    }
}

impl MixedNetwork {
    /// The joint posterior of the `asked` nodes, by a sum or one integral, if that takes no more than `effort`.
    pub fn exact_posterior(
        &self,
        asked: &[usize],
        evidence: &[(usize, Finding)],
        effort: Effort,
    ) -> Result<Option<Posterior<'_>>, QueryError> {
        let impossible = || QueryError::ImpossibleEvidence(self.describe(evidence));
        let mut local =
            Local::new(self, asked, evidence, Reach::Question).ok_or_else(impossible)?;
        if local.enumeration_cost().is_none_or(|cost| cost > 2.0 * effort.draws as f64) {
            return Ok(None);
        }
        local.enumerate(asked).normalise(self).ok_or_else(impossible).map(Some)
    }

    /// The joint posterior of the `asked` nodes: exact where that is cheap, and otherwise sampled.
    pub fn posterior(
        &self,
        asked: &[usize],
        evidence: &[(usize, Finding)],
        effort: Effort,
    ) -> Result<Posterior<'_>, QueryError> {
        match self.exact_posterior(asked, evidence, effort)? {
            Some(exact) => Ok(exact),
            None => self.sampled_posterior(asked, evidence, effort),
        }
    }

    /// The same by likelihood weighting. Where evidence on a network with numbers is too rare for that,
    /// Gibbs sampling takes over; tables alone may have zeros that would trap its chains.
    pub fn sampled_posterior(
        &self,
        asked: &[usize],
        evidence: &[(usize, Finding)],
        effort: Effort,
    ) -> Result<Posterior<'_>, QueryError> {
        let draws = effort.draws.div_ceil(BATCHES).max(1).saturating_mul(BATCHES);
        if draws.saturating_mul(asked.len()) > MOST_VALUES {
            return Err(QueryError::TooManyDraws { limit: MOST_VALUES / asked.len() });
        }
        let has_numbers = (0..self.variables().len()).any(|node| self.scale(node).is_some());
        let reach = if has_numbers { Reach::Question } else { Reach::AllEvidence };
        let impossible = || QueryError::ImpossibleEvidence(self.describe(evidence));
        let mut local = Local::new(self, asked, evidence, reach).ok_or_else(impossible)?;

        let mut rng = random_stream(effort.seed, "weighted draws", 0);
        let points = local.weighted_draws(asked, draws, &mut rng);
        let ln_evidence = ln_sum_exp(&points.ln_weights) - libm::log(draws as f64);
        let unseen = || QueryError::EvidenceNeverDrawn { evidence: self.describe(evidence), draws };
        let mut posterior = points.normalise(self).ok_or_else(unseen)?;
        let mut effective_draws = posterior.effective_draws();
        let is_rare = effective_draws < FEWEST_EFFECTIVE_DRAWS.min(0.1 * draws as f64);
        if is_rare
            && has_numbers
            && let Some(by_chains) = run_chains(local, asked, draws, effort.seed)
        {
            effective_draws = by_chains.ln_weights.len() as f64;
            posterior = by_chains.normalise(self).ok_or_else(unseen)?;
        }
        posterior.sampling = Some(Sampling { draws, effective_draws, is_rare, ln_evidence });
        Ok(posterior)
    }

    fn describe(&self, evidence: &[(usize, Finding)]) -> String {
        let describe = |(node, finding): &(usize, Finding)| {
            let variable = &self.variables()[*node];
            match finding {
                Finding::State(state) => {
                    name_with_state(variable.name(), "=", &variable.states()[usize::from(*state)])
                }
                Finding::Number(number) => format!("{}={number}", variable.name()),
                Finding::Likelihood(_) => format!("the likelihood of {}", variable.name()),
            }
        };
        evidence.iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}

/// One Gibbs chain for each batch. A sweep costs several weighted draws, so there are fewer of them.
fn run_chains(local: Local<'_>, asked: &[usize], draws: usize, seed: u64) -> Option<Points> {
    let sweeps = (draws / BATCHES / 4).max(20);
    let mut chain = RowChain::over(local);
    let mut points = Points::new(asked);
    for batch in 0..BATCHES {
        let mut rng = random_stream(seed, "Gibbs chains", batch);
        chain.restart(draws / BATCHES, &mut rng).then_some(())?;
        // The first half of a chain is its burn-in.
        for sweep in 0..2 * sweeps {
            chain.sweep(&mut rng, |_, _| ());
            if sweep >= sweeps {
                points.add(chain.values(), 0.0);
            }
        }
    }
    Some(points)
}
