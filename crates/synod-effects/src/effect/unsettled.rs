//! A direction that is not settled: the effect under each reading, and the line that would settle it.

use synod_causal::{Unsettled, UnsettledReading};
use synod_words::percent;

use super::EffectResult;
use crate::quoting::{quoted, quoted_arc};

pub(super) struct Doubt {
    pub(super) sentences: Vec<String>,
    /// What the user may know, and the line of the study file that says so.
    pub(super) remedies: Vec<(String, String)>,
}

impl EffectResult {
    pub(super) fn doubts(&self) -> Vec<Doubt> {
        let doubt = |unsettled: &Unsettled| {
            if unsettled.variable == self.settings.outcome {
                self.doubt_about_outcome(unsettled)
            } else {
                self.doubt_about_covariate(unsettled)
            }
        };
        self.effect.unsettled.iter().map(doubt).collect()
    }

    fn opening(&self) -> &'static str {
        if self.assumptions.graph.is_some() {
            "Your graph does not settle"
        } else {
            "The data do not settle"
        }
    }

    fn doubt_about_outcome(&self, Unsettled { before, after, .. }: &Unsettled) -> Doubt {
        let (exposure, outcome) = (&self.settings.exposure, &self.settings.outcome);
        let caution = if after.share < 0.005 {
            "; but learned graphs can all agree and be wrong"
        } else {
            ""
        };
        let sentences = vec![
            format!("{} the direction between {exposure} and {outcome}.", self.opening()),
            format!(
                "If {exposure} comes first ({} of the graphs), setting it from {} to {} would change {} by {}.",
                percent(after.share),
                self.effect.from,
                self.effect.to,
                self.measure(),
                self.with_interval(after.difference)
            ),
            format!(
                "If {outcome} comes first ({}), there is no effect{caution}.",
                percent(before.share)
            ),
        ];
        let condition = format!(
            "If you know that {exposure} comes first, add this under [structure] in a study file:"
        );
        Doubt { sentences, remedies: vec![(condition, self.line_for(&[&[exposure], &[outcome]]))] }
    }

    fn doubt_about_covariate(
        &self,
        Unsettled { variable, before, after, .. }: &Unsettled,
    ) -> Doubt {
        let (exposure, outcome) = (&self.settings.exposure, &self.settings.outcome);
        let reading = |side: &str, role: &str, reading: &UnsettledReading| {
            format!(
                "If {variable} comes {side} {exposure} ({} of the graphs), {role}, and the effect of {exposure} on {outcome} is {}.",
                percent(reading.share),
                self.with_interval(reading.difference)
            )
        };
        let sentences = vec![
            format!("{} the direction between {exposure} and {variable}.", self.opening()),
            reading("before", "it is a cause", before),
            reading("after", "it is a consequence", after),
        ];
        let remedies = vec![
            (
                format!(
                    "If you know that {variable} comes before, add this under [structure] in a study file:"
                ),
                self.line_for(&[&[variable], &[exposure], &[outcome]]),
            ),
            ("If it comes after:".to_owned(), self.line_for(&[&[exposure], &[variable, outcome]])),
        ];
        Doubt { sentences, remedies }
    }

    /// The line that states this order. A study that has tiers already gets only the pair in doubt.
    fn line_for(&self, tiers: &[&[&String]]) -> String {
        if !self.assumptions.knowledge.tiers.is_empty() {
            return format!("orient = [{}]", quoted_arc(tiers[0][0], tiers[1][0]));
        }
        let list = |tier: &&[&String]| {
            format!("[{}]", tier.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", "))
        };
        format!("tiers = [{}]", tiers.iter().map(list).collect::<Vec<_>>().join(", "))
    }
}
