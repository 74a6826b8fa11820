//! Graphs drawn from the posterior, enough of them to give each edge a confidence.

use foldhash::HashMap;
use synod_data::{Cancelled, Monitor};
use synod_graph::{Constraints, Dag};
use synod_score::{Scorer, StructurePrior};

use crate::sampler::Sampler;
use crate::sparse::ChargedPrior;

const CHAINS: usize = 4;
/// The chains agree once no edge's confidence has a larger standard error.
const AGREED_ERROR: f64 = 0.02;
/// Past this standard error, some chains nearly always have an edge that others nearly never do.
const DISPUTED_ERROR: f64 = 0.2;
const BURN_IN_SWEEPS: usize = 16;
/// The sweeps that a chain may make, times the square of the number of variables.
const SWEEP_BUDGET: usize = 300_000;
/// Up to this many variables, more graphs are drawn, as a user will read every edge.
const FEW_VARIABLES: usize = 32;
/// From this many variables on, a score that counts tables draws fewer, as one round already overruns its budget.
const MANY_VARIABLES: usize = 64;
/// Up to this many variables, chains that disagree switch to parallel tempering.
const MOST_TEMPERED_VARIABLES: usize = 16;

type Arcs = Vec<(usize, usize)>;

/// How to draw graphs from the posterior, by chains that start apart and run until they agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Averaging {
    /// The seed.
    pub seed: u64,
    /// Says that the prior is on the sparse reference, so that its factors include a charge for
    /// each arc. That charge is then raised for a table in which few variables depend on any other.
    pub prior_is_sparse: bool,
    /// Stops after one short round. That is enough for one resample of many.
    pub brief: bool,
}

/// Graphs drawn from the posterior.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Averaged {
    /// The graphs.
    pub dags: Vec<Dag>,
    /// The pairs on which the chains still disagreed when their budget ran out, the worst
    /// first.
    pub disputed: Vec<(usize, usize)>,
}

/// Draws a few hundred DAGs under `prior` and a charge for each arc that grows with the number of
/// variables. [`Averaging`] also says whether the chains agreed.
pub fn plausible_graphs(
    scorer: &mut Scorer<'_>,
    prior: &dyn StructurePrior,
    constraints: &Constraints,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Vec<Dag>, Cancelled> {
    let sparse = ChargedPrior::sparse(prior, scorer.index().variable_count());
    let averaging = Averaging { prior_is_sparse: true, ..Averaging::new(seed) };
    Ok(averaging.run(scorer, &sparse, constraints, monitor)?.dags)
}

impl Averaging {
    /// Takes the prior as it is, and runs in full.
    pub fn new(seed: u64) -> Self {
        Self { seed, prior_is_sparse: false, brief: false }
    }

    /// Draws a few hundred graphs.
    pub fn run(
        self,
        scorer: &Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
        monitor: Monitor<'_>,
    ) -> Result<Averaged, Cancelled> {
        if !self.prior_is_sparse {
            return self.sample(scorer, prior, constraints, monitor);
        }
        let mut scorer = scorer.clone().under_sparse_prior();
        let prior = ChargedPrior::fitted(prior, &mut scorer);
        self.sample(&scorer, &prior, constraints, monitor)
    }

    fn sample(
        self,
        scorer: &Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
        monitor: Monitor<'_>,
    ) -> Result<Averaged, Cancelled> {
        let nodes = constraints.required().node_count();
        let draws = self.draws_per_chain(scorer, nodes);
        let budget = sweep_budget(scorer, nodes);

        let mut sampler = Sampler::new(scorer, prior, constraints, CHAINS, self.seed, monitor);
        sampler.find_local_optima(!self.brief)?;
        sampler.run(1, BURN_IN_SWEEPS, || (), |(), _| ())?;

        let mut traces = Traces::default();
        let mut sweeps_per_draw = 1;
        let mut is_last_round = self.brief;
        loop {
            sampler.explore()?;
            traces.fill(&mut sampler, draws, sweeps_per_draw)?;
            let errors = traces.edge_errors();
            let worst_error = errors.first().map_or(0.0, |edge| edge.standard_error);

            // Each round doubles the sweeps. Four chains can agree by luck, so a part of the budget
            // is always used. A dispute is worth one round beyond the budget.
            let sweeps = draws * sweeps_per_draw;
            let is_budget_spent = 2 * sweeps > budget;
            let is_done = match worst_error {
                ..AGREED_ERROR => 4 * sweeps > budget,
                DISPUTED_ERROR.. => false,
                _ => is_budget_spent,
            };
            if is_done || is_last_round {
                let disputed = disputed_pairs(&errors);
                return Ok(Averaged { dags: traces.into_dags(nodes), disputed });
            }
            is_last_round = is_budget_spent;

            // Draws from before an intervention come from chains that had not mixed.
            let must_restart =
                worst_error >= DISPUTED_ERROR && improve_mixing(&mut sampler, nodes)?;
            traces.thin_to(if must_restart { 0 } else { draws / 2 });
            // A restart redraws the whole trace, which at twice the spacing would overrun too far.
            if !(must_restart && is_last_round) {
                sweeps_per_draw *= 2;
            }
        }
    }

    fn draws_per_chain(self, scorer: &Scorer<'_>, nodes: usize) -> usize {
        match self.brief {
            true => 25,
            false if nodes <= FEW_VARIABLES => 200,
            false if nodes >= MANY_VARIABLES && scorer.uses_tables() => 75,
            false => 100,
        }
    }
}

/// The sweeps that a chain may make. Scores without contingency tables are cheaper, and get more.
fn sweep_budget(scorer: &Scorer<'_>, nodes: usize) -> usize {
    let factor = if scorer.uses_tables() { 1 } else { 3 };
    SWEEP_BUDGET * factor / nodes.max(16).pow(2)
}

/// Frees stuck chains, and starts parallel tempering on small tables. True if either took effect.
fn improve_mixing(sampler: &mut Sampler<'_, '_>, nodes: usize) -> Result<bool, Cancelled> {
    let was_stuck = sampler.rescue()?;
    let is_newly_tempered = nodes <= MOST_TEMPERED_VARIABLES && sampler.temper();
    Ok(was_stuck || is_newly_tempered)
}

/// The graphs that each chain has drawn so far. All chains have drawn equally many.
#[derive(Default)]
struct Traces {
    by_chain: [Vec<Arcs>; CHAINS],
}

/// How far the chains disagree on the confidence of an edge.
struct EdgeError {
    /// The lower node first.
    pair: (usize, usize),
    standard_error: f64,
}

impl Traces {
    /// Runs the chains until each trace has `draws` graphs.
    fn fill(
        &mut self,
        sampler: &mut Sampler<'_, '_>,
        draws: usize,
        sweeps_per_draw: usize,
    ) -> Result<(), Cancelled> {
        let missing = draws - self.by_chain[0].len();
        let new_traces = sampler.run(missing, sweeps_per_draw, Vec::new, |trace, draw| {
            trace.push(draw.arcs().collect());
        })?;
        for (trace, new_trace) in self.by_chain.iter_mut().zip(new_traces) {
            trace.extend(new_trace);
        }
        Ok(())
    }

    /// Keeps every second draw, up to `kept` of them.
    fn thin_to(&mut self, kept: usize) {
        for trace in &mut self.by_chain {
            *trace = std::mem::take(trace).into_iter().step_by(2).take(kept).collect();
        }
    }

    /// The error of each edge that any graph has, the largest first.
    fn edge_errors(&self) -> Vec<EdgeError> {
        let mut frequencies = HashMap::<(usize, usize), [f64; CHAINS]>::default();
        for (chain, trace) in self.by_chain.iter().enumerate() {
            for &(from, to) in trace.iter().flatten() {
                let pair = (from.min(to), from.max(to));
                frequencies.entry(pair).or_default()[chain] += 1.0 / trace.len() as f64;
            }
        }
        let mut errors = Vec::with_capacity(frequencies.len());
        for (pair, by_chain) in frequencies {
            errors.push(EdgeError { pair, standard_error: standard_error_of_mean(&by_chain) });
        }
        errors.sort_by(|a, b| {
            b.standard_error.total_cmp(&a.standard_error).then(a.pair.cmp(&b.pair))
        });
        errors
    }

    fn into_dags(self, nodes: usize) -> Vec<Dag> {
        let to_dag = |arcs| Dag::from_arcs(nodes, arcs).expect("chains make no cycles");
        self.by_chain.into_iter().flatten().map(to_dag).collect()
    }
}

fn standard_error_of_mean(values: &[f64; CHAINS]) -> f64 {
    let mean = values.iter().sum::<f64>() / CHAINS as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (squares / (CHAINS * (CHAINS - 1)) as f64).sqrt()
}

/// `errors` has the largest first.
fn disputed_pairs(errors: &[EdgeError]) -> Vec<(usize, usize)> {
    let disputed = errors.iter().take_while(|edge| edge.standard_error >= DISPUTED_ERROR);
    disputed.map(|edge| edge.pair).collect()
}
