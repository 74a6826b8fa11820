//! Missing values that follow the answer to another question, as under undeclared skip logic.

use synod_data::{GAP, Table};
use synod_graph::{Constraints, Knowledge};

use crate::{PanelError, SkipLogic};

/// The shares of missing values after two sets of answers must differ by this much to matter.
const LEAST_DIFFERENCE: f64 = 0.2;
/// The χ² that the difference needs, and what is added for each state that could have been chosen.
/// They are high because every pair of questions is tried.
const LEAST_CHI_SQUARE: f64 = 20.0;
const CHI_SQUARE_PER_STATE: f64 = 2.0;
/// A question looks skipped if so much of it is missing after some answers, and present after the rest.
const SKIPPED_SHARE: f64 = 0.75;
/// One question is more complete than another if it is answered in this share of the rows more.
const MORE_COMPLETE: f64 = 0.05;

/// A question whose missing values follow the answer to another, its gate.
#[derive(Clone, Debug, PartialEq)]
pub struct GapPattern {
    /// The question.
    pub question: usize,
    /// The gate.
    pub gate: usize,
    /// The states of the gate after which the question is more often missing.
    pub closing_states: Vec<u8>,
    closed: Tally,
    open: Tally,
}

/// Some rows, and how many of them lack the answer to one question.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tally {
    rows: usize,
    gaps: usize,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self { rows: self.rows + other.rows, gaps: self.gaps + other.gaps }
    }

    fn gap_share(self) -> f64 {
        self.gaps as f64 / self.rows.max(1) as f64
    }
}

impl GapPattern {
    /// Divides the states of the gate by whether more is missing after them than on average.
    fn new(question: usize, gate: usize, by_state: &[Tally]) -> Self {
        let average = by_state.iter().copied().fold(Tally::default(), Tally::plus).gap_share();
        let (closed, open) = Default::default();
        let mut pattern = Self { question, gate, closing_states: Vec::new(), closed, open };
        for (state, &tally) in (0..=u8::MAX).zip(by_state) {
            if tally.gap_share() > average {
                pattern.closing_states.push(state);
                pattern.closed = pattern.closed.plus(tally);
            } else {
                pattern.open = pattern.open.plus(tally);
            }
        }
        pattern
    }

    /// Whether the question is mostly missing after the closing states, and mostly answered otherwise.
    pub fn looks_like_skip_logic(&self) -> bool {
        self.closed.gap_share() >= SKIPPED_SHARE && 1.0 - self.open.gap_share() >= SKIPPED_SHARE
    }

    /// The number of answers that were given in spite of a closing state.
    pub fn stray_answers(&self) -> usize {
        self.closed.rows - self.closed.gaps
    }

    fn difference(&self) -> f64 {
        self.closed.gap_share() - self.open.gap_share()
    }

    /// Pearson's statistic. There must be a closing state.
    fn chi_square(&self) -> f64 {
        let pooled = self.closed.plus(self.open).gap_share();
        let inverse_sizes = 1.0 / self.closed.rows as f64 + 1.0 / self.open.rows as f64;
        self.difference().powi(2) / (pooled * (1.0 - pooled) * inverse_sizes)
    }
}

/// For each question whose missing values follow another answer, the strongest such pattern.
pub fn gap_patterns(table: &Table, skip_logic: &SkipLogic) -> Vec<GapPattern> {
    let columns = table.codes().expect("ratings are categorical");
    let mut patterns = Vec::new();
    for (question, answers) in columns.iter().enumerate() {
        if !answers.contains(&GAP) {
            continue;
        }
        let mut candidates = Vec::new();
        for gate in (0..columns.len()).filter(|&gate| gate != question) {
            let mut by_state = vec![Tally::default(); skip_logic.variables()[gate].state_count()];
            for (&state, &answer) in columns[gate].iter().zip(answers.iter()) {
                let was_asked = answer == GAP || skip_logic.is_answer(question, answer);
                if state != GAP && was_asked {
                    by_state[usize::from(state)].rows += 1;
                    by_state[usize::from(state)].gaps += usize::from(answer == GAP);
                }
            }
            let needed = LEAST_CHI_SQUARE + CHI_SQUARE_PER_STATE * by_state.len() as f64;
            let pattern = GapPattern::new(question, gate, &by_state);
            if pattern.difference() >= LEAST_DIFFERENCE && pattern.chi_square() >= needed {
                candidates.push((pattern.chi_square() - needed, pattern));
            }
        }
        let strongest = candidates.into_iter().max_by(|(a, _), (b, _)| a.total_cmp(b));
        patterns.extend(strongest.map(|(_, pattern)| pattern));
    }
    patterns
}

/// The `constraints`, with no arc from a question that has a pattern to its gate or to a more complete
/// question. The child's table would rest on the rows where both are answered, which are not typical.
pub(crate) fn without_biased_arcs(
    constraints: &Constraints,
    table: &Table,
    skip_logic: &SkipLogic,
) -> Result<Constraints, PanelError> {
    let gap_share =
        |node: usize| table.columns()[node].gap_count() as f64 / table.row_count() as f64;
    let gap_shares: Vec<_> = (0..table.columns().len()).map(gap_share).collect();
    let gate_arcs = skip_logic.gate_arcs();
    let mut knowledge = Knowledge::default();
    for GapPattern { question, gate, .. } in gap_patterns(table, skip_logic) {
        for (child, share) in gap_shares.iter().enumerate() {
            let is_biased = child == gate || share + MORE_COMPLETE < gap_shares[question];
            let is_required = constraints.required().has_arc(question, child)
                || gate_arcs.contains(&(question, child));
            if is_biased && !is_required {
                knowledge.forbid.push((question, child));
            }
        }
    }
    if knowledge.forbid.is_empty() {
        return Ok(constraints.clone());
    }
    Ok(constraints.and(&table.names(), &knowledge)?)
}
