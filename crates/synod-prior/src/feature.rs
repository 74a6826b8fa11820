//! The things about a DAG that an expert may hold beliefs on.

use synod_graph::{Dag, node_set};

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
        let mut starts = Vec::new();
        let mut next = 0;
        for label in &labels {
            let (low, high) = parse_bin(label)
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

    /// For each bin, the condition that `measure` falls in it.
    fn conditions(&self, measure: &Measure) -> Vec<Condition> {
        let ends = self.starts[1..].iter().map(|next_start| next_start - 1).chain([u32::MAX]);
        let ranges = self.starts.iter().zip(ends);
        ranges.map(|(&low, high)| Condition::Within(measure.clone(), low, high)).collect()
    }
}

/// The lowest and highest count of a bin such as `2`, `1-3` or `4+`.
fn parse_bin(label: &str) -> Option<(u64, u64)> {
    let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
    let (low, high) = if let Some(low) = label.strip_suffix('+') {
        (number(low)?, u64::from(u32::MAX))
    } else if let Some((low, high)) = label.split_once(['-', '–']) {
        (number(low)?, number(high)?)
    } else {
        (number(label)?, number(label)?)
    };
    (low <= high).then_some((low, high))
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

    /// Whether it treats `node` otherwise than those that it does not name.
    #[doc(hidden)]
    pub fn names_node(&self, node: usize) -> bool {
        match self {
            &Self::Arc(a, b) | &Self::Adjacent(a, b) | &Self::Ancestor(a, b) => {
                node == a || node == b
            }
            &Self::Root(named)
            | &Self::Sink(named)
            | &Self::Hub(named, _)
            | &Self::Parents(named, _)
            | &Self::Children(named, _) => node == named,
            Self::MaxParents(_)
            | Self::MaxChildren(_)
            | Self::InConnectivity(_)
            | Self::OutConnectivity(_) => false,
            Self::Independent(sets) => sets.iter().any(|set| set.contains(&node)),
            Self::Order(order) => order.contains(&node),
            Self::Distance(..) => true,
            Self::All(parts) | Self::Any(parts) | Self::Not(parts) => {
                parts.iter().any(|(part, _)| part.names_node(node))
            }
        }
    }

    /// The name of each level.
    pub fn levels(&self) -> Vec<&str> {
        self.bins()
            .map_or(vec!["false", "true"], |labels| labels.iter().map(String::as_str).collect())
    }

    /// For each level, what a DAG on `nodes` nodes must meet to have it.
    pub(crate) fn conditions(&self, nodes: usize) -> Vec<Condition> {
        let all_nodes = node_set(0..nodes);
        let degree = |side, node: usize| Measure::Neighbors(side, node, all_nodes & !(1 << node));
        let zero = |measure| Condition::exactly(measure, 0);
        let holds = match self {
            Self::Parents(node, bins) => return bins.conditions(&degree(Side::Parents, *node)),
            Self::Children(node, bins) => return bins.conditions(&degree(Side::Children, *node)),
            Self::Distance(network, reversal_cost, bins) => {
                return bins.conditions(&Measure::Distance(network.into(), *reversal_cost));
            }
            &Self::Arc(from, to) => has_arc(from, to),
            &Self::Adjacent(a, b) => Condition::Any(vec![has_arc(a, b), has_arc(b, a)]),
            &Self::Ancestor(from, to) => Condition::at_least(Measure::Path(from, to), 1),
            &Self::Root(node) => zero(degree(Side::Parents, node)),
            &Self::Sink(node) => zero(degree(Side::Children, node)),
            &Self::Hub(node, children) => {
                Condition::at_least(degree(Side::Children, node), children)
            }
            &Self::MaxParents(limit) => Condition::max_degree(Side::Parents, limit),
            &Self::MaxChildren(limit) => Condition::max_degree(Side::Children, limit),
            Self::InConnectivity(fractions) => connectivity(Side::Parents, fractions, nodes),
            Self::OutConnectivity(fractions) => connectivity(Side::Children, fractions, nodes),
            Self::Independent(sets) => {
                let [a, b, given] = sets.each_ref().map(|set| node_set(set.iter().copied()));
                zero(Measure::Connection(a, b, given))
            }
            Self::Order(order) => follows_order(order),
            Self::All(parts) => Condition::All(conditions_of_parts(parts, nodes)),
            Self::Any(parts) => Condition::Any(conditions_of_parts(parts, nodes)),
            Self::Not(parts) => Condition::Any(conditions_of_parts(parts, nodes)).negated(),
        };
        vec![holds.negated(), holds]
    }
}

fn has_arc(from: usize, to: usize) -> Condition {
    Condition::at_least(Measure::Neighbors(Side::Parents, to, 1 << from), 1)
}

/// At least `fractions[limit]` of the nodes have at most `limit` neighbours on this side.
fn connectivity(side: Side, fractions: &[f64], nodes: usize) -> Condition {
    let mut parts = Vec::new();
    for (limit, fraction) in (0..).zip(fractions) {
        // The margin keeps a product that is whole but for rounding from being rounded up.
        let within_limit = (fraction * nodes as f64 - 1e-9).ceil() as usize;
        let excess = Measure::ExcessDegree { side, limit, exempt: nodes - within_limit };
        parts.push(Condition::exactly(excess, 0));
    }
    Condition::All(parts)
}

/// No node of `order` has a later one as a parent.
fn follows_order(order: &[usize]) -> Condition {
    let mut parts = Vec::new();
    for place in 1..order.len() {
        let later = node_set(order[place..].iter().copied());
        parts.push(Condition::exactly(
            Measure::Neighbors(Side::Parents, order[place - 1], later),
            0,
        ));
    }
    Condition::All(parts)
}

/// For each feature, the condition of its given level.
fn conditions_of_parts(parts: &[(Feature, u8)], nodes: usize) -> Vec<Condition> {
    let condition = |(feature, level): &(Feature, u8)| {
        feature.conditions(nodes).swap_remove(usize::from(*level))
    };
    parts.iter().map(condition).collect()
}
