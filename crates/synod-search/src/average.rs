//! Graphs drawn from the posterior, enough of them to give each edge a confidence.

use foldhash::HashMap;
use synod_data::{Cancelled, Monitor};
use synod_graph::{Constraints, Dag, Pdag, SmallGraph};
use synod_score::{Scorer, StructurePrior};

use crate::moves::TOLERANCE;
use crate::sampler::Sampler;
use crate::sparse::ChargedPrior;

const CHAINS: usize = 4;
/// The chains agree once no edge's confidence has a larger standard error.
const AGREED: f64 = 0.02;
/// Past this, some chains nearly always have an edge that others nearly never do.
const DISPUTED: f64 = 0.2;
const BURN_IN: usize = 16;
/// The sweeps of a chain times the square of the variables. Scores without tables afford thrice as many.
const ALLOWANCE: usize = 300_000;
/// A table with no more variables is sampled closely, as each of its edges will be read.
const FEW_VARIABLES: usize = 32;
/// With no more variables, chains that are at odds get hotter companions.
const MOST_TEMPERED: usize = 16;

type Arcs = Vec<(usize, usize)>;

/// How to draw graphs from the posterior, by chains that start apart and run until they agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Averaging {
    /// The seed.
    pub seed: u64,
    /// Says that the prior is on the sparse reference, so that its factors include a charge for each arc.
    /// That charge is then raised for a table in which few variables depend on any other.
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
    /// The pairs on which the chains were still at odds when their allowance was spent, the worst first.
    pub disputed: Vec<(usize, usize)>,
}

/// Draws a few hundred DAGs under `prior` and a charge for each arc that grows with the number of variables.
/// [`Averaging`] also says whether the chains agreed.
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
        let draws = match self.brief {
            true => 25,
            false if nodes <= FEW_VARIABLES => 200,
            false => 100,
        };
        let allowance = ALLOWANCE * if scorer.uses_tables() { 1 } else { 3 } / nodes.max(16).pow(2);

        let mut sampler = Sampler::new(scorer, prior, constraints, CHAINS, self.seed, monitor);
        sampler.find_peaks(!self.brief)?;
        sampler.run(1, BURN_IN, || (), |(), _| ())?;
        let mut records: Vec<Vec<Arcs>> = vec![Vec::new(); CHAINS];
        let (mut spacing, mut is_overtime) = (1, false);
        loop {
            sampler.explore()?;
            let more =
                sampler.run(draws - records[0].len(), spacing, Vec::new, |record, draw| {
                    record.push(draw.arcs().collect());
                })?;
            records.iter_mut().zip(more).for_each(|(record, more)| record.extend(more));
            let errors = standard_errors(&records);
            let worst = errors.first().map_or(0.0, |&(error, _)| error);

            // Each round doubles the sweeps. Four chains can agree by luck, so a part of the allowance is
            // always used, and a dispute is worth one more round after it.
            let (sweeps, is_spent) = (draws * spacing, 2 * draws * spacing > allowance);
            let is_done = match worst {
                _ if self.brief || is_overtime => true,
                ..AGREED => 4 * sweeps > allowance,
                DISPUTED.. => false,
                _ => is_spent,
            };
            is_overtime = is_spent;
            if is_done {
                let dag = |arcs| Dag::from_arcs(nodes, arcs).expect("chains make no cycles");
                let disputed = errors.into_iter().take_while(|&(error, _)| error >= DISPUTED);
                return Ok(Averaged {
                    dags: records.into_iter().flatten().map(dag).collect(),
                    disputed: disputed.map(|(_, pair)| pair).collect(),
                });
            }
            let was_stuck = worst >= DISPUTED && sampler.rescue()?;
            let is_newly_tempered = worst >= DISPUTED && nodes <= MOST_TEMPERED && sampler.temper();
            let kept = if was_stuck || is_newly_tempered { 0 } else { draws / 2 };
            for record in &mut records {
                *record = std::mem::take(record).into_iter().step_by(2).take(kept).collect();
            }
            if kept > 0 || !is_overtime {
                spacing *= 2;
            }
        }
    }
}

impl Averaged {
    /// The essential graph of each draw. An arc that `prior` prefers to its opposite keeps its direction.
    pub fn essential_graphs(
        &self,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
    ) -> impl Iterator<Item = Pdag> {
        let mut joint = prior.joint();
        self.dags.iter().map(move |dag| {
            let mut graph = dag.essential_graph_under(constraints);
            let mut small = joint.is_some().then(|| SmallGraph::from(dag));
            let mut is_preferred = |&(from, to): &(usize, usize)| {
                let mut preference = prior.ln_arc(from, to) - prior.ln_arc(to, from);
                if let Some((joint, small)) = joint.as_mut().zip(small.as_mut()) {
                    for sign in [1.0, -1.0] {
                        preference += sign * joint.ln_weight(small);
                        small.toggle(from, to);
                        small.toggle(to, from);
                    }
                }
                preference > TOLERANCE
            };
            // Only an arc whose reversal closes no cycle gives a graph that the prior can judge.
            let is_reversible = |&(from, to): &(usize, usize)| {
                let others: Vec<_> =
                    dag.parents(to).iter().copied().filter(|&own| own != from).collect();
                others.is_empty() || !dag.ancestral_set(&others)[from]
            };
            let open = dag.arcs().filter(|&(from, to)| graph.has_undirected(from, to));
            let preferred: Vec<_> = open.filter(is_reversible).filter(&mut is_preferred).collect();
            for &(from, to) in &preferred {
                graph.set_arc(from, to);
            }
            if !preferred.is_empty() {
                graph.apply_meek_rules();
            }
            graph
        })
    }
}

/// For each pair that any graph joins, the standard error of its share; the largest first.
fn standard_errors(records: &[Vec<Arcs>]) -> Vec<(f64, (usize, usize))> {
    let mut shares = HashMap::<(usize, usize), [f64; CHAINS]>::default();
    for (chain, record) in records.iter().enumerate() {
        for &(from, to) in record.iter().flatten() {
            shares.entry((from.min(to), from.max(to))).or_default()[chain] +=
                1.0 / record.len() as f64;
        }
    }
    let error = |(pair, shares): ((usize, usize), [f64; CHAINS])| {
        let mean = shares.iter().sum::<f64>() / CHAINS as f64;
        let squares: f64 = shares.iter().map(|share| (share - mean).powi(2)).sum();
        ((squares / (CHAINS * (CHAINS - 1)) as f64).sqrt(), pair)
    };
    let mut errors: Vec<_> = shares.into_iter().map(error).collect();
    errors.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    errors
}
