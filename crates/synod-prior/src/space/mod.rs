//! The classes into which features divide the DAGs: which exist, and how large they are.
//!
//! A class is a combination of levels, one for each feature. On few nodes all DAGs are enumerated. On
//! more, sizes are estimated by Markov chains, and a prover finds most of the empty classes.

mod anneal;
mod draw;
mod enumeration;
mod estimator;
mod factors;
mod pair;
mod partition;
mod prover;
mod share;
mod size;

use synod_graph::{Constraints, SmallGraph};

use self::enumeration::Enumeration;
use self::estimator::Estimator;
use self::partition::Partition;
pub use self::size::Size;
use crate::condition::Condition;
use crate::level::Level;
use crate::reference::Reference;

#[derive(Debug)]
pub(crate) struct Space {
    partition: Partition,
    method: Method,
    seed: u64,
}

#[derive(Debug)]
enum Method {
    Enumerated(Enumeration),
    Estimated(Estimator),
}

impl Space {
    /// `features` has, for each feature, the condition of each level. A rough estimate is faster.
    pub(crate) fn new(
        features: Vec<Vec<Condition>>,
        constraints: &Constraints,
        reference: Reference,
        seed: u64,
        is_rough: bool,
    ) -> Self {
        let partition = Partition::new(features, constraints, reference);
        let method = if partition.nodes <= SmallGraph::MAX_ENUMERATED {
            Method::Enumerated(Enumeration::new(&partition))
        } else {
            Method::Estimated(Estimator::new(&partition, seed, is_rough))
        };
        Self { partition, method, seed }
    }

    /// Writes the level of each feature in `graph` to `class`.
    pub(crate) fn classify(&self, graph: &SmallGraph, class: &mut Vec<u8>) {
        self.partition.classify(graph, class);
    }

    /// The classes that exist, if all DAGs were enumerated.
    pub(crate) fn enumerated_classes(&self) -> Option<impl Iterator<Item = &Vec<u8>>> {
        match &self.method {
            Method::Enumerated(enumeration) => Some(enumeration.classes()),
            Method::Estimated(_) => None,
        }
    }

    /// Whether some features were taken as independent of others.
    pub(crate) fn is_factorised(&self) -> bool {
        match &self.method {
            Method::Enumerated(_) => false,
            Method::Estimated(estimator) => estimator.is_factorised(),
        }
    }

    /// Whether it is certain that no DAG has all these levels.
    pub(crate) fn refutes(&self, levels: &[Level]) -> bool {
        let partition = &self.partition;
        match &self.method {
            Method::Enumerated(enumeration) => enumeration.refutes(partition, levels),
            Method::Estimated(_) => {
                let conditions = levels.iter().map(|&level| partition.condition(level));
                prover::refutes(
                    partition.nodes,
                    conditions.chain([&partition.constraints]).collect(),
                )
            }
        }
    }

    /// The size of a class that is not refuted.
    pub(crate) fn size(&self, class: &[u8]) -> Size {
        match &self.method {
            Method::Enumerated(enumeration) => {
                Size { ln: enumeration.ln_size(&self.partition, class), error: 0.0, found: true }
            }
            Method::Estimated(estimator) => estimator.size(&self.partition, class),
        }
    }

    /// A DAG of each class, drawn by the reference, where one is found.
    pub(crate) fn draw(&self, classes: &[Vec<u8>]) -> Vec<Option<SmallGraph>> {
        match &self.method {
            Method::Enumerated(enumeration) => {
                enumeration.draw(&self.partition, classes, self.seed)
            }
            Method::Estimated(estimator) => {
                draw::by_walking(&self.partition, estimator, classes, self.seed)
            }
        }
    }
}
