//! The methods paragraph of an effect.

use synod_analysis::citations::{HENCKEL, RUBIN, VANDERWEELE};
use synod_causal::EffectNote;
use synod_graph::Knowledge;

use super::EffectResult;

impl EffectResult {
    /// Its sentences, and the papers that they cite.
    pub(super) fn methods(&self) -> (Vec<String>, Vec<&'static str>) {
        let mut references = vec![HENCKEL];
        let graphs = if self.assumptions.graph.is_some() {
            "Each directed acyclic graph that the given graph allows".to_owned()
        } else {
            let knowledge = if self.assumptions.knowledge == Knowledge::default() {
                ""
            } else {
                " and the stated knowledge"
            };
            format!(
                "Each of 300 to 800 graphs, drawn from the posterior under an additive or, for categories alone, \
                 an adaptive score, a sparse prior{knowledge},"
            )
        };
        let additions = if self.assumptions.graph.is_none() || self.assumptions.is_learned {
            ", to which the exposure's parents and the variables known to precede it were added"
        } else {
            ""
        };
        let (regression, errors) = match self.effect.event {
            Some(_) => ("logistic", "model-based"),
            None => ("linear", "heteroskedasticity-robust"),
        };
        let mut sentences = vec![
            format!(
                "The effect on {} of setting {} from {} to {} was estimated by adjustment.",
                self.measure(),
                self.settings.exposure,
                self.effect.from,
                self.effect.to
            ),
            format!("{graphs} gave its optimal adjustment set (Henckel et al. 2022){additions}."),
            format!(
                "The outcome was modelled by {regression} regression on the exposure and that set, with splines \
                 and pairwise interactions where score tests favoured them, and the predicted contrast \
                 was averaged over all {} rows, with {errors} standard errors by the delta method.",
                self.rows
            ),
        ];
        if self.effect.unsettled.iter().any(|doubt| doubt.variable == self.settings.outcome) {
            sentences.push(
                "Graphs in which the outcome is a cause of the exposure counted as no effect."
                    .to_owned(),
            );
        }
        for note in &self.effect.notes {
            if let EffectNote::Imputed { copies, .. } = note {
                sentences.push(format!(
                    "Missing values were imputed {copies} times from a Bayesian network, and the estimates pooled \
                     by Rubin's (1987) rules."
                ));
                references.push(RUBIN);
            }
        }
        sentences.push(
            "The estimate is the mean, and the interval the central 95%, of the mixture over the graphs. \
             Sensitivity to unmeasured confounding is given as the E-value (VanderWeele and Ding 2017)."
                .to_owned(),
        );
        references.push(VANDERWEELE);
        (sentences, references)
    }
}
