//! Describing the signs that set a state of the target apart.

use synod_experts::Sign;
use synod_words::{joined, percent, percent_to_a_tenth};

use super::analysed::{AnalysedPanel, cluster_id};
use super::sentences::clause;
use crate::result::DefiningSign;

const SIGNS_IN_A_SENTENCE: usize = 4;

pub(super) fn named_sign(panel: &AnalysedPanel<'_>, sign: &Sign) -> DefiningSign {
    DefiningSign {
        variable: panel.variable_name(sign.variable),
        state: panel.state_name(sign.variable, sign.state),
        inside: sign.inside,
        outside: sign.outside,
        information: sign.information,
        dissenting: sign.dissenting.iter().copied().map(cluster_id).collect(),
    }
}

/// The definition of a `state` of the `target` by its first `signs`.
pub(super) fn sentence(target: &str, state: &str, signs: &[DefiningSign]) -> String {
    let condition = clause(target, state);
    if signs.is_empty() {
        return format!("Where {condition}, no answer is clearly commoner than elsewhere.");
    }
    let mut clauses = Vec::new();
    for sign in signs.iter().take(SIGNS_IN_A_SENTENCE) {
        let mut rates = format!("{} against {}", rate(sign.inside), rate(sign.outside));
        if clauses.is_empty() {
            rates += " elsewhere";
        }
        if !sign.dissenting.is_empty() {
            let ending = if sign.dissenting.len() == 1 { "" } else { "s" };
            rates += &format!("; no sign in school{ending} {}", joined(&sign.dissenting));
        }
        clauses.push(format!("{} ({rates})", clause(&sign.variable, &sign.state)));
    }
    format!("Where {condition}, more often {}.", joined(clauses))
}

/// Keeps a decimal where a whole percentage would suggest never or always.
fn rate(share: f64) -> String {
    let to_an_end = share.min(1.0 - share);
    if to_an_end > 0.0 && to_an_end < 0.01 { percent_to_a_tenth(share) } else { percent(share) }
}
