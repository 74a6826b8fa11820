//! An edge as the reports of `learn` and `posterior` draw it and put it in words.

use indexmap::IndexMap;
use synod_learn::Sign;
use synod_report::Link;
use synod_words::{counted, name_with_state, two_places};

/// The opening of a report names at most so many relations.
pub(crate) const MOST_IN_OPENING: usize = 4;
/// From this confidence on, an edge counts as firm.
pub(crate) const FIRM: f64 = 0.8;

pub(crate) const STRENGTH: &str = "\
    How closely the two ends go together, from 0 to 1: below 0.2 is weak, and above 0.5 strong. It is like a \
    partial correlation that holds fixed the model's other parents of one end, and no other variable. For curves and \
    categories it also counts what is not a straight line.";
pub(crate) const SIGN: &str = "\
    Plus if the two rise together, and minus if one falls as the other rises. There is none for states without \
    an order, or for a relation that turns or is too weak.";
pub(crate) const ARROW: &str = "\
    The direction that the data favour, if no common cause is unmeasured. It can be wrong, so trust what you know \
    of the order in time over it. A dashed edge has no settled direction.";

/// `link` with a strength and a sign.
pub(crate) fn with_strength(mut link: Link, strength: f64, sign: Sign) -> Link {
    link.strength = Some(strength);
    link.is_positive = (sign != Sign::None).then_some(sign == Sign::Positive);
    link
}

/// One note for all the `changes` that it took to make a model of the graph.
pub(crate) fn on_model_changes(changes: &[String]) -> Option<String> {
    (!changes.is_empty()).then(|| {
        format!(
            "no single network has exactly this graph, so the saved model departs from it at {}, which result.json lists",
            counted(changes.len(), "edge")
        )
    })
}

/// What a sentence says of an edge.
pub(crate) struct EdgeFacts<'a> {
    pub(crate) ends: [&'a str; 2],
    pub(crate) directed: bool,
    pub(crate) strength: f64,
    pub(crate) sign: Sign,
    pub(crate) confidence: Option<f64>,
}

/// Sentences on the strongest of the `edges`, the firm ones first. `higher_states` has the state that counts as
/// the higher, for variables with two.
pub(crate) fn strongest_in_words(
    mut edges: Vec<EdgeFacts<'_>>,
    higher_states: &IndexMap<String, String>,
) -> Vec<String> {
    let is_doubtful = |edge: &EdgeFacts<'_>| edge.confidence.is_some_and(|share| share < FIRM);
    edges.sort_by(|a, b| {
        is_doubtful(a).cmp(&is_doubtful(b)).then(b.strength.total_cmp(&a.strength))
    });
    edges.iter().take(MOST_IN_OPENING).map(|edge| edge.in_words(higher_states)).collect()
}

impl EdgeFacts<'_> {
    fn in_words(&self, higher_states: &IndexMap<String, String>) -> String {
        let [from, to] = self.ends;
        let state =
            |name: &str| higher_states.get(name).map(|state| name_with_state(name, " = ", state));
        let subject = state(from).unwrap_or_else(|| format!("Higher {from}"));
        let relation = match (self.sign, state(to)) {
            (Sign::None, _) => format!("{from} and {to} are related"),
            (Sign::Positive, None) => format!("{subject} goes with higher {to}"),
            (Sign::Negative, None) => format!("{subject} goes with lower {to}"),
            (Sign::Positive, Some(state)) => format!("{subject} goes with {state} more often"),
            (Sign::Negative, Some(state)) => format!("{subject} goes with {state} less often"),
        };
        let confidence = self.confidence.map(|share| format!(", confidence {}", two_places(share)));
        let direction = if self.directed {
            format!("{from} → {to}")
        } else {
            "direction not settled".to_owned()
        };
        format!(
            "{relation} (strength {}{}; {direction}).",
            two_places(self.strength),
            confidence.unwrap_or_default()
        )
    }
}
