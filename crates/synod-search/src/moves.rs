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
    pub(crate) fn add(from: usize, to: usize) -> Self {
        Self { change: Change::Add, from, to }
    }

    pub(crate) fn reverse(from: usize, to: usize) -> Self {
        Self { change: Change::Reverse, from, to }
    }

    /// The move that undoes this one.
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
pub(crate) struct BestMove {
    pub(crate) gain: f64,
    pub(crate) step: Option<Move>,
}

impl BestMove {
    /// No move yet. The first must clearly gain more than `least_gain`.
    pub(crate) fn above(least_gain: f64) -> Self {
        Self { gain: least_gain, step: None }
    }

    /// Whether a move with this gain cannot even tie.
    pub(crate) fn clearly_beats(&self, gain: f64) -> bool {
        gain < self.gain - TOLERANCE
    }

    /// Whether `candidate` clearly gains more, or ties and comes first in the order of moves.
    pub(crate) fn loses_to(&self, candidate: Move, gain: f64) -> bool {
        gain > self.gain + TOLERANCE
            || (!self.clearly_beats(gain) && self.step.is_some_and(|step| candidate < step))
    }
}
