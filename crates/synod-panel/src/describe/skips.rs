//! Pointing out skip logic that the study does not declare.

use std::collections::BTreeMap;

use synod_experts::{GapPattern, Ratings, gap_patterns};

use super::analysed::AnalysedPanel;
use crate::warning::PanelWarning;

/// A warning for each set of answers after which questions seem to be skipped.
pub(super) fn undeclared(panel: &AnalysedPanel<'_>, ratings: &Ratings) -> Vec<PanelWarning> {
    let mut by_cause = BTreeMap::<(usize, Vec<u8>), Vec<GapPattern>>::new();
    for pattern in gap_patterns(ratings.table(), ratings.skip_logic()) {
        if pattern.looks_like_skip_logic() {
            let cause = (pattern.gate, pattern.closing_states.clone());
            by_cause.entry(cause).or_default().push(pattern);
        }
    }
    let mut warnings = Vec::new();
    for ((gate, states), patterns) in by_cause {
        warnings.push(PanelWarning::UndeclaredSkipLogic {
            gate: panel.variable_name(gate),
            states: states.iter().map(|&state| panel.state_name(gate, state)).collect(),
            questions: patterns.iter().map(|found| panel.variable_name(found.question)).collect(),
            stray_answers: patterns.iter().map(GapPattern::stray_answers).sum(),
        });
    }
    warnings
}
