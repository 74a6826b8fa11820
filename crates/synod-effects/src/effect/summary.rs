//! An effect in plain words.

use std::fmt;

use synod_analysis::{Grid, row};
use synod_causal::Interval;
use synod_words::{counted, percent, percent_to_a_tenth, to_digits_of, two_places};

use super::EffectResult;

/// The summary lists so many adjustment sets.
const MOST_LISTED: usize = 5;

impl EffectResult {
    /// A difference, to the digits that its interval warrants. One of risks is in percentage points.
    pub(super) fn number(&self, difference: f64) -> String {
        let effect = &self.effect;
        if effect.event.is_some() {
            return to_digits_of(100.0 * difference, 1.0, 2);
        }
        let width = effect.difference.high - effect.difference.low;
        to_digits_of(
            difference,
            0.5 * if width > 0.0 { width } else { effect.crude_high - effect.crude_low },
            2,
        )
    }

    fn range(&self, low: f64, high: f64) -> String {
        format!("{} to {}", self.number(low), self.number(high))
    }

    /// `the mean of weight`, or `the risk that relapse is yes`.
    pub(super) fn measure(&self) -> String {
        let outcome = &self.settings.outcome;
        match &self.effect.event {
            Some(event) => format!("the risk that {outcome} is {event}"),
            None => format!("the mean of {outcome}"),
        }
    }

    /// `3.3 (95% interval 2.4 to 4.2)`.
    pub(super) fn with_interval(&self, difference: Interval) -> String {
        let unit = if self.effect.event.is_some() { " percentage points" } else { "" };
        let range = self.range(difference.low, difference.high);
        format!("{}{unit} (95% interval {range})", self.number(difference.estimate))
    }

    /// The answer in one sentence.
    pub(super) fn answer(&self) -> String {
        let (exposure, outcome) = (&self.settings.exposure, &self.settings.outcome);
        let effect = &self.effect;
        let Interval { low, high, .. } = effect.difference;
        if effect.adjustment_sets.is_empty() {
            let caution = if self.assumptions.is_learned {
                " A learned graph can miss a weak path or turn one round; ask without it to be sure."
            } else {
                ""
            };
            return format!(
                "Your graph has no directed path from {exposure} to {outcome}, so by that graph there is no effect.{caution}"
            );
        }
        let verdict = match (low > 0.0, high < 0.0) {
            (true, _) => "a rise",
            (_, true) => "a fall",
            _ => "which may be no effect at all",
        };
        format!(
            "{} {exposure} from {} to {} would change {} by {}, {verdict}.",
            if effect.unsettled.is_empty() { "Setting" } else { "Over all readings, setting" },
            effect.from,
            effect.to,
            self.measure(),
            self.with_interval(effect.difference)
        )
    }

    /// What stands beside the answer.
    pub(super) fn context(&self) -> Vec<String> {
        let (exposure, outcome) = (&self.settings.exposure, &self.settings.outcome);
        let effect = &self.effect;
        let has_effect = effect.difference.low < effect.difference.high;
        let mut sentences = Vec::new();
        if let Some(ratio) = effect.risk_ratio.filter(|_| has_effect) {
            let [estimate, low, high] =
                [ratio.estimate, ratio.low, ratio.high].map(|end| to_digits_of(end, end, 3));
            sentences.push(format!(
                "The risk would go from {} to {}, a ratio of {estimate} ({low} to {high}).",
                percent_to_a_tenth(effect.baseline),
                percent_to_a_tenth(effect.baseline + effect.difference.estimate)
            ));
        }
        sentences.push(format!(
            "The crude difference, without adjustment, is {} ({}).",
            self.number(effect.crude),
            self.range(effect.crude_low, effect.crude_high)
        ));
        let share = percent(effect.path_probability);
        if self.assumptions.graph.is_none() {
            let of_outcome = effect.unsettled.iter().find(|doubt| doubt.variable == *outcome);
            let exposure_first = of_outcome.map_or(1.0, |doubt| doubt.after.share);
            let caution = if effect.path_probability < 0.5 * exposure_first {
                " A weak path is easily missed, so the effect is measured in the others too."
            } else {
                ""
            };
            sentences.push(format!(
                "{share} of the plausible graphs have a path from {exposure} to {outcome}.{caution}"
            ));
        } else if 0.0 < effect.path_probability && effect.path_probability < 1.0 {
            sentences.push(format!("{share} of the DAGs that your graph allows have a path from {exposure} to {outcome}."));
        }
        sentences
    }

    pub(super) fn assumptions(&self) -> Vec<String> {
        let (exposure, outcome) = (&self.settings.exposure, &self.settings.outcome);
        let effect = &self.effect;
        if effect.adjustment_sets.is_empty() {
            return vec!["Your graph is right.".to_owned()];
        }
        let mut unmeasured =
            format!("No common cause of {exposure} and {outcome} is missing from the table.");
        if effect.e_value_of_interval > 1.0 {
            unmeasured += &format!(
                " To explain the effect away, one would need a risk ratio of {} with both (the E-value), or of \
                 {} to make the interval reach zero.",
                to_digits_of(effect.e_value, effect.e_value, 3),
                to_digits_of(effect.e_value_of_interval, effect.e_value_of_interval, 3)
            );
        } else {
            unmeasured += &format!(
                " The E-value is {}, and the interval holds zero even without one.",
                to_digits_of(effect.e_value, effect.e_value, 3)
            );
        }
        let tiers = &self.assumptions.knowledge.tiers;
        let unplaced = self.variables.len() - tiers.iter().map(Vec::len).sum::<usize>();
        let order = match (&self.assumptions.graph, unplaced) {
            (Some(_), _) => "Your graph is right.".to_owned(),
            (None, 0) => "Your tiers are in the order of time. Within a tier, the learned directions are right.".to_owned(),
            (None, _) => format!(
                "The learned directions are right for the {} in no tier. Data alone can be sure of a wrong \
                 arrow, so `tiers` in a study file are safer.",
                counted(unplaced, "variable")
            ),
        };
        let others = format!(
            "The rows are independent, any of them could have had either value of {exposure}, and the regression fits."
        );
        vec![unmeasured, order, others]
    }

    pub(super) fn set_table(&self) -> Grid {
        let rows = self.effect.adjustment_sets.iter().map(|set| {
            let Interval { estimate, low, high, .. } = set.difference;
            let variables = if set.variables.is_empty() {
                "nothing".to_owned()
            } else {
                set.variables.join(", ")
            };
            row![two_places(set.share), self.number(estimate), self.range(low, high), variables]
        });
        Grid::new(["share", "estimate", "95% interval", "adjusted for"], rows)
    }

    /// The effect of each other state, or of each dose.
    pub(super) fn level_table(&self) -> Grid {
        let others = self.effect.levels.iter().filter(|level| level.value != self.effect.from);
        let rows = others.map(|level| {
            let Interval { estimate, low, high, .. } = level.difference;
            row![level.value, self.number(estimate), self.range(low, high)]
        });
        let title = format!("{} from {} to", self.settings.exposure, self.effect.from);
        Grid::new([&title, "estimate", "95% interval"], rows)
    }

    pub(super) fn has_levels(&self) -> bool {
        self.effect.levels.iter().any(|level| level.difference.low < level.difference.high)
    }
}

impl fmt::Display for EffectResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for doubt in self.doubts() {
            writeln!(f, "{}", doubt.sentences.join("\n"))?;
            for (condition, line) in doubt.remedies {
                writeln!(f, "{condition}\n  {line}")?;
            }
            writeln!(f)?;
        }
        writeln!(f, "{}\n{}", self.answer(), self.context().join("\n"))?;
        if self.has_levels() && !self.effect.has_numeric_exposure {
            self.level_table().write_after_a_line(f)?;
        }
        self.set_table().first(MOST_LISTED).write_after_a_line(f)?;
        if let Some(more @ 1..) = self.effect.adjustment_sets.len().checked_sub(MOST_LISTED) {
            writeln!(f, "and {}", counted(more, "rarer set"))?;
        }
        writeln!(f, "\nThis assumes:")?;
        self.assumptions().iter().try_for_each(|assumption| writeln!(f, "- {assumption}"))
    }
}
