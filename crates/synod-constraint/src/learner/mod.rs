//! Learners that work by tests of independence.

mod blanket;
mod hpc;
mod judge;
mod orient;
mod pc;
mod rivals;

use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;
use rayon::prelude::*;
use synod_data::{Cancelled, Monitor};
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

/// Finds neighbours and graphs. All its searches share one cache of tests.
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

    /// An undirected edge wherever either variable is found to be a neighbour of the other.
    pub fn skeleton(
        &mut self,
        method: LocalMethod,
        monitor: Monitor<'_>,
    ) -> Result<Pdag, Cancelled> {
        let nodes = self.node_count();
        let mut skeleton = Pdag::new(nodes);
        for target in 0..nodes {
            monitor.report("finding neighbours", target, Some(nodes))?;
            self.neighbors(method, target)
                .into_iter()
                .for_each(|other| skeleton.set_undirected(target, other));
        }
        Ok(skeleton)
    }

    /// Recursive HPC: the essential graph from the neighbours of every variable.
    pub fn rhpc(&mut self, monitor: Monitor<'_>) -> Result<Oriented, Cancelled> {
        let skeleton = self.skeleton(LocalMethod::Hpc, monitor)?;
        Ok(self.orient(&skeleton))
    }

    /// Runs every variable's own search ahead, on all threads. The results are unchanged.
    pub fn search_in_parallel(
        &mut self,
        method: LocalMethod,
        monitor: Monitor<'_>,
    ) -> Result<(), Cancelled>
    where
        T: Clone + Send,
    {
        let (nodes, next) = (self.node_count(), AtomicUsize::new(0));
        let tick = monitor.ticker("finding neighbours", nodes);
        let work = |mut own: Self| {
            let mut targets = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&target| target < nodes);
            targets
                .try_for_each(|target| {
                    own.own_search(method, target);
                    tick()
                })
                .map(|()| own)
        };
        let helpers = vec![self.clone(); rayon::current_num_threads().min(nodes)];
        for helper in helpers.into_par_iter().map(work).collect::<Result<Vec<_>, _>>()? {
            self.judge.met_bound |= helper.judge.met_bound;
            self.one_sided.extend(helper.one_sided);
        }
        Ok(())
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

fn sort_by_strength<T: Ord>(ranked: &mut [(f64, T)]) {
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
}

fn without(variables: &[usize], left_out: usize) -> Vec<usize> {
    variables.iter().copied().filter(|&variable| variable != left_out).collect()
}
