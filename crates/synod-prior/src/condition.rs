//! Features reduced to bounds on a few counts.
//!
//! A count tells how far a graph is from having a feature, which guides a Markov chain towards it.

use synod_graph::{Constraints, NodeSet, SmallGraph, node_set};

/// The violation of one bound is capped here, which keeps histograms of violations short.
const MAX_VIOLATION: u32 = 1 << 14;
/// A larger set of possible neighbours is too diffuse to focus a walk on.
const MAX_FOCUS_SET: u32 = 4;

/// Which neighbours of a node are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Parents,
    Children,
}

impl Side {
    #[inline]
    pub(crate) fn of(self, graph: &SmallGraph, node: usize) -> NodeSet {
        if self == Self::Parents { graph.parents(node) } else { graph.children(node) }
    }

    #[inline]
    pub(crate) fn counts(self, graph: &SmallGraph) -> &[u8] {
        if self == Self::Parents { graph.parent_counts() } else { graph.child_counts() }
    }

    /// The arc that makes `other` a neighbour of `node` on this side.
    #[inline]
    pub(crate) fn arc(self, node: usize, other: usize) -> (usize, usize) {
        if self == Self::Parents { (other, node) } else { (node, other) }
    }
}

/// Something that can be counted in a graph.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    /// How many of the set are neighbours of the node.
    Neighbors(Side, usize, NodeSet),
    /// The neighbours past `limit`, summed over all nodes but the `exempt` that have most.
    ExcessDegree { side: Side, limit: u32, exempt: usize },
    /// The nodes on directed paths from one to the other.
    Path(usize, usize),
    /// 0 if the third set separates the first two. Otherwise the number of their ancestors, as few
    /// ancestors leave few ways to connect.
    Connection(NodeSet, NodeSet, NodeSet),
    /// The edit distance from a network, with the cost of a reversal.
    Distance(SmallGraph, u32),
}

impl Measure {
    #[inline]
    pub(crate) fn of(&self, graph: &SmallGraph) -> u32 {
        match *self {
            Self::Neighbors(side, node, set) => (side.of(graph, node) & set).count_ones(),
            Self::ExcessDegree { side, limit, exempt } => {
                excess_degree(side.counts(graph), limit, exempt)
            }
            Self::Path(from, to) if !graph.reaches(from, to) => 0,
            Self::Path(from, to) => {
                (graph.descendants(1 << from) & graph.ancestors(1 << to)).count_ones()
            }
            Self::Connection(a, b, given) if graph.d_separated(a, b, given) => 0,
            Self::Connection(a, b, given) => graph.ancestors(a | b | given).count_ones(),
            Self::Distance(ref network, reversal_cost) => {
                edit_distance(graph, network, reversal_cost)
            }
        }
    }
}

#[inline]
fn edit_distance(graph: &SmallGraph, network: &SmallGraph, reversal_cost: u32) -> u32 {
    let mut differing = 0;
    let mut reversed = 0;
    for node in 0..graph.node_count() {
        differing += (graph.parents(node) ^ network.parents(node)).count_ones();
        reversed += (graph.parents(node) & network.children(node)).count_ones();
    }
    // Each reversed arc was counted as two differences.
    differing + reversal_cost * reversed - 2 * reversed
}

#[inline]
fn excess_degree(degrees: &[u8], limit: u32, exempt: usize) -> u32 {
    let limit = limit.min(255) as u8;
    if exempt == 0 {
        return degrees.iter().map(|degree| u32::from(degree.saturating_sub(limit))).sum();
    }
    // Counting the nodes above each threshold gives the same sum without sorting the degrees.
    let nodes_above = |threshold: u8| {
        degrees.iter().filter(|&&degree| degree > threshold).count().saturating_sub(exempt) as u32
    };
    (limit..u8::MAX).map(nodes_above).take_while(|&nodes| nodes > 0).sum()
}

/// A statement about a graph.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    /// The measure lies between the two numbers, inclusive.
    Within(Measure, u32, u32),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    /// The condition that every graph meets.
    pub(crate) const ALWAYS: Self = Self::All(Vec::new());

    pub(crate) fn exactly(measure: Measure, count: u32) -> Self {
        Self::Within(measure, count, count)
    }

    pub(crate) fn at_least(measure: Measure, count: u32) -> Self {
        Self::Within(measure, count, u32::MAX)
    }

    /// No node has more than `limit` neighbours on this side.
    pub(crate) fn max_degree(side: Side, limit: u32) -> Self {
        Self::exactly(Measure::ExcessDegree { side, limit, exempt: 0 }, 0)
    }

    pub(crate) fn of_constraints(constraints: &Constraints) -> Self {
        let nodes = constraints.required().node_count();
        let mut parts = Vec::new();
        for node in 0..nodes {
            let parents_among = |set| Measure::Neighbors(Side::Parents, node, set);
            let required = node_set(constraints.required().parents(node).iter().copied());
            if required != 0 {
                parts.push(Self::exactly(parents_among(required), required.count_ones()));
            }
            let is_forbidden = |&other: &usize| other != node && !constraints.allows(other, node);
            let forbidden = node_set((0..nodes).filter(is_forbidden));
            if forbidden != 0 {
                parts.push(Self::exactly(parents_among(forbidden), 0));
            }
        }
        if constraints.max_parents() < nodes {
            parts.push(Self::max_degree(Side::Parents, constraints.max_parents() as u32));
        }
        Self::All(parts)
    }

    pub(crate) fn negated(&self) -> Self {
        match self {
            Self::Within(measure, low, high) => {
                let below = low.checked_sub(1).map(|end| Self::Within(measure.clone(), 0, end));
                let above = high.checked_add(1).map(|start| Self::at_least(measure.clone(), start));
                match (below, above) {
                    (Some(only), None) | (None, Some(only)) => only,
                    (below, above) => Self::Any(below.into_iter().chain(above).collect()),
                }
            }
            Self::All(parts) => Self::Any(parts.iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.iter().map(Self::negated).collect()),
        }
    }

    pub(crate) fn holds(&self, graph: &SmallGraph) -> bool {
        match *self {
            // For these two it only matters whether the measure is 0, which is quicker to tell.
            Self::Within(Measure::Path(from, to), low, _) => graph.reaches(from, to) == (low > 0),
            Self::Within(Measure::Connection(a, b, given), low, _) => {
                graph.d_separated(a, b, given) == (low == 0)
            }
            Self::Within(ref measure, low, high) => (low..=high).contains(&measure.of(graph)),
            Self::All(ref parts) => parts.iter().all(|part| part.holds(graph)),
            Self::Any(ref parts) => parts.iter().any(|part| part.holds(graph)),
        }
    }

    /// Roughly how many changes it takes to hold; 0 exactly if it does.
    pub(crate) fn violation(&self, graph: &SmallGraph) -> u32 {
        match self {
            Self::Within(measure, low, high) => {
                let value = measure.of(graph);
                (low.saturating_sub(value) + value.saturating_sub(*high)).min(MAX_VIOLATION)
            }
            Self::All(parts) => parts.iter().map(|part| part.violation(graph)).sum(),
            Self::Any(parts) => parts.iter().map(|part| part.violation(graph)).min().unwrap_or(1),
        }
    }

    /// The nodes that it is about; `None` if it is about the whole graph.
    pub(crate) fn focus(&self) -> Option<NodeSet> {
        match *self {
            Self::Within(Measure::Neighbors(_, node, set), ..) => {
                let others = if set.count_ones() <= MAX_FOCUS_SET { set } else { 0 };
                Some(1 << node | others)
            }
            Self::Within(Measure::Path(from, to), ..) => Some(1 << from | 1 << to),
            Self::Within(Measure::Connection(a, b, given), ..) => Some(a | b | given),
            Self::Within(..) => None,
            Self::All(ref parts) | Self::Any(ref parts) => {
                parts.iter().try_fold(0, |all, part| Some(all | part.focus()?))
            }
        }
    }

    /// The two nodes, if it is only about whether and how they are joined.
    pub(crate) fn pair(&self) -> Option<(usize, usize)> {
        match *self {
            Self::Within(Measure::Neighbors(_, node, set), ..) if set.count_ones() == 1 => {
                let other = set.trailing_zeros() as usize;
                (other != node).then_some((node.min(other), node.max(other)))
            }
            Self::Within(..) => None,
            Self::All(ref parts) | Self::Any(ref parts) => {
                let pair = parts.first()?.pair()?;
                parts[1..].iter().all(|part| part.pair() == Some(pair)).then_some(pair)
            }
        }
    }
}

/// The level of a feature, given the condition of each level.
pub(crate) fn level_in(graph: &SmallGraph, levels: &[Condition]) -> u8 {
    match levels {
        [_, upper] => u8::from(upper.holds(graph)),
        [Condition::Within(measure, ..), ..] => {
            let value = measure.of(graph);
            let ends_below = |level: &Condition| match *level {
                Condition::Within(_, _, high) => high < value,
                _ => false,
            };
            levels.partition_point(ends_below) as u8
        }
        _ => unreachable!("only bins make more than two levels"),
    }
}
