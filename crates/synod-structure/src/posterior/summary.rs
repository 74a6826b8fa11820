//! A posterior as the terminal shows it, and the tables that its report shares.

use std::fmt;

use synod_analysis::{Grid, meaning_at, row, shown_levels};
use synod_learn::ArcProbability;
use synod_words::{counted, two_places};

use super::PosteriorResult;

/// Less probable pairs are left out of the summary.
const WORTH_SHOWING: f64 = 0.2;

/// The two arcs between two variables.
pub(super) struct Pair<'r> {
    pub(super) likelier: &'r ArcProbability,
    opposite: &'r ArcProbability,
}

impl Pair<'_> {
    /// The posterior probability that the two are joined.
    pub(super) fn posterior(&self) -> f64 {
        self.likelier.probability + self.opposite.probability
    }

    pub(super) fn prior(&self) -> f64 {
        self.likelier.prior + self.opposite.prior
    }
}

/// One level of a feature, before and after the data.
pub(super) struct Belief {
    pub(super) label: String,
    pub(super) posterior: f64,
    pub(super) prior: f64,
}

impl fmt::Display for PosteriorResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.rounds.is_empty() {
            "exact".to_owned()
        } else {
            let verdict = if self.converged { "" } else { " (NOT converged)" };
            format!("by MCMC, with standard errors up to {:.3}{verdict}", self.error)
        };
        writeln!(
            f,
            "The posterior on {} from {}, with the {} score: {how}.\n",
            counted(self.variables.len(), "variable"),
            counted(self.rows, "row"),
            self.settings.scoring.score.unwrap_or_default()
        )?;
        pair_table(&self.pairs(WORTH_SHOWING)).fmt(f)?;
        self.feature_table().write_after_a_line(f)
    }
}

impl PosteriorResult {
    pub(super) fn arc(&self, from: usize, to: usize) -> &ArcProbability {
        // The arcs are listed by tail and then by head, without those from a variable to itself.
        &self.edges[from * (self.variables.len() - 1) + to - usize::from(to > from)]
    }

    /// The pairs that are joined with a probability of `least` or more, the most probable first.
    pub(super) fn pairs(&self, least: f64) -> Vec<Pair<'_>> {
        let mut pairs = Vec::new();
        for a in 0..self.variables.len() {
            for b in a + 1..self.variables.len() {
                let mut pair = Pair { likelier: self.arc(a, b), opposite: self.arc(b, a) };
                if pair.opposite.probability > pair.likelier.probability + 1e-9 {
                    std::mem::swap(&mut pair.likelier, &mut pair.opposite);
                }
                if pair.posterior() >= least {
                    pairs.push(pair);
                }
            }
        }
        // Probabilities that differ only by rounding stay in the order of the names.
        pairs.sort_by_key(|pair| (-1e6 * pair.posterior()).round() as i64);
        pairs
    }

    pub(super) fn beliefs(&self) -> Vec<Belief> {
        let mut beliefs = Vec::new();
        for (feature, margin) in &self.features {
            for (_, level) in shown_levels(feature, margin) {
                let label = meaning_at(&self.meanings[feature], level);
                let prior = self.prior_features[feature][level];
                beliefs.push(Belief { label, posterior: margin[level], prior });
            }
        }
        beliefs
    }

    pub(super) fn feature_table(&self) -> Grid {
        let rows = self.beliefs().into_iter().map(|Belief { label, posterior, prior }| {
            row![label, two_places(posterior), two_places(prior)]
        });
        Grid::new(["belief", "posterior", "prior"], rows)
    }
}

pub(super) fn pair_table(pairs: &[Pair<'_>]) -> Grid {
    let rows = pairs.iter().map(|pair| {
        let Pair { likelier, opposite } = pair;
        let mut row = row![likelier.from, likelier.to];
        let probabilities =
            [pair.posterior(), likelier.probability, opposite.probability, pair.prior()];
        row.extend(probabilities.map(two_places));
        row
    });
    Grid::new(["a", "b", "joined", "a -> b", "a <- b", "joined, prior"], rows)
}
