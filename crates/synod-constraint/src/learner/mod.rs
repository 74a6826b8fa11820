//! Learners that work by tests of independence.

mod blanket;
mod cached_test;
mod forward;
mod hpc;
mod hpc_skeleton;
mod orient;
mod pc;
mod ranking;
mod subsets;

use foldhash::HashMap;
use synod_data::{Cancelled, Monitor, WorkerPool};
use synod_graph::{Constraints, Pdag};

use self::blanket::Growth;
pub use self::cached_test::Strictness;
use self::cached_test::{CachedTest, Caching};
use self::forward::Pruning;
pub use self::orient::Oriented;
use self::ranking::{Ranked, sort_by_strength};
use crate::independence::Independence;

/// A way to find the parents and children of one variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LocalMethod {
    /// Hybrid parents and children (Aussem et al., 2010).
    Hpc,
    /// HPC with blankets that control the false discovery rate, as bnlearn has it.
    HpcFdr,
    /// A Markov blanket by interleaved growing and shrinking, less the spouses.
    InterIapc,
    /// Max-min parents and children (Tsamardinos et al., 2006).
    Mmpc,
    /// GetPC (Peña et al., 2007).
    GetPc,
    /// Semi-interleaved HITON-PC (Aliferis et al., 2010).
    Hiton,
}

/// Finds neighbours and graphs. The searches of each thread share a cache of tests.
///
/// A test that the rows cannot decide neither admits a variable nor removes one.
#[derive(Clone, Debug)]
pub struct Learner<'a, T> {
    test: CachedTest<T>,
    constraints: &'a Constraints,
    /// What each variable's own search found, before any check of symmetry.
    one_sided: HashMap<(LocalMethod, usize), Vec<usize>>,
}

impl<'a, T: Independence> Learner<'a, T> {
    /// A learner over the variables of `constraints`.
    pub fn new(test: T, constraints: &'a Constraints, strictness: Strictness) -> Self {
        Self { test: CachedTest::new(test, strictness), constraints, one_sided: HashMap::default() }
    }

    /// Whether a search for a separating set was cut short by [`Strictness::max_conditioning`].
    pub fn met_bound(&self) -> bool {
        self.test.met_bound
    }

    /// The parents and children of `target`, ascending.
    pub fn neighbors(&mut self, method: LocalMethod, target: usize) -> Vec<usize> {
        let mut found = self.one_sided_search(method, target);
        if matches!(method, LocalMethod::Mmpc | LocalMethod::GetPc | LocalMethod::Hiton) {
            // The symmetry check. These methods can keep a descendant that only a spouse would
            // separate, but the descendant's own search does not keep the target.
            found.retain(|&other| self.one_sided_search(method, other).contains(&target));
        }
        let required = self.constraints.required();
        found.extend(required.parents(target).iter().chain(required.children(target)));
        found.retain(|&other| self.constraints.allows_edge(target, other));
        found.sort_unstable();
        found.dedup();
        found
    }

    fn one_sided_search(&mut self, method: LocalMethod, target: usize) -> Vec<usize> {
        if let Some(found) = self.one_sided.get(&(method, target)) {
            return found.clone();
        }
        let all_nodes: Vec<_> = (0..self.node_count()).collect();
        let found = match method {
            LocalMethod::Hpc => self.hpc(target, Growth::Plain),
            LocalMethod::HpcFdr => self.hpc(target, Growth::FalseDiscoveryRate),
            LocalMethod::InterIapc => self.inter_iapc(target, &all_nodes, Growth::Plain),
            LocalMethod::Mmpc => self.max_min(target, Pruning::AtEnd),
            LocalMethod::GetPc => self.max_min(target, Pruning::Interleaved),
            LocalMethod::Hiton => self.hiton(target),
        };
        self.one_sided.insert((method, target), found.clone());
        found
    }

    fn node_count(&self) -> usize {
        self.constraints.required().node_count()
    }

    /// The variables that may be neighbours of `target` and depend on it marginally, strongest first.
    fn associated(&mut self, target: usize) -> Vec<Ranked<usize>> {
        let mut ranked = Vec::new();
        let mut others = Vec::from_iter(0..self.node_count());
        others.retain(|&other| self.constraints.allows_edge(target, other));
        self.test.collect_dependent(target, &others, &[], Caching::Keep, &mut ranked);
        sort_by_strength(&mut ranked);
        ranked
    }
}

impl<T: Independence + Clone + Send> Learner<'_, T> {
    /// The undirected graph of all variables' neighbours. HPC's searches then share what they find, so on
    /// data the graph can differ from the union of [`Learner::neighbors`].
    pub fn skeleton(
        &mut self,
        method: LocalMethod,
        monitor: Monitor<'_>,
    ) -> Result<Pdag, Cancelled> {
        let edges = match method {
            LocalMethod::Hpc => self.hpc_edges(Growth::Plain, monitor)?,
            LocalMethod::HpcFdr => self.hpc_edges(Growth::FalseDiscoveryRate, monitor)?,
            _ => self.edges_by_separate_searches(method, monitor)?,
        };
        let mut skeleton = Pdag::new(self.node_count());
        for (a, b) in edges.into_iter().chain(self.constraints.required().arcs()) {
            skeleton.set_undirected(a, b);
        }
        Ok(skeleton)
    }

    /// Each variable paired with each of its [`Learner::neighbors`].
    fn edges_by_separate_searches(
        &mut self,
        method: LocalMethod,
        monitor: Monitor<'_>,
    ) -> Result<Vec<(usize, usize)>, Cancelled> {
        // The searches run in parallel first, so that `neighbors` finds them all done.
        let searches = self.map_nodes("finding neighbours", monitor, |learner, target| {
            learner.one_sided_search(method, target)
        })?;
        for (target, found) in searches.into_iter().enumerate() {
            self.one_sided.insert((method, target), found);
        }
        let mut edges = Vec::new();
        for target in 0..self.node_count() {
            for neighbor in self.neighbors(method, target) {
                edges.push((target, neighbor));
            }
        }
        Ok(edges)
    }

    /// Recursive HPC: the essential graph from the neighbours of every variable.
    pub fn rhpc(&mut self, monitor: Monitor<'_>) -> Result<Oriented, Cancelled> {
        let skeleton = self.skeleton(LocalMethod::Hpc, monitor)?;
        Ok(self.orient(&skeleton))
    }

    /// Runs `search` for each variable, on any idle threads.
    fn map_nodes<R: Send>(
        &mut self,
        stage: &'static str,
        monitor: Monitor<'_>,
        search: impl Fn(&mut Self, usize) -> R + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let tick = monitor.ticker(stage, self.node_count());
        let mut workers = WorkerPool::new(self, self.node_count());
        let found = workers.map(self, self.node_count(), |learner, node| {
            tick()?;
            Ok(search(learner, node))
        });
        self.test.met_bound |= workers.helpers().iter().any(|helper| helper.test.met_bound);
        found
    }
}
