//! Learners that work by tests of independence.

mod blanket;
mod hpc;
mod judge;
mod orient;
mod pc;
mod rivals;
mod together;

use foldhash::HashMap;
use synod_data::{Cancelled, Monitor, WorkerPool};
use synod_graph::{Constraints, Pdag};

use self::blanket::Growth;
use self::judge::Judge;
pub use self::judge::Strictness;
pub use self::orient::Oriented;
use crate::Independence;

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
    judge: Judge<T>,
    constraints: &'a Constraints,
    /// What each variable's own search found, before any check of symmetry.
    one_sided: HashMap<(LocalMethod, usize), Vec<usize>>,
}

impl<'a, T: Independence> Learner<'a, T> {
    /// A learner over the variables of `constraints`.
    pub fn new(test: T, constraints: &'a Constraints, strictness: Strictness) -> Self {
        Self { judge: Judge::new(test, strictness), constraints, one_sided: HashMap::default() }
    }

    /// Whether a search for a separating set was cut short by [`Strictness::max_conditioning`].
    pub fn met_bound(&self) -> bool {
        self.judge.met_bound
    }

    /// The parents and children of `target`, ascending.
    pub fn neighbors(&mut self, method: LocalMethod, target: usize) -> Vec<usize> {
        let mut found = self.own_search(method, target);
        if matches!(method, LocalMethod::Mmpc | LocalMethod::GetPc | LocalMethod::Hiton) {
            // These can keep a descendant that only a spouse would separate; its own search cannot.
            found.retain(|&other| self.own_search(method, other).contains(&target));
        }
        let required = self.constraints.required();
        found.extend(required.parents(target).iter().chain(required.children(target)));
        found.retain(|&other| self.constraints.allows_edge(target, other));
        found.sort_unstable();
        found.dedup();
        found
    }

    fn own_search(&mut self, method: LocalMethod, target: usize) -> Vec<usize> {
        if let Some(found) = self.one_sided.get(&(method, target)) {
            return found.clone();
        }
        let everyone: Vec<_> = (0..self.node_count()).collect();
        let found = match method {
            LocalMethod::Hpc => self.hpc(target, Growth::Plain),
            LocalMethod::HpcFdr => self.hpc(target, Growth::FalseDiscoveryRate),
            LocalMethod::InterIapc => self.inter_iapc(target, &everyone, Growth::Plain),
            LocalMethod::Mmpc => self.max_min(target, false),
            LocalMethod::GetPc => self.max_min(target, true),
            LocalMethod::Hiton => self.hiton(target),
        };
        self.one_sided.insert((method, target), found.clone());
        found
    }

    fn node_count(&self) -> usize {
        self.constraints.required().node_count()
    }

    /// The variables that may be neighbours and depend on `target`, each with ln p, strongest first.
    fn associated(&mut self, target: usize) -> Vec<(f64, usize)> {
        let constraints = self.constraints;
        let others = (0..self.node_count()).filter(|&other| constraints.allows_edge(target, other));
        let mut ranked: Vec<_> = others
            .filter_map(|other| Some((self.judge.dependence(target, other, &[])?, other)))
            .collect();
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
        let pairs = match method {
            LocalMethod::Hpc => self.hpc_together(Growth::Plain, monitor)?,
            LocalMethod::HpcFdr => self.hpc_together(Growth::FalseDiscoveryRate, monitor)?,
            _ => {
                let found = self.for_each_node("finding neighbours", monitor, |own, target| {
                    own.own_search(method, target)
                })?;
                self.one_sided.extend(
                    found.into_iter().enumerate().map(|(target, found)| ((method, target), found)),
                );
                let nodes = 0..self.node_count();
                let pairs_of = |target| {
                    self.neighbors(method, target).into_iter().map(move |other| (target, other))
                };
                nodes.flat_map(pairs_of).collect()
            }
        };
        let mut skeleton = Pdag::new(self.node_count());
        pairs
            .into_iter()
            .chain(self.constraints.required().arcs())
            .for_each(|(a, b)| skeleton.set_undirected(a, b));
        Ok(skeleton)
    }

    /// Recursive HPC: the essential graph from the neighbours of every variable.
    pub fn rhpc(&mut self, monitor: Monitor<'_>) -> Result<Oriented, Cancelled> {
        let skeleton = self.skeleton(LocalMethod::Hpc, monitor)?;
        Ok(self.orient(&skeleton))
    }

    /// Runs `search` for each variable, on the threads that have nothing else to do.
    fn for_each_node<R: Send>(
        &mut self,
        stage: &'static str,
        monitor: Monitor<'_>,
        search: impl Fn(&mut Self, usize) -> R + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let tick = monitor.ticker(stage, self.node_count());
        let mut workers = WorkerPool::new(self, self.node_count());
        let found =
            workers.map(self, self.node_count(), |own, node| tick().map(|()| search(own, node)));
        self.judge.met_bound |= workers.helpers().iter().any(|helper| helper.judge.met_bound);
        found
    }
}

fn sort_by_strength<T: Ord>(ranked: &mut [(f64, T)]) {
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
}

fn without(variables: &[usize], left_out: usize) -> Vec<usize> {
    variables.iter().copied().filter(|&variable| variable != left_out).collect()
}
