//! The classes into which features divide the DAGs: which exist, and how large they are.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use rand::RngExt;
use rayon::prelude::*;
use synod_data::random_stream;
use synod_graph::{Constraints, SmallGraph};

use crate::condition::{Condition, level_in};
use crate::estimate::{CHAINS, Share, reach, share};
use crate::prover::Facts;
use crate::walk::Walk;
use crate::{Level, UniformDags};

/// Up to so many combinations, each feature is estimated given all before it.
const MOST_IN_FULL: f64 = 2048.0;
/// Past that, it is estimated given the features of the whole graph, and so many combinations of others.
const MOST_IN_CONTEXT: usize = 32;
/// The moves of one chain at one β, summed over all combinations.
const BUDGET: f64 = 5e5;

/// How many DAGs a class has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Size {
    /// The logarithm of their number.
    pub ln: f64,
    /// Its standard error; 0 where it was counted.
    pub error: f64,
    /// False if no DAG of the class was found, though it is not proven empty. `ln` is then an upper bound.
    pub found: bool,
}

#[derive(Debug)]
pub(crate) struct Space {
    nodes: usize,
    constraints: Condition,
    /// For each feature, the condition of each level.
    levels: Vec<Vec<Condition>>,
    seed: u64,
    method: Method,
}

#[derive(Debug)]
enum Method {
    Counted(BTreeMap<Vec<u8>, u32>),
    Estimated(Box<Estimator>),
}

/// A size is a chain of shares, each of one level within the class of some earlier ones.
#[derive(Debug)]
struct Estimator {
    facts: Facts,
    /// Each feature with its context, those of the whole graph first.
    chain: Vec<(usize, Vec<usize>)>,
    /// The moves of a chain at one β, for a feature of some nodes and for one of the whole graph.
    moves: usize,
    long: usize,
    /// By the levels that narrow the class, in order. The empty list is the class of the constraints.
    shares: Mutex<HashMap<Vec<Level>, Arc<Share>>>,
}

impl Space {
    pub(crate) fn new(
        levels: Vec<Vec<Condition>>,
        constraints: &Constraints,
        seed: u64,
        is_rough: bool,
    ) -> Self {
        let (nodes, constraints) =
            (constraints.required().node_count(), Condition::of_constraints(constraints));
        let method = if nodes <= SmallGraph::MAX_ENUMERATED {
            let mut counts = HashMap::<Vec<u8>, u32>::default();
            for_each_class_member(nodes, &constraints, &levels, |class, _| {
                match counts.get_mut(class) {
                    Some(count) => *count += 1,
                    None => _ = counts.insert(class.to_vec(), 1),
                }
            });
            Method::Counted(counts.into_iter().collect())
        } else {
            let chain = chain(&levels);
            let combinations = |context: &[usize]| {
                context.iter().map(|&feature| levels[feature].len() as f64).product::<f64>()
            };
            let moves = (BUDGET
                / chain.iter().map(|(_, context)| combinations(context)).sum::<f64>())
            .clamp(600.0, 10_000.0) as usize;
            Method::Estimated(Box::new(Estimator {
                facts: Facts::new(nodes),
                chain,
                moves,
                long: if is_rough {
                    (8 * nodes * nodes).clamp(8000, 30_000)
                } else {
                    (120 * nodes * nodes).clamp(20_000, 140_000)
                },
                shares: Mutex::default(),
            }))
        };
        Self { nodes, constraints, levels, seed, method }
    }

    pub(crate) fn classify(&self, graph: &SmallGraph, class: &mut Vec<u8>) {
        class.clear();
        class.extend(self.levels.iter().map(|levels| level_in(graph, levels)));
    }

    /// The classes that exist, if they were counted.
    pub(crate) fn counted(&self) -> Option<impl Iterator<Item = &Vec<u8>>> {
        match &self.method {
            Method::Counted(counts) => Some(counts.keys()),
            Method::Estimated(_) => None,
        }
    }

    /// Whether some features were taken as independent of others.
    pub(crate) fn is_factorised(&self) -> bool {
        matches!(&self.method, Method::Estimated(estimator) if estimator.chain.iter().enumerate().any(|(place, (_, context))| context.len() < place))
    }

    /// Whether it is certain that no DAG has all these levels.
    pub(crate) fn refutes(&self, levels: &[Level]) -> bool {
        match &self.method {
            Method::Counted(counts) if levels.len() == self.levels.len() && levels.is_sorted() => {
                !counts.contains_key(&levels.iter().map(|level| level.1).collect::<Vec<_>>())
            }
            Method::Counted(counts) => !counts
                .keys()
                .any(|class| levels.iter().all(|&(feature, level)| class[feature] == level)),
            Method::Estimated(estimator) => estimator.facts.refute(
                levels
                    .iter()
                    .map(|&level| self.condition(level))
                    .chain([&self.constraints])
                    .collect(),
            ),
        }
    }

    /// The size of a class that is not refuted.
    pub(crate) fn size(&self, class: &[u8]) -> Size {
        let estimator = match &self.method {
            Method::Counted(counts) => {
                return Size {
                    ln: libm::log(counts.get(class).copied().unwrap_or(1).into()),
                    error: 0.0,
                    found: true,
                };
            }
            Method::Estimated(estimator) => estimator,
        };
        let paths = estimator.chain.iter().map(|(feature, context)| {
            context.iter().chain([feature]).map(|&member| (member, class[member])).collect()
        });
        let (mut ln, mut deviations, mut found) = (0.0_f64, [0.0; CHAINS], true);
        for share in [Vec::new()].into_iter().chain(paths).map(|path| self.share(estimator, &path))
        {
            ln += share.ln;
            deviations.iter_mut().zip(share.deviations).for_each(|(sum, own)| *sum += own);
            found &= !share.graphs.is_empty();
        }
        Size {
            ln: ln.max(0.0),
            error: (deviations.iter().map(|own| own * own).sum::<f64>()
                / (CHAINS * (CHAINS - 1)) as f64)
                .sqrt(),
            found,
        }
    }

    fn condition(&self, (feature, level): Level) -> &Condition {
        &self.levels[feature][usize::from(level)]
    }

    fn all_of(&self, levels: &[Level]) -> Condition {
        Condition::All(
            levels
                .iter()
                .rev()
                .map(|&level| self.condition(level))
                .chain([&self.constraints])
                .cloned()
                .collect(),
        )
    }

    /// The result depends on `path` and the seed alone, so it does not matter who asks first.
    fn share(&self, estimator: &Estimator, path: &[Level]) -> Arc<Share> {
        let known = || estimator.shares.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(share) = known().get(path) {
            return Arc::clone(share);
        }
        let job = path.iter().fold(self.seed, |job, &(feature, level)| {
            random_stream(job, "class", feature << 8 | usize::from(level)).random()
        });
        let rng = |chain| random_stream(job, "class size", chain);
        let long = estimator.long;
        let found = match path.split_last() {
            None => {
                let all = UniformDags::new(self.nodes);
                let graphs: Vec<_> = (0..CHAINS)
                    .map(|chain| all.draw(&mut random_stream(job, "uniform", chain)))
                    .collect();
                let mut found = match &self.constraints {
                    Condition::All(parts) if parts.is_empty() => {
                        Share { ln: 0.0, deviations: [0.0; CHAINS], graphs }
                    }
                    constraints => {
                        share(&graphs, &Condition::All(Vec::new()), constraints, long, rng)
                    }
                };
                found.ln += all.ln_count();
                found
            }
            Some((&last, before)) => {
                let (wider, target) = (self.share(estimator, before), self.condition(last));
                let attempt =
                    |moves| share(&wider.graphs, &self.all_of(before), target, moves, rng);
                match target.focus() {
                    _ if wider.graphs.is_empty() => {
                        Share { ln: 0.0, deviations: [0.0; CHAINS], graphs: Vec::new() }
                    }
                    None => attempt(long),
                    Some(_) => attempt(estimator.moves),
                }
            }
        };
        Arc::clone(known().entry(path.to_vec()).or_insert(Arc::new(found)))
    }

    /// A uniform DAG of each class, where one is found.
    pub(crate) fn draw(&self, classes: &[Vec<u8>]) -> Vec<Option<SmallGraph>> {
        match &self.method {
            Method::Counted(counts) => self.draw_by_number(counts, classes),
            Method::Estimated(estimator) => {
                // Estimating first keeps the threads from doing so side by side.
                let starts: Vec<_> = classes
                    .iter()
                    .map(|class| self.share(estimator, &self.whole_graph_levels(estimator, class)))
                    .collect();
                classes
                    .par_iter()
                    .zip(starts)
                    .enumerate()
                    .map(|(job, (class, start))| {
                        self.draw_by_walking(class, start.graphs.get(job % CHAINS)?, estimator, job)
                    })
                    .collect()
            }
        }
    }

    fn whole_graph_levels(&self, estimator: &Estimator, class: &[u8]) -> Vec<Level> {
        estimator
            .chain
            .iter()
            .map(|&(feature, _)| (feature, class[feature]))
            .take_while(|&level| self.condition(level).focus().is_none())
            .collect()
    }

    fn draw_by_number(
        &self,
        counts: &BTreeMap<Vec<u8>, u32>,
        classes: &[Vec<u8>],
    ) -> Vec<Option<SmallGraph>> {
        let mut rng = random_stream(self.seed, "class draws", 0);
        let mut wanted = HashMap::<&[u8], (u32, Vec<(u32, usize)>)>::default();
        for (job, class) in classes.iter().enumerate() {
            wanted
                .entry(class)
                .or_default()
                .1
                .extend(counts.get(class).map(|&count| (rng.random_range(0..count), job)));
        }
        let mut graphs = vec![None; classes.len()];
        for_each_class_member(self.nodes, &self.constraints, &self.levels, |class, graph| {
            if let Some((seen, numbers)) = wanted.get_mut(class) {
                numbers
                    .iter()
                    .filter(|(number, _)| number == seen)
                    .for_each(|&(_, job)| graphs[job] = Some(graph.clone()));
                *seen += 1;
            }
        });
        graphs
    }

    fn draw_by_walking(
        &self,
        class: &[u8],
        start: &SmallGraph,
        estimator: &Estimator,
        job: usize,
    ) -> Option<SmallGraph> {
        let (wide, narrow) = (
            self.all_of(&self.whole_graph_levels(estimator, class)),
            self.all_of(&class.iter().copied().enumerate().collect::<Vec<_>>()),
        );
        let focus =
            self.levels.iter().filter_map(|levels| levels[0].focus()).fold(0, |all, own| all | own);
        let mut walk =
            Walk::new(start.clone(), &wide, focus, random_stream(self.seed, "class draws", job));
        let (nodes, anywhere) = (self.nodes, Condition::All(Vec::new()));
        let mut settling = 200 * nodes;
        if !reach(&mut walk, &narrow, 0.0, 4 * nodes) {
            // In a dense graph many arcs stand in each other's way, so this goes through sparse ones.
            walk = Walk::new(SmallGraph::new(nodes), &anywhere, focus, walk.rng);
            [nodes, 10 * nodes * nodes]
                .into_iter()
                .any(|moves| reach(&mut walk, &narrow, 0.4, moves))
                .then_some(())?;
            settling += 10 * nodes * nodes;
        }
        let mut walk = Walk::new(walk.graph, &narrow, focus, walk.rng);
        (0..settling).for_each(|_| walk.step(0.0, |_| 0.0));
        Some(walk.graph)
    }
}

fn for_each_class_member(
    nodes: usize,
    constraints: &Condition,
    levels: &[Vec<Condition>],
    mut visit: impl FnMut(&[u8], &SmallGraph),
) {
    let mut class = vec![0; levels.len()];
    SmallGraph::for_each_dag(nodes, |graph| {
        if constraints.holds(graph) {
            class
                .iter_mut()
                .zip(levels)
                .for_each(|(level, levels)| *level = level_in(graph, levels));
            visit(&class, graph);
        }
    });
}

/// The features in the order of their estimation, each with the earlier ones that it is estimated given.
fn chain(levels: &[Vec<Condition>]) -> Vec<(usize, Vec<usize>)> {
    let focus = |feature: usize| levels[feature][0].focus();
    let mut order: Vec<_> = (0..levels.len()).collect();
    order.sort_by_key(|&feature| focus(feature).is_some());
    let in_full = levels.iter().map(|levels| levels.len() as f64).product::<f64>() <= MOST_IN_FULL;
    let context = |place: usize| {
        let (mut chosen, mut rest): (Vec<usize>, Vec<usize>) =
            order[..place].iter().partition(|&&earlier| in_full || focus(earlier).is_none());
        let (own, mut combinations) = (focus(order[place]).unwrap_or(0), 1);
        let mut reached = own;
        // Features on the same nodes depend on each other most.
        let shared = |feature, nodes: u128| (focus(feature).unwrap_or(0) & nodes).count_ones();
        while let Some(best) = (0..rest.len())
            .filter(|&at| {
                shared(rest[at], reached) > 0
                    && combinations * levels[rest[at]].len() <= MOST_IN_CONTEXT
            })
            .max_by_key(|&at| (shared(rest[at], own), shared(rest[at], reached)))
        {
            (reached, combinations) =
                (reached | focus(rest[best]).unwrap_or(0), combinations * levels[rest[best]].len());
            chosen.push(rest.remove(best));
        }
        chosen.sort_by_key(|&feature| (focus(feature).is_some(), feature));
        chosen
    };
    (0..order.len()).map(|place| (order[place], context(place))).collect()
}
