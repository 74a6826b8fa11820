//! Features reduced to bounds on a few counts, so that each also has a distance.

use synod_graph::{Constraints, NodeSet, SmallGraph, node_set};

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

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    /// How many of the set are neighbours of the node.
    Neighbors(Side, usize, NodeSet),
    /// The neighbours past `limit`, summed over all nodes but the `spared` that have most.
    Crowding { side: Side, limit: u32, spared: usize },
    /// The nodes on directed paths from one to the other.
    Path(usize, usize),
    /// 0 if the third set separates the first two. Otherwise the number of their ancestors, as few
    /// ancestors leave few ways to connect.
    Connection(NodeSet, NodeSet, NodeSet),
    /// The edits from a graph, and what a reversal counts.
    Distance(SmallGraph, u32),
}

impl Measure {
    #[inline]
    pub(crate) fn of(&self, graph: &SmallGraph) -> u32 {
        match *self {
            Self::Neighbors(side, node, set) => (side.of(graph, node) & set).count_ones(),
            Self::Crowding { side, limit, spared } => crowding(side.counts(graph), limit, spared),
            Self::Path(from, to) if !graph.reaches(from, to) => 0,
            Self::Path(from, to) => {
                (graph.descendants(1 << from) & graph.ancestors(1 << to)).count_ones()
            }
            Self::Connection(a, b, given) if graph.d_separated(a, b, given) => 0,
            Self::Connection(a, b, given) => graph.ancestors(a | b | given).count_ones(),
            Self::Distance(ref reference, reversal) => {
                let (mut differing, mut reversed) = (0, 0);
                for node in 0..graph.node_count() {
                    differing += (graph.parents(node) ^ reference.parents(node)).count_ones();
                    reversed += (graph.parents(node) & reference.children(node)).count_ones();
                }
                differing + reversal * reversed - 2 * reversed
            }
        }
    }
}

#[inline]
fn crowding(counts: &[u8], limit: u32, spared: usize) -> u32 {
    let limit = limit.min(255) as u8;
    if spared == 0 {
        return counts.iter().map(|count| u32::from(count.saturating_sub(limit))).sum();
    }
    let above = |level: u8| {
        counts.iter().filter(|&&count| count > level).count().saturating_sub(spared) as u32
    };
    (limit..u8::MAX).map(above).take_while(|&nodes| nodes > 0).sum()
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    /// From the one number to the other, inclusive.
    Within(Measure, u32, u32),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub(crate) fn of_constraints(constraints: &Constraints) -> Self {
        let nodes = constraints.required().node_count();
        let mut parts = Vec::new();
        for node in 0..nodes {
            let required = node_set(constraints.required().parents(node).iter().copied());
            let banned = node_set(
                (0..nodes).filter(|&other| other != node && !constraints.allows(other, node)),
            );
            for (set, count) in [(required, required.count_ones()), (banned, 0)]
                .into_iter()
                .filter(|&(set, _)| set != 0)
            {
                parts.push(Self::Within(
                    Measure::Neighbors(Side::Parents, node, set),
                    count,
                    count,
                ));
            }
        }
        if constraints.max_parents() < nodes {
            parts.push(Self::Within(
                Measure::Crowding {
                    side: Side::Parents,
                    limit: constraints.max_parents() as u32,
                    spared: 0,
                },
                0,
                0,
            ));
        }
        Self::All(parts)
    }

    pub(crate) fn negated(&self) -> Self {
        match self {
            Self::Within(measure, low, high) => {
                let below = low.checked_sub(1).map(|end| Self::Within(measure.clone(), 0, end));
                let above =
                    high.checked_add(1).map(|start| Self::Within(measure.clone(), start, u32::MAX));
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
    pub(crate) fn gap(&self, graph: &SmallGraph) -> u32 {
        match self {
            Self::Within(measure, low, high) => {
                let value = measure.of(graph);
                (low.saturating_sub(value) + value.saturating_sub(*high)).min(1 << 14)
            }
            Self::All(parts) => parts.iter().map(|part| part.gap(graph)).sum(),
            Self::Any(parts) => parts.iter().map(|part| part.gap(graph)).min().unwrap_or(1),
        }
    }

    /// The nodes that it is about; `None` if it is about the whole graph.
    pub(crate) fn focus(&self) -> Option<NodeSet> {
        match *self {
            Self::Within(Measure::Neighbors(_, node, set), ..) => {
                Some(1 << node | if set.count_ones() <= 4 { set } else { 0 })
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
        [_, second] => u8::from(second.holds(graph)),
        [Condition::Within(measure, ..), ..] => {
            let value = measure.of(graph);
            levels.partition_point(
                |level| matches!(*level, Condition::Within(_, _, high) if high < value),
            ) as u8
        }
        _ => unreachable!("only bins make more than two levels"),
    }
}
