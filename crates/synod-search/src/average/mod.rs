//! Graphs drawn from the posterior by walking over orders of the nodes (Friedman and Koller, 2003).
//!
//! Given an order, each node picks its parents independently, so one move of the order can turn many arcs at
//! once. Sets of parents are scored only around those that the walk has picked (Kuipers, Suter and Moffa, 2022).

mod options;
mod walk;

use synod_data::{Cancelled, Monitor, random_stream};
use synod_graph::{Constraints, Dag};
use synod_score::{Scorer, StructurePrior};

use self::options::Options;
use self::walk::Walk;
use crate::moves::Change;
use crate::position::Position;
use crate::{TabuOptions, tabu};

/// The work for sets of parents, in rows times candidates, shared among the nodes within these bounds.
const BUDGET: f64 = 2e9;
const EXPANSIONS: std::ops::RangeInclusive<usize> = 3..=30;
/// Each chain cools over so many sweeps, from a heat of one more for each so many rows, and then draws.
const COOLING: usize = 15;
const ROWS_PER_HEAT: f64 = 30.0;
const DRAWS: usize = 25;

/// A prior that charges for each arc, on top of another.
#[derive(Debug)]
struct Sparse<'p> {
    price: f64,
    inner: &'p dyn StructurePrior,
}

impl StructurePrior for Sparse<'_> {
    fn ln_arc(&self, from: usize, to: usize) -> f64 {
        self.inner.ln_arc(from, to) - self.price
    }
}

/// Draws about a hundred DAGs, fewer on a large table, under the arcs' factors of `prior` and a charge for
/// each arc that grows with the number of variables.
pub fn plausible_graphs(
    scorer: &mut Scorer<'_>,
    prior: &dyn StructurePrior,
    constraints: &Constraints,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Vec<Dag>, Cancelled> {
    let (nodes, rows) = (scorer.index().variable_count(), scorer.index().row_count());
    // Numbers are scored by BIC, which already charges more for an arc.
    let rate = if (0..nodes).any(|node| scorer.index().is_numeric(node)) { 1.0 } else { 1.25 };
    let prior = Sparse { price: rate * libm::log(nodes as f64 / 3.0).max(0.0), inner: prior };
    // The walk over orders crosses plateaus by itself, so a plain climb will do before the tabu search.
    let mut position =
        Position::new(constraints.required().clone(), scorer, &prior, constraints, monitor)?;
    position.climb(&Change::ALL)?;
    let start = tabu::walk(
        position.found(),
        &mut position,
        TabuOptions { patience: nodes.min(100), ..TabuOptions::default() },
    )?
    .dag;
    drop(position);
    let expansions = ((BUDGET / (nodes * nodes * rows.max(500)) as f64) as usize)
        .clamp(*EXPANSIONS.start(), *EXPANSIONS.end());
    let mut options: Vec<_> = (0..nodes).map(|child| Options::new(child, expansions)).collect();
    for (own, node) in options.iter_mut().zip(0..) {
        monitor.report("listing parents", node, Some(nodes))?;
        [start.parents(node), constraints.required().parents(node)]
            .into_iter()
            .for_each(|parents| own.expand(parents, scorer, &prior, constraints));
    }
    let chains = if expansions > 10 { 4 } else { 2 };
    let (mut dags, tick) =
        (Vec::new(), monitor.ticker("averaging over graphs", chains * (COOLING + DRAWS)));
    let mut walks: Vec<_> =
        (0..chains).map(|chain| Walk::new(&start, random_stream(seed, "orders", chain))).collect();
    let hottest = 1.0 + rows as f64 / ROWS_PER_HEAT;
    for sweep in 0..COOLING + DRAWS {
        let heat = libm::pow(hottest, COOLING.saturating_sub(sweep + 1) as f64 / COOLING as f64);
        for walk in &mut walks {
            tick()?;
            walk.sweep(&options, constraints, heat);
            let parents: Vec<_> =
                (0..nodes).map(|node| walk.draw_parents(&options[node])).collect();
            // The allowance is spread over the sweeps, so that the cool ones get their share.
            for (own, parents) in options.iter_mut().zip(&parents) {
                if own.expanded() * (COOLING + DRAWS / 2) < expansions * (sweep + 1) {
                    own.expand(parents, scorer, &prior, constraints);
                }
            }
            if sweep >= COOLING {
                let arcs = parents.iter().enumerate().flat_map(|(child, parents)| {
                    parents.iter().map(move |&parent| (parent, child))
                });
                dags.push(Dag::from_arcs(nodes, arcs).expect("parents come earlier in the order"));
            }
        }
    }
    Ok(dags)
}
