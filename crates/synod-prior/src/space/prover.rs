//! Proofs that no DAG meets some conditions. Finding none proves nothing.

use synod_graph::{SmallGraph, members, node_set};

use crate::condition::{Condition, Measure, Side};

/// The alternatives tried before giving up.
const MOST_BRANCHES: usize = 200;

type Bound<'c> = (&'c Measure, u32, u32);

/// What every DAG that meets the bounds so far has in common.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Facts {
    must: SmallGraph,
    may: SmallGraph,
    /// An arc wherever a directed path must be.
    paths: SmallGraph,
    /// For each side and node, the fewest and the most neighbours.
    degrees: [Vec<(u32, u32)>; 2],
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl Facts {
    pub(crate) fn new(nodes: usize) -> Self {
        let (must, mut may) = (SmallGraph::new(nodes), SmallGraph::new(nodes));
        (0..nodes).for_each(|node| may.set_parents(node, node_set(0..nodes) & !(1 << node)));
        Self { paths: must.clone(), must, may, degrees: [0, 1].map(|_| vec![(0, u32::MAX); nodes]) }
    }

    pub(crate) fn refute(&self, conditions: Vec<&Condition>) -> bool {
        self.clone().survives(conditions, Vec::new(), Vec::new(), &mut { MOST_BRANCHES }).is_none()
    }

    fn survives<'c>(
        mut self,
        mut pending: Vec<&'c Condition>,
        mut bounds: Vec<Bound<'c>>,
        mut choices: Vec<&'c [Condition]>,
        branches: &mut usize,
    ) -> Option<()> {
        while let Some(condition) = pending.pop() {
            match condition {
                Condition::Within(measure, low, high) => {
                    match bounds.iter_mut().find(|known| known.0 == measure) {
                        Some(known) => *known = (measure, known.1.max(*low), known.2.min(*high)),
                        None => bounds.push((measure, *low, *high)),
                    }
                }
                Condition::All(parts) => pending.extend(parts),
                Condition::Any(parts) => choices.push(parts),
            }
        }
        loop {
            let before = self.clone();
            bounds.iter().try_for_each(|&bound| self.apply(bound, &bounds))?;
            self.settle()?;
            if self == before {
                break;
            }
        }
        let Some(options) = choices.pop().filter(|_| *branches > 0) else { return Some(()) };
        *branches -= 1;
        options.iter().find_map(|option| {
            self.clone().survives(vec![option], bounds.clone(), choices.clone(), branches)
        })
    }

    fn insist(&mut self, (from, to): (usize, usize)) {
        self.must.set_parents(to, self.must.parents(to) | 1 << from);
        self.insist_on_path(from, to);
    }

    fn insist_on_path(&mut self, from: usize, to: usize) {
        self.paths.set_parents(to, self.paths.parents(to) | 1 << from);
    }

    fn ban(&mut self, (from, to): (usize, usize)) {
        self.may.set_parents(to, self.may.parents(to) & !(1 << from));
    }

    fn apply(&mut self, (measure, low, high): Bound<'_>, all: &[Bound<'_>]) -> Option<()> {
        require(low <= high)?;
        match *measure {
            Measure::Neighbors(side, node, set) => {
                let others = (side.of(&self.may, node) & !set).count_ones();
                let degree = &mut self.degrees[side as usize][node];
                *degree = (degree.0.max(low), degree.1.min(high.saturating_add(others)));
                self.bound_neighbors(side, node, set, low, high)
            }
            Measure::Crowding { side, limit, spared } => {
                self.bound_crowding(side, limit, spared, low > 0, all)
            }
            Measure::Path(from, to) if low > 0 => {
                self.insist_on_path(from, to);
                require(self.may.reaches(from, to))
            }
            Measure::Path(from, to) => {
                let below = self.paths.descendants(1 << from);
                members(self.paths.ancestors(1 << to))
                    .for_each(|node| self.may.set_parents(node, self.may.parents(node) & !below));
                require(below >> to & 1 == 0)
            }
            // More arcs never separate what fewer connect.
            Measure::Connection(a, b, given) if low > 0 => {
                require(!self.may.d_separated(a, b, given))
            }
            Measure::Connection(a, b, given) => {
                members(a).for_each(|x| {
                    members(b)
                        .for_each(|y| [(x, y), (y, x)].into_iter().for_each(|arc| self.ban(arc)))
                });
                require(if given == 0 { &self.paths } else { &self.must }.d_separated(a, b, given))
            }
            Measure::Distance(ref reference, reversal) => {
                self.bound_distance(reference, reversal, low, high)
            }
        }
    }

    fn bound_neighbors(
        &mut self,
        side: Side,
        node: usize,
        set: u128,
        low: u32,
        high: u32,
    ) -> Option<()> {
        let (sure, possible) = (side.of(&self.must, node) & set, side.of(&self.may, node) & set);
        require(low <= high && sure.count_ones() <= high && possible.count_ones() >= low)?;
        if sure.count_ones() == high {
            members(possible & !sure).for_each(|other| self.ban(side.arc(node, other)));
        } else if possible.count_ones() == low {
            members(possible).for_each(|other| self.insist(side.arc(node, other)));
        }
        Some(())
    }

    /// Either more than `spared` nodes pass the limit, or they do not.
    fn bound_crowding(
        &mut self,
        side: Side,
        limit: u32,
        spared: usize,
        is_crowded: bool,
        all: &[Bound<'_>],
    ) -> Option<()> {
        let degrees = &mut self.degrees[side as usize];
        if is_crowded {
            let stricter = |&(other, _, high): &Bound<'_>| matches!(*other, Measure::Crowding { side: own, limit: lower, spared: fewer } if high == 0 && own == side && lower <= limit && fewer <= spared);
            // The first nodes of a topological order have too few before them.
            let room = degrees.len().saturating_sub(limit as usize + 1);
            return require(
                !all.iter().any(stricter)
                    && room.min(degrees.iter().filter(|degree| degree.1 > limit).count()) > spared,
            );
        }
        let past = degrees.iter().filter(|degree| degree.0 > limit).count();
        degrees
            .iter_mut()
            .filter(|degree| past == spared && degree.0 <= limit)
            .for_each(|degree| degree.1 = degree.1.min(limit));
        require(past <= spared)
    }

    fn bound_distance(
        &mut self,
        reference: &SmallGraph,
        reversal: u32,
        low: u32,
        high: u32,
    ) -> Option<()> {
        let (mut least, mut most, mut open) = (0, 0, Vec::new());
        for (a, b) in (0..reference.node_count()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let joined = reference.has_arc(a, b) || reference.has_arc(b, a);
            let cost = |(from, to)| {
                if reference.has_arc(from, to) {
                    0
                } else if joined {
                    reversal
                } else {
                    1
                }
            };
            let absent =
                (!self.must.has_arc(a, b) && !self.must.has_arc(b, a)).then_some(u32::from(joined));
            let costs = [(a, b), (b, a)]
                .into_iter()
                .filter(|&(from, to)| self.may.has_arc(from, to))
                .map(cost)
                .chain(absent);
            let cheapest = costs.clone().min()?;
            (least, most) = (least + cheapest, most + costs.max()?);
            open.extend((cheapest == 0).then_some((a, b)));
        }
        for (from, to) in
            open.into_iter().filter(|_| least == high).flat_map(|(a, b)| [(a, b), (b, a)])
        {
            if reference.has_arc(from, to) { self.insist((from, to)) } else { self.ban((from, to)) }
        }
        require(least <= high && most >= low)
    }

    /// Draws what follows from acyclicity and from the degrees.
    fn settle(&mut self) -> Option<()> {
        for node in 0..self.must.node_count() {
            let below = self.paths.descendants(self.paths.children(node));
            self.may.set_parents(node, self.may.parents(node) & !below);
            require(
                below >> node & 1 == 0 && self.must.parents(node) & !self.may.parents(node) == 0,
            )?;
            for side in [Side::Parents, Side::Children] {
                let degree = &mut self.degrees[side as usize][node];
                degree.0 = degree
                    .0
                    .max(side.counts(&self.must)[node].into())
                    .max((side.of(&self.paths, node) != 0).into());
                degree.1 = degree.1.min(side.counts(&self.may)[node].into());
                let (low, high) = *degree;
                self.bound_neighbors(side, node, u128::MAX, low, high)?;
            }
        }
        // Some node has no parents, and some node no children.
        require(
            self.degrees
                .iter()
                .all(|degrees| degrees.is_empty() || degrees.iter().any(|degree| degree.0 == 0)),
        )
    }
}
