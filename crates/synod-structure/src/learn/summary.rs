//! A learned graph as the terminal shows it.

use std::collections::HashSet;
use std::fmt;

use synod_analysis::{Grid, meaning_at, row};
use synod_learn::{LearnedEdge, Sign, arrow};
use synod_words::{counted, joined, two_places};

use super::LearnResult;

/// The higher states of at most so many variables are named.
const MOST_HIGHER_STATES: usize = 12;
const STRENGTH_AND_SIGN: &str = "\
    Strength is like a partial correlation, from 0 to 1. The sign is none for unordered states, and for a relation \
    that turns or is too weak.";

impl fmt::Display for LearnResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} among {}, learned from {} by {} with {}.",
            counted(self.edges.len(), "edge"),
            counted(self.variables.len(), "variable"),
            counted(self.rows, "row"),
            self.settings.method,
            self.means_of_learning().join(" and ")
        )?;
        self.explain_confidence(f)?;
        if self.edges.iter().any(|edge| edge.directed) {
            writeln!(
                f,
                "An arrow assumes that no common cause is unmeasured. Correct a wrong one with `tiers` \
                 in a study file."
            )?;
        }
        self.edge_table().write_after_a_line(f)?;
        if !self.edges.is_empty() {
            writeln!(f, "\n{STRENGTH_AND_SIGN}")?;
            if let Some(sentence) = self.on_higher_states(&self.edges) {
                writeln!(f, "{sentence}")?;
            }
        }
        self.feature_table().write_after_a_line(f)?;
        if let Some(target) = &self.target {
            write!(f, "\n{target}")?;
        }
        Ok(())
    }
}

impl LearnResult {
    fn means_of_learning(&self) -> Vec<String> {
        let mut means = Vec::new();
        if let Some(test) = self.settings.testing.test {
            means.push(format!("the {test} test"));
        }
        if let Some(score) = self.settings.scoring.score {
            means.push(format!("the {score} score"));
        }
        if self.settings.beliefs.prior.is_some() {
            means.push("a prior".to_owned());
        }
        means
    }

    fn explain_confidence(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.settings.bootstrap, self.threshold) {
            (Some(replicates), Some(threshold)) => writeln!(
                f,
                "Confidence is the share of {} with the edge. {} is kept above {threshold}.",
                counted(replicates, "resample"),
                if self.votes_by_direction { "A direction" } else { "An edge" }
            ),
            (None, _) if self.pairs.is_some() => {
                writeln!(f, "Confidence is the share of the plausible graphs that have the edge.")
            }
            _ => Ok(()),
        }
    }

    /// Which states the signs of `edges` count as the higher, where that is not obvious.
    pub(super) fn on_higher_states<'e>(
        &self,
        edges: impl IntoIterator<Item = &'e LearnedEdge>,
    ) -> Option<String> {
        let signed = edges.into_iter().filter(|edge| edge.sign != Sign::None);
        let ends: HashSet<_> = signed.flat_map(|edge| [&edge.from, &edge.to]).collect();
        let needed = self.higher_states.iter().filter(|(name, _)| ends.contains(name));
        let mut higher: Vec<_> = needed.map(|(name, state)| format!("{name} = {state}")).collect();
        if higher.len() > MOST_HIGHER_STATES {
            let more = higher.split_off(MOST_HIGHER_STATES - 1).len();
            higher.push(format!("{more} more under `higher_states` in the JSON"));
        }
        (!higher.is_empty())
            .then(|| format!("Signs count these states as the higher: {}.", joined(higher)))
    }

    fn edge_table(&self) -> Grid {
        let mut rows = Vec::new();
        for edge in &self.edges {
            let confidence = two_places(edge.confidence);
            rows.push(row![
                edge.from,
                arrow(edge.directed),
                edge.to,
                confidence,
                two_places(edge.strength),
                edge.sign,
                from_user(edge)
            ]);
        }
        for latent in &self.latent {
            for child in &latent.children {
                rows.push(row![latent.name, arrow(true), child, "", "", "", "latent"]);
            }
        }
        Grid::new(["from", "", "to", "confidence", "strength", "sign", "from you"], rows)
            .without_empty_columns()
    }

    pub(super) fn feature_table(&self) -> Grid {
        let rows = self
            .features
            .iter()
            .map(|(name, level)| row![name, level, meaning_at(&self.meanings[name], level)]);
        Grid::new(["feature", "in this graph", "meaning"], rows)
    }
}

/// What of `edge` is from the user and not from the data; empty if nothing is.
pub(super) fn from_user(edge: &LearnedEdge) -> &'static str {
    if edge.required {
        "required"
    } else if edge.oriented_by_user {
        "direction"
    } else {
        ""
    }
}
