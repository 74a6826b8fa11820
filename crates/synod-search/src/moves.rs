//! Changes of one arc, and the choice among them.

/// Gains closer than this are a tie. Equivalent graphs differ by rounding alone, far below it.
pub(crate) const TOLERANCE: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Delete,
    Reverse,
    Add,
}

impl Change {
    pub(crate) const ALL: [Self; 3] = [Self::Delete, Self::Reverse, Self::Add];
}

/// The order of the fields is the order of preference in a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Move {
    pub(crate) change: Change,
    pub(crate) from: usize,
    pub(crate) to: usize,
}

impl Move {
    /// The move that takes this one back.
    pub(crate) fn inverse(self) -> Self {
        match self.change {
            Change::Add => Self { change: Change::Delete, ..self },
            Change::Delete => Self { change: Change::Add, ..self },
            Change::Reverse => Self { from: self.to, to: self.from, ..self },
        }
    }

    /// Its two nodes, the lower first.
    pub(crate) fn pair(self) -> (usize, usize) {
        (self.from.min(self.to), self.from.max(self.to))
    }
}

/// The best move offered so far.
pub(crate) struct Choice {
    pub(crate) gain: f64,
    pub(crate) best: Option<Move>,
}

impl Choice {
    /// Takes only a move that clearly gains more than `floor`.
    pub(crate) fn above(floor: f64) -> Self {
        Self { gain: floor, best: None }
    }

    pub(crate) fn is_out_of_reach(&self, gain: f64) -> bool {
        gain < self.gain - TOLERANCE
    }

    pub(crate) fn prefers(&self, candidate: Move, gain: f64) -> bool {
        gain > self.gain + TOLERANCE
            || (!self.is_out_of_reach(gain) && self.best.is_some_and(|best| candidate < best))
    }
}
