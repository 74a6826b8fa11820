//! Exact class sizes and draws on few nodes, by visiting every DAG.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rand::RngExt;
use synod_data::random_stream;
use synod_graph::SmallGraph;

use super::partition::Partition;
use crate::level::{Level, as_class};
use crate::reference::Reference;

#[derive(Debug)]
pub(super) struct Enumeration {
    /// The mass of each class that exists: the sum of exp(−charge · arcs) over its DAGs.
    masses: BTreeMap<Vec<u8>, f64>,
}

/// The draws that are still to be made from one class.
#[derive(Default)]
struct PendingDraws {
    /// The mass of the class's DAGs that have been visited.
    cumulative_mass: f64,
    /// The cumulative mass at which each draw falls, with its place in the result; the lowest last.
    points: Vec<(f64, usize)>,
}

impl Enumeration {
    pub(super) fn new(partition: &Partition) -> Self {
        let mut masses = HashMap::<Vec<u8>, f64>::default();
        for_each_dag(partition, |class, _, mass| {
            if let Some(sum) = masses.get_mut(class) {
                *sum += mass;
            } else {
                masses.insert(class.to_vec(), mass);
            }
        });
        Self { masses: masses.into_iter().collect() }
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.masses.keys()
    }

    /// Whether no DAG has all these levels.
    pub(super) fn refutes(&self, partition: &Partition, levels: &[Level]) -> bool {
        let is_whole_class = levels.len() == partition.features.len() && levels.is_sorted();
        if is_whole_class {
            return !self.masses.contains_key(&as_class(levels));
        }
        !self.classes().any(|class| levels.iter().all(|&(feature, level)| class[feature] == level))
    }

    pub(super) fn ln_size(&self, partition: &Partition, class: &[u8]) -> f64 {
        let unit = match partition.reference {
            Reference::Uniform => 1.0,
            Reference::Sparse => self.masses.values().sum(),
        };
        let mass = self.masses.get(class).copied().unwrap_or(1.0);
        libm::log(mass / unit)
    }

    /// A DAG of each of `classes` that exists. Each is drawn by inverting the cumulative mass of its
    /// class, all in one pass over the DAGs.
    pub(super) fn draw(
        &self,
        partition: &Partition,
        classes: &[Vec<u8>],
        seed: u64,
    ) -> Vec<Option<SmallGraph>> {
        let mut rng = random_stream(seed, "class draws", 0);
        let mut pending_by_class = HashMap::<&[u8], PendingDraws>::default();
        for (place, class) in classes.iter().enumerate() {
            let Some(&mass) = self.masses.get(class) else { continue };
            let point = match partition.reference {
                Reference::Uniform => f64::from(rng.random_range(0..mass as u32)),
                Reference::Sparse => rng.random_range(0.0..mass),
            };
            pending_by_class.entry(class).or_default().points.push((point, place));
        }
        for pending in pending_by_class.values_mut() {
            pending.points.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        }

        let mut graphs = vec![None; classes.len()];
        for_each_dag(partition, |class, graph, mass| {
            let Some(PendingDraws { cumulative_mass, points }) = pending_by_class.get_mut(class)
            else {
                return;
            };
            *cumulative_mass += mass;
            while let Some((_, place)) = points.pop_if(|(point, _)| *point < *cumulative_mass) {
                graphs[place] = Some(graph.clone());
            }
        });
        graphs
    }
}

/// Visits each DAG within the constraints, with its class and its mass.
fn for_each_dag(partition: &Partition, mut visit: impl FnMut(&[u8], &SmallGraph, f64)) {
    let nodes = partition.nodes;
    let charge = partition.arc_charge();
    let mass_by_arcs: Vec<_> =
        (0..=nodes * nodes / 2).map(|arcs| libm::exp(-charge * arcs as f64)).collect();
    let mut class = Vec::new();
    SmallGraph::for_each_dag(nodes, |graph| {
        if partition.constraints.holds(graph) {
            partition.classify(graph, &mut class);
            visit(&class, graph, mass_by_arcs[graph.arc_count()]);
        }
    });
}
