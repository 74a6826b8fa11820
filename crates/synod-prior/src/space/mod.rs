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
use crate::{Level, Reference, UniformDags, pair};

/// Up to so many combinations, each feature is estimated given all before it.
const MOST_IN_FULL: f64 = 2048.0;
/// Past that, it is estimated given the features of the whole graph, and so many combinations of others.
const MOST_IN_CONTEXT: usize = 32;
/// The moves of one chain at one β, summed over all combinations.
const BUDGET: f64 = 5e5;
/// The same two for learning under the sparse reference, where features on different nodes hardly
/// depend on each other, and a sampler may ask for every class.
const MOST_IN_FULL_ROUGHLY: f64 = 32.0;
const ROUGH_BUDGET: f64 = 5e4;
/// So many moves for each node make a walk within a class forget where it started.
const SETTLING: usize = 200;

/// How large a class is: the number of its DAGs under the uniform reference, and its probability under
/// the sparse one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Size {
    /// The logarithm of that.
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
    reference: Reference,
    /// The smallest graph that meets the constraints.
    required: SmallGraph,
    seed: u64,
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// The mass of each class that exists: the sum of exp(−charge · arcs) over its DAGs.
    Counted(BTreeMap<Vec<u8>, f64>),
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
        reference: Reference,
        seed: u64,
        is_rough: bool,
    ) -> Self {
        let required = SmallGraph::from(constraints.required());
        let (nodes, constraints) = (required.node_count(), Condition::of_constraints(constraints));
        let method = if nodes <= SmallGraph::MAX_ENUMERATED {
            let mut masses = HashMap::<Vec<u8>, f64>::default();
            for_each_class_member(nodes, reference, &constraints, &levels, |class, _, mass| {
                match masses.get_mut(class) {
                    Some(sum) => *sum += mass,
                    None => _ = masses.insert(class.to_vec(), mass),
                }
            });
            Method::Counted(masses.into_iter().collect())
        } else {
            let (most_in_full, budget) = match reference {
                Reference::Sparse if is_rough => (MOST_IN_FULL_ROUGHLY, ROUGH_BUDGET),
                _ => (MOST_IN_FULL, BUDGET),
            };
            let chain = chain(&levels, most_in_full);
            let combinations = |context: &[usize]| {
                context.iter().map(|&feature| levels[feature].len() as f64).product::<f64>()
            };
            let moves = (budget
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
        Self { nodes, constraints, levels, reference, required, seed, method }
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
            Method::Counted(masses) => {
                let unit = match self.reference {
                    Reference::Uniform => 1.0,
                    Reference::Sparse => masses.values().sum(),
                };
                let mass = masses.get(class).copied().unwrap_or(1.0);
                return Size { ln: libm::log(mass / unit), error: 0.0, found: true };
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
            // A class that exists has at least one DAG.
            ln: if self.reference == Reference::Uniform { ln.max(0.0) } else { ln },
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
        let found = match (path.split_last(), self.reference) {
            (None, Reference::Uniform) => self.count_within_constraints(estimator, job),
            (None, Reference::Sparse) => self.whole_sparse_reference(job),
            (Some((&last, before)), _) => self.narrow(estimator, before, self.condition(last), job),
        };
        Arc::clone(known().entry(path.to_vec()).or_insert(Arc::new(found)))
    }

    fn charge(&self) -> f64 {
        self.reference.arc_charge(self.nodes)
    }

    /// A chain from each of `starts`, over the reference within a class, to estimate the share of `target`.
    fn walks<'c>(
        &self,
        starts: &[SmallGraph],
        within: &'c Condition,
        target: &Condition,
        job: u64,
    ) -> Vec<Walk<'c>> {
        let walk = |(chain, start): (usize, &SmallGraph)| {
            let rng = random_stream(job, "class size", chain);
            Walk::new(start.clone(), within, target.focus().unwrap_or(0), rng)
                .charged(self.charge())
        };
        starts.iter().enumerate().map(walk).collect()
    }

    /// The number of DAGs that meet the constraints.
    fn count_within_constraints(&self, estimator: &Estimator, job: u64) -> Share {
        let (all, anywhere) = (UniformDags::new(self.nodes), Condition::All(Vec::new()));
        let graphs: Vec<_> =
            (0..CHAINS).map(|chain| all.draw(&mut random_stream(job, "uniform", chain))).collect();
        let mut found = if self.constraints == anywhere {
            Share { ln: 0.0, deviations: [0.0; CHAINS], graphs }
        } else {
            let walks = self.walks(&graphs, &anywhere, &self.constraints, job);
            share(walks, &self.constraints, estimator.long)
        };
        found.ln += all.ln_count();
        found
    }

    /// The sparse reference is normalised within the constraints, so only draws from it are needed.
    fn whole_sparse_reference(&self, job: u64) -> Share {
        let draw = |chain| {
            let rng = random_stream(job, "sparse", chain);
            let mut walk =
                Walk::new(self.required.clone(), &self.constraints, 0, rng).charged(self.charge());
            walk.wander(SETTLING * self.nodes);
            walk.graph
        };
        let graphs = (0..CHAINS).into_par_iter().map(draw).collect();
        Share { ln: 0.0, deviations: [0.0; CHAINS], graphs }
    }

    /// The share that meets `target`, of the class with the levels `before`.
    fn narrow(
        &self,
        estimator: &Estimator,
        before: &[Level],
        target: &Condition,
        job: u64,
    ) -> Share {
        let (wider, within) = (self.share(estimator, before), self.all_of(before));
        if wider.graphs.is_empty() {
            return Share { ln: 0.0, deviations: [0.0; CHAINS], graphs: Vec::new() };
        }
        let walks = || self.walks(&wider.graphs, &within, target, job);
        let moves = if target.focus().is_some() { estimator.moves } else { estimator.long };
        // In a dense graph the rest nearly always settles a pair's direction, so its chances tell little.
        if self.reference == Reference::Sparse
            && let Some(nodes) = target.pair()
            && let Some(found) = pair::share(walks(), target, nodes, moves)
        {
            return found;
        }
        share(walks(), target, moves)
    }

    /// A DAG of each class, drawn by the reference, where one is found.
    pub(crate) fn draw(&self, classes: &[Vec<u8>]) -> Vec<Option<SmallGraph>> {
        match &self.method {
            Method::Counted(masses) => self.draw_by_mass(masses, classes),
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

    /// Lays the DAGs of each class end to end, each as long as its mass, and picks those at random points.
    fn draw_by_mass(
        &self,
        masses: &BTreeMap<Vec<u8>, f64>,
        classes: &[Vec<u8>],
    ) -> Vec<Option<SmallGraph>> {
        #[derive(Default)]
        struct Line {
            passed: f64,
            /// The points still ahead, each with its job; the nearest last.
            points: Vec<(f64, usize)>,
        }
        let mut rng = random_stream(self.seed, "class draws", 0);
        let mut lines = HashMap::<&[u8], Line>::default();
        for (job, class) in classes.iter().enumerate() {
            let Some(&mass) = masses.get(class) else { continue };
            let point = match self.reference {
                Reference::Uniform => f64::from(rng.random_range(0..mass as u32)),
                Reference::Sparse => rng.random_range(0.0..mass),
            };
            lines.entry(class).or_default().points.push((point, job));
        }
        for line in lines.values_mut() {
            line.points.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        let mut graphs = vec![None; classes.len()];
        let visit = |class: &[u8], graph: &SmallGraph, mass| {
            let Some(line) = lines.get_mut(class) else { return };
            line.passed += mass;
            while let Some((_, job)) = line.points.pop_if(|(point, _)| *point < line.passed) {
                graphs[job] = Some(graph.clone());
            }
        };
        for_each_class_member(self.nodes, self.reference, &self.constraints, &self.levels, visit);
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
        let rng = random_stream(self.seed, "class draws", job);
        let mut walk = Walk::new(start.clone(), &wide, focus, rng).charged(self.charge());
        let (nodes, (fresh, imposed)) = (self.nodes, self.fresh_start(class));
        let mut settling = SETTLING * nodes;
        if !reach(&mut walk, &narrow, 0.0, 4 * nodes) {
            // In a dense graph many arcs stand in each other's way, so this goes through sparse ones.
            walk = Walk::new(fresh, &imposed, focus, walk.rng);
            [nodes, 10 * nodes * nodes]
                .into_iter()
                .any(|moves| reach(&mut walk, &narrow, 0.4, moves))
                .then_some(())?;
            if self.reference == Reference::Uniform {
                settling += 10 * nodes * nodes;
            }
        }
        let mut walk = Walk::new(walk.graph, &narrow, focus, walk.rng).charged(self.charge());
        walk.wander(settling);
        Some(walk.graph)
    }

    /// A graph with few arcs from which to seek `class`, and the part of the class that it is made to meet.
    /// A walk that charges for arcs is slow to hit on particular ones, so those are put in.
    fn fresh_start(&self, class: &[u8]) -> (SmallGraph, Condition) {
        if self.reference == Reference::Uniform {
            return (SmallGraph::new(self.nodes), Condition::All(Vec::new()));
        }
        let (mut graph, mut imposed) = (self.required.clone(), Vec::new());
        for level in class.iter().copied().enumerate() {
            let condition = self.condition(level);
            if let Some(nodes) = condition.pair() {
                pair::impose(&mut graph, condition, nodes);
                imposed.push(condition.clone());
            }
        }
        imposed.retain(|condition| condition.holds(&graph));
        (graph, Condition::All(imposed))
    }
}

/// Visits each DAG within the constraints, with its class and its mass.
fn for_each_class_member(
    nodes: usize,
    reference: Reference,
    constraints: &Condition,
    levels: &[Vec<Condition>],
    mut visit: impl FnMut(&[u8], &SmallGraph, f64),
) {
    let charge = reference.arc_charge(nodes);
    let mass_by_arcs: Vec<_> =
        (0..=nodes * nodes / 2).map(|arcs| libm::exp(-charge * arcs as f64)).collect();
    let mut class = vec![0; levels.len()];
    SmallGraph::for_each_dag(nodes, |graph| {
        if constraints.holds(graph) {
            class
                .iter_mut()
                .zip(levels)
                .for_each(|(level, levels)| *level = level_in(graph, levels));
            visit(&class, graph, mass_by_arcs[graph.arc_count()]);
        }
    });
}

/// The features in the order of their estimation, each with the earlier ones that it is estimated given.
fn chain(levels: &[Vec<Condition>], most_in_full: f64) -> Vec<(usize, Vec<usize>)> {
    let focus = |feature: usize| levels[feature][0].focus();
    let mut order: Vec<_> = (0..levels.len()).collect();
    order.sort_by_key(|&feature| focus(feature).is_some());
    let in_full = levels.iter().map(|levels| levels.len() as f64).product::<f64>() <= most_in_full;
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
