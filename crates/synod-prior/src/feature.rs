//! The things about a DAG that an expert may hold beliefs on.

use synod_graph::{Dag, NodeSet, node_set};

use crate::condition::{Condition, Measure, Side};

/// A property of a DAG, whose nodes are numbers. Its level is 0 for false and 1 for true, or else its bin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Feature {
    /// An arc from the first node to the second.
    Arc(usize, usize),
    /// An arc either way.
    Adjacent(usize, usize),
    /// A directed path from the first node to the second.
    Ancestor(usize, usize),
    /// The node has no parents.
    Root(usize),
    /// The node has no children.
    Sink(usize),
    /// The node has at least so many children.
    Hub(usize, u32),
    /// The number of the node's parents.
    Parents(usize, Bins),
    /// The number of its children.
    Children(usize, Bins),
    /// No node has more parents.
    MaxParents(u32),
    /// No node has more children.
    MaxChildren(u32),
    /// For each b, at least this fraction of the nodes have b or fewer parents.
    InConnectivity(Vec<f64>),
    /// The same for children.
    OutConnectivity(Vec<f64>),
    /// The third set d-separates the first two. They must be disjoint.
    Independent([Vec<usize>; 3]),
    /// No arc runs against this order.
    Order(Vec<usize>),
    /// The insertions, deletions and reversals from a network; the number says what a reversal counts.
    Distance(Dag, u32, Bins),
    /// Each feature has its level.
    All(Vec<(Feature, u8)>),
    /// At least one has.
    Any(Vec<(Feature, u8)>),
    /// None has.
    Not(Vec<(Feature, u8)>),
}

/// Ranges of a count that follow each other from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bins {
    labels: Vec<String>,
    starts: Vec<u32>,
}

impl Bins {
    /// Reads ranges such as `0`, `1-3` and `4+`, which must cover every count up to `largest`.
    pub fn new(labels: Vec<String>, largest: u32) -> Result<Self, String> {
        if !(2..=synod_data::MAX_STATES).contains(&labels.len()) {
            return Err(format!(
                "give 2 to {} bins, such as [\"0\", \"1-3\", \"4+\"]",
                synod_data::MAX_STATES
            ));
        }
        let (mut starts, mut next) = (Vec::new(), 0);
        for label in &labels {
            let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
            let range = match (label.strip_suffix('+'), label.split_once(['-', '–'])) {
                (Some(low), _) => number(low).zip(Some(u64::from(u32::MAX))),
                (_, Some((low, high))) => number(low).zip(number(high)),
                _ => number(label).zip(number(label)),
            };
            let (low, high) = range
                .filter(|(low, high)| low <= high)
                .ok_or_else(|| format!("`{label}` is not a bin; write it as `2`, `1-3` or `4+`"))?;
            if low != next {
                let fault = if low < next {
                    "overlaps the one before".to_owned()
                } else {
                    format!("leaves out {next}")
                };
                return Err(format!(
                    "the bin `{label}` {fault}; bins must follow each other from 0"
                ));
            }
            starts.push(low as u32);
            next = high + 1;
        }
        if next <= u64::from(largest) {
            return Err(format!("no bin holds {next}; end with an open bin such as `{next}+`"));
        }
        Ok(Self { labels, starts })
    }
}

impl Feature {
    /// The bins, unless the feature is true or false.
    pub fn bins(&self) -> Option<&[String]> {
        match self {
            Self::Parents(_, bins) | Self::Children(_, bins) | Self::Distance(_, _, bins) => {
                Some(&bins.labels)
            }
            _ => None,
        }
    }

    /// The name of each level.
    pub fn levels(&self) -> Vec<&str> {
        self.bins()
            .map_or(vec!["false", "true"], |labels| labels.iter().map(String::as_str).collect())
    }

    /// For each level, what a DAG on `nodes` nodes must meet to have it.
    pub(crate) fn conditions(&self, nodes: usize) -> Vec<Condition> {
        let everyone = node_set(0..nodes);
        let degree = |side, node: usize| Measure::Neighbors(side, node, everyone & !(1 << node));
        let at_least = |measure, low| Condition::Within(measure, low, u32::MAX);
        let none = |measure| Condition::Within(measure, 0, 0);
        let arc = |from: usize, to| at_least(Measure::Neighbors(Side::Parents, to, 1 << from), 1);
        let connectivity = |side, fractions: &[f64]| {
            let crowding = |(limit, fraction): (u32, &f64)| {
                none(Measure::Crowding {
                    side,
                    limit,
                    spared: nodes - (fraction * nodes as f64 - 1e-9).ceil() as usize,
                })
            };
            Condition::All((0..).zip(fractions).map(crowding).collect())
        };
        let parts = |parts: &[(Feature, u8)]| {
            parts
                .iter()
                .map(|(part, level)| part.conditions(nodes).swap_remove(usize::from(*level)))
                .collect()
        };
        let set = |nodes: &[usize]| -> NodeSet { node_set(nodes.iter().copied()) };
        let holds = match self {
            Self::Parents(node, bins) => return binned(&degree(Side::Parents, *node), bins),
            Self::Children(node, bins) => return binned(&degree(Side::Children, *node), bins),
            Self::Distance(network, reversal, bins) => {
                return binned(&Measure::Distance(network.into(), *reversal), bins);
            }
            &Self::Arc(from, to) => arc(from, to),
            &Self::Adjacent(a, b) => Condition::Any(vec![arc(a, b), arc(b, a)]),
            &Self::Ancestor(from, to) => at_least(Measure::Path(from, to), 1),
            &Self::Root(node) => none(degree(Side::Parents, node)),
            &Self::Sink(node) => none(degree(Side::Children, node)),
            &Self::Hub(node, children) => at_least(degree(Side::Children, node), children),
            &Self::MaxParents(limit) => {
                none(Measure::Crowding { side: Side::Parents, limit, spared: 0 })
            }
            &Self::MaxChildren(limit) => {
                none(Measure::Crowding { side: Side::Children, limit, spared: 0 })
            }
            Self::InConnectivity(fractions) => connectivity(Side::Parents, fractions),
            Self::OutConnectivity(fractions) => connectivity(Side::Children, fractions),
            Self::Independent([a, b, given]) => {
                none(Measure::Connection(set(a), set(b), set(given)))
            }
            Self::Order(order) => Condition::All(
                (1..order.len())
                    .map(|place| {
                        none(Measure::Neighbors(
                            Side::Parents,
                            order[place - 1],
                            set(&order[place..]),
                        ))
                    })
                    .collect(),
            ),
            Self::All(of) => Condition::All(parts(of)),
            Self::Any(of) => Condition::Any(parts(of)),
            Self::Not(of) => Condition::Any(parts(of)).negated(),
        };
        vec![holds.negated(), holds]
    }
}

fn binned(measure: &Measure, bins: &Bins) -> Vec<Condition> {
    let ends = bins.starts[1..].iter().map(|next| next - 1).chain([u32::MAX]);
    bins.starts
        .iter()
        .zip(ends)
        .map(|(&low, high)| Condition::Within(measure.clone(), low, high))
        .collect()
}
