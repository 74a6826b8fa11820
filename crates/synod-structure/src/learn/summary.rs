//! A learned graph as the terminal shows it.

use std::fmt;

use synod_analysis::{Grid, row};
use synod_learn::{LearnedEdge, arrow};
use synod_words::{counted, two_places};

use super::LearnResult;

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

    fn edge_table(&self) -> Grid {
        let mut rows = Vec::new();
        for edge in &self.edges {
            let confidence = two_places(edge.confidence);
            rows.push(row![edge.from, arrow(edge.directed), edge.to, confidence, from_user(edge)]);
        }
        for latent in &self.latent {
            for child in &latent.children {
                rows.push(row![latent.name, arrow(true), child, "", "latent"]);
            }
        }
        Grid::new(["from", "", "to", "confidence", "from you"], rows).without_empty_columns()
    }

    pub(super) fn feature_table(&self) -> Grid {
        let rows = self.features.iter().map(|(name, level)| row![name, level]);
        Grid::new(["feature", "in this graph"], rows)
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
