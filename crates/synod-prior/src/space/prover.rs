//! Proofs that no DAG meets some conditions, by constraint propagation with a little branching.
//! Finding no proof proves nothing.

use synod_graph::{NodeSet, SmallGraph, members, node_set};

use crate::condition::{Condition, Measure, Side};

/// The most disjunctions that are branched on before giving up.
const MAX_BRANCHES: usize = 200;

/// Whether it can be proven that no DAG on `nodes` nodes meets all the conditions.
pub(super) fn refutes(nodes: usize, conditions: Vec<&Condition>) -> bool {
    let mut branches_left = MAX_BRANCHES;
    let branch = Branch { facts: Facts::new(nodes), bounds: Vec::new(), disjunctions: Vec::new() };
    branch.assume(conditions, &mut branches_left).is_err()
}

/// No DAG meets the assumptions.
struct Contradiction;

fn require(holds: bool) -> Result<(), Contradiction> {
    if holds { Ok(()) } else { Err(Contradiction) }
}

/// An inclusive range of counts.
#[derive(Clone, Copy, PartialEq)]
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    fn narrow(&mut self, low: u32, high: u32) {
        self.low = self.low.max(low);
        self.high = self.high.min(high);
    }
}

/// The assumption that a measure lies in a range.
#[derive(Clone, Copy)]
struct Bound<'c> {
    measure: &'c Measure,
    range: Interval,
}

/// One branch of the search for a proof.
#[derive(Clone)]
struct Branch<'c> {
    facts: Facts,
    bounds: Vec<Bound<'c>>,
    /// The disjunctions that have not been branched on yet.
    disjunctions: Vec<&'c [Condition]>,
}

impl<'c> Branch<'c> {
    /// Adds `conditions` to the assumptions, and looks for a contradiction.
    fn assume(
        mut self,
        mut conditions: Vec<&'c Condition>,
        branches_left: &mut usize,
    ) -> Result<(), Contradiction> {
        while let Some(condition) = conditions.pop() {
            match condition {
                Condition::Within(measure, low, high) => self.add_bound(measure, *low, *high),
                Condition::All(parts) => conditions.extend(parts),
                Condition::Any(parts) => self.disjunctions.push(parts),
            }
        }
        self.facts.propagate(&self.bounds)?;

        let Some(alternatives) = self.disjunctions.pop() else { return Ok(()) };
        if *branches_left == 0 {
            return Ok(());
        }
        *branches_left -= 1;
        for alternative in alternatives {
            if self.clone().assume(vec![alternative], branches_left).is_ok() {
                return Ok(());
            }
        }
        Err(Contradiction)
    }

    fn add_bound(&mut self, measure: &'c Measure, low: u32, high: u32) {
        match self.bounds.iter_mut().find(|bound| bound.measure == measure) {
            Some(bound) => bound.range.narrow(low, high),
            None => self.bounds.push(Bound { measure, range: Interval { low, high } }),
        }
    }
}

/// What every DAG that meets the bounds so far has in common.
#[derive(Clone, PartialEq)]
struct Facts {
    /// The arcs that it must have.
    required: SmallGraph,
    /// The arcs that it may have.
    allowed: SmallGraph,
    /// An arc wherever it must have a directed path.
    paths: SmallGraph,
    /// For each side and node, the possible numbers of neighbours.
    degrees: [Vec<Interval>; 2],
}

impl Facts {
    fn new(nodes: usize) -> Self {
        let all_nodes = node_set(0..nodes);
        let mut allowed = SmallGraph::new(nodes);
        for node in 0..nodes {
            allowed.set_parents(node, all_nodes & !(1 << node));
        }
        let any_degree = vec![Interval { low: 0, high: u32::MAX }; nodes];
        Self {
            required: SmallGraph::new(nodes),
            allowed,
            paths: SmallGraph::new(nodes),
            degrees: [any_degree.clone(), any_degree],
        }
    }

    /// Draws conclusions from the bounds until no more follow.
    fn propagate(&mut self, bounds: &[Bound<'_>]) -> Result<(), Contradiction> {
        loop {
            let before = self.clone();
            for &bound in bounds {
                self.apply(bound, bounds)?;
            }
            self.apply_acyclicity_and_degrees()?;
            if *self == before {
                return Ok(());
            }
        }
    }

    fn require_arc(&mut self, (from, to): (usize, usize)) {
        self.required.set_parents(to, self.required.parents(to) | 1 << from);
        self.require_path(from, to);
    }

    fn require_path(&mut self, from: usize, to: usize) {
        self.paths.set_parents(to, self.paths.parents(to) | 1 << from);
    }

    fn forbid_arc(&mut self, (from, to): (usize, usize)) {
        self.forbid_parents(to, 1 << from);
    }

    fn forbid_parents(&mut self, node: usize, parents: NodeSet) {
        self.allowed.set_parents(node, self.allowed.parents(node) & !parents);
    }

    fn apply(
        &mut self,
        Bound { measure, range }: Bound<'_>,
        all: &[Bound<'_>],
    ) -> Result<(), Contradiction> {
        require(range.low <= range.high)?;
        // A bound on a path, a connection or an excess degree only says whether it is 0.
        let is_positive = range.low > 0;
        match *measure {
            Measure::Neighbors(side, node, set) => {
                let outside_set = (side.of(&self.allowed, node) & !set).count_ones();
                self.degrees[side as usize][node]
                    .narrow(range.low, range.high.saturating_add(outside_set));
                self.bound_neighbors(side, node, set, range)
            }
            Measure::ExcessDegree { side, limit, exempt } if is_positive => {
                self.require_excess(side, limit, exempt, all)
            }
            Measure::ExcessDegree { side, limit, exempt } => {
                self.forbid_excess(side, limit, exempt)
            }
            Measure::Path(from, to) if is_positive => {
                self.require_path(from, to);
                require(self.allowed.reaches(from, to))
            }
            Measure::Path(from, to) => self.forbid_path(from, to),
            // More arcs never separate what fewer connect.
            Measure::Connection(a, b, given) if is_positive => {
                require(!self.allowed.d_separated(a, b, given))
            }
            Measure::Connection(a, b, given) => self.require_separation(a, b, given),
            Measure::Distance(ref network, reversal_cost) => {
                self.bound_distance(network, reversal_cost, range)
            }
        }
    }

    fn forbid_path(&mut self, from: usize, to: usize) -> Result<(), Contradiction> {
        let descendants = self.paths.descendants(1 << from);
        for ancestor in members(self.paths.ancestors(1 << to)) {
            self.forbid_parents(ancestor, descendants);
        }
        require(descendants >> to & 1 == 0)
    }

    fn require_separation(
        &mut self,
        a: NodeSet,
        b: NodeSet,
        given: NodeSet,
    ) -> Result<(), Contradiction> {
        for x in members(a) {
            for y in members(b) {
                self.forbid_arc((x, y));
                self.forbid_arc((y, x));
            }
        }
        // With nothing given, a directed path connects just as an arc does.
        let known = if given == 0 { &self.paths } else { &self.required };
        require(known.d_separated(a, b, given))
    }

    /// The number of the node's neighbours within `set` lies in the range.
    fn bound_neighbors(
        &mut self,
        side: Side,
        node: usize,
        set: NodeSet,
        Interval { low, high }: Interval,
    ) -> Result<(), Contradiction> {
        let certain = side.of(&self.required, node) & set;
        let possible = side.of(&self.allowed, node) & set;
        require(low <= high && certain.count_ones() <= high && possible.count_ones() >= low)?;
        if certain.count_ones() == high {
            for other in members(possible & !certain) {
                self.forbid_arc(side.arc(node, other));
            }
        } else if possible.count_ones() == low {
            for other in members(possible) {
                self.require_arc(side.arc(node, other));
            }
        }
        Ok(())
    }

    /// More than `exempt` nodes have a degree above `limit`.
    fn require_excess(
        &self,
        side: Side,
        limit: u32,
        exempt: usize,
        all: &[Bound<'_>],
    ) -> Result<(), Contradiction> {
        for bound in all {
            if let Measure::ExcessDegree {
                side: other_side,
                limit: other_limit,
                exempt: other_exempt,
            } = *bound.measure
            {
                let is_stricter =
                    other_side == side && other_limit <= limit && other_exempt <= exempt;
                require(!(is_stricter && bound.range.high == 0))?;
            }
        }
        let degrees = &self.degrees[side as usize];
        let most_by_degree = degrees.iter().filter(|degree| degree.high > limit).count();
        // The first nodes of a topological order have too few before them to pass the limit.
        let most_by_order = degrees.len().saturating_sub(limit as usize + 1);
        require(most_by_order.min(most_by_degree) > exempt)
    }

    /// At most `exempt` nodes have a degree above `limit`.
    fn forbid_excess(
        &mut self,
        side: Side,
        limit: u32,
        exempt: usize,
    ) -> Result<(), Contradiction> {
        let degrees = &mut self.degrees[side as usize];
        let above_limit = degrees.iter().filter(|degree| degree.low > limit).count();
        if above_limit == exempt {
            for degree in degrees.iter_mut().filter(|degree| degree.low <= limit) {
                degree.high = degree.high.min(limit);
            }
        }
        require(above_limit <= exempt)
    }

    /// The edit distance from `network` lies in `range`.
    fn bound_distance(
        &mut self,
        network: &SmallGraph,
        reversal_cost: u32,
        range: Interval,
    ) -> Result<(), Contradiction> {
        let mut distance = Interval { low: 0, high: 0 };
        let mut pairs_that_can_agree = Vec::new();
        for b in 0..network.node_count() {
            for a in 0..b {
                let cost = self.edit_cost(network, reversal_cost, (a, b)).ok_or(Contradiction)?;
                distance.low += cost.low;
                distance.high += cost.high;
                if cost.low == 0 {
                    pairs_that_can_agree.push((a, b));
                }
            }
        }
        // With no edit to spare, every pair that can agree with the network must do so.
        if distance.low == range.high {
            for (a, b) in pairs_that_can_agree {
                for (from, to) in [(a, b), (b, a)] {
                    if network.has_arc(from, to) {
                        self.require_arc((from, to));
                    } else {
                        self.forbid_arc((from, to));
                    }
                }
            }
        }
        require(distance.low <= range.high && distance.high >= range.low)
    }

    /// What one pair can add to the distance from `network`; `None` if it has no possible state.
    fn edit_cost(
        &self,
        network: &SmallGraph,
        reversal_cost: u32,
        (a, b): (usize, usize),
    ) -> Option<Interval> {
        let is_in_network = network.has_arc(a, b) || network.has_arc(b, a);
        let cost_of_arc = |from, to| {
            if !self.allowed.has_arc(from, to) {
                None
            } else if network.has_arc(from, to) {
                Some(0)
            } else if is_in_network {
                Some(reversal_cost)
            } else {
                Some(1)
            }
        };
        let can_be_absent = !self.required.has_arc(a, b) && !self.required.has_arc(b, a);
        let cost_of_absence = can_be_absent.then_some(u32::from(is_in_network));
        let costs = [cost_of_arc(a, b), cost_of_arc(b, a), cost_of_absence].into_iter().flatten();
        Some(Interval { low: costs.clone().min()?, high: costs.max()? })
    }

    fn apply_acyclicity_and_degrees(&mut self) -> Result<(), Contradiction> {
        for node in 0..self.required.node_count() {
            let descendants = self.paths.descendants(self.paths.children(node));
            self.forbid_parents(node, descendants);
            require(descendants >> node & 1 == 0)?;
            require(self.required.parents(node) & !self.allowed.parents(node) == 0)?;

            for side in [Side::Parents, Side::Children] {
                let needed_by_arcs = u32::from(side.counts(&self.required)[node]);
                let needed_by_paths = u32::from(side.of(&self.paths, node) != 0);
                let possible = u32::from(side.counts(&self.allowed)[node]);
                let degree = &mut self.degrees[side as usize][node];
                degree.narrow(needed_by_arcs.max(needed_by_paths), possible);
                let degree = *degree;
                self.bound_neighbors(side, node, NodeSet::MAX, degree)?;
            }
        }
        // Some node has no parents, and some node no children.
        for degrees in &self.degrees {
            require(degrees.is_empty() || degrees.iter().any(|degree| degree.low == 0))?;
        }
        Ok(())
    }
}
