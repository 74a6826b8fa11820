//! A target's relations to its neighbours, in the summary and the report.

use synod_analysis::{Grid, row};
use synod_learn::{Relation, RelationMeasure};
use synod_words::{counted, fixed, joined, name_with_state, two_places};

use super::TargetReport;

impl TargetReport {
    /// What the table of relations shows, or `None` if there are none.
    pub(super) fn relation_caption(&self) -> Option<String> {
        let first = self.relations.first()?;
        let target = &self.variable;
        let what = match (first.measure, self.common_odds()) {
            (RelationMeasure::MeanChange, _) => format!("The change in the mean of {target}"),
            (RelationMeasure::CumulativeOddsRatio, _) => {
                format!("Odds ratios for a higher state of {target}")
            }
            (_, Some(odds)) => format!("Odds ratios for {target} being {odds}"),
            (_, None) => format!("Odds ratios for the states of {target}"),
        };
        let rows = counted(first.rows, "complete row");
        Some(if !first.adjusted_for.is_empty() {
            format!("{what}, each adjusted for the other neighbours in this table, on {rows}.")
        } else if self.is_one_by_one() {
            format!(
                "{what}, not adjusted, as one regression on all neighbours is too large for the complete rows."
            )
        } else {
            format!("{what}, not adjusted for anything, on {rows}.")
        })
    }

    pub(super) fn relation_table(&self) -> Grid {
        let has_common_odds = self.common_odds().is_some();
        let is_one_by_one = self.is_one_by_one();
        let rows = self.relations.iter().map(|relation| {
            let [estimate, low, high] = rounded(relation);
            row![
                relation.variable,
                comparison(relation),
                odds(relation).filter(|_| !has_common_odds).unwrap_or_default(),
                estimate,
                format!("{low} to {high}"),
                if is_one_by_one { relation.rows.to_string() } else { String::new() },
                remark(relation)
            ]
        });
        let is_change = self.relations.iter().any(|it| it.measure == RelationMeasure::MeanChange);
        let estimate = if is_change { "change" } else { "odds ratio" };
        let header =
            ["neighbour", "comparison", "odds of", estimate, "95% interval", "rows", "caution"];
        Grid::new(header, rows).without_empty_columns()
    }

    /// What to know before quoting the relations.
    pub(super) fn relation_cautions(&self) -> Vec<String> {
        let target = &self.variable;
        let mut cautions = Vec::new();
        if !self.relations.is_empty() {
            cautions.push(
                "These are associations, not effects. The intervals ignore that the neighbours were \
                 chosen on the same rows."
                    .to_owned(),
            );
        }
        if let Some(names) = self.neighbors_where(|relation| relation.curved) {
            cautions.push(format!("One slope describes a curved relation badly: {names}."));
        }
        if let Some(names) = self.neighbors_where(|relation| relation.separated) {
            cautions.push(format!(
                "Do not quote the size of an unbounded estimate: {names}. Such a neighbour separates \
                 the values of {target} all but perfectly, or repeats other neighbours."
            ));
        }
        let neighbors = self.blanket.iter().filter(|member| member.is_neighbor());
        let left_out: Vec<_> = neighbors
            .map(|member| &member.variable)
            .filter(|&name| self.relations.iter().all(|relation| relation.variable != *name))
            .collect();
        if !left_out.is_empty() {
            cautions.push(format!(
                "There is no estimate for {}: too few complete rows differ, or there are too many states.",
                joined(left_out)
            ));
        }
        cautions
    }

    /// Whether several neighbours each have a regression of their own.
    fn is_one_by_one(&self) -> bool {
        let [first, rest @ ..] = &self.relations[..] else { return false };
        first.adjusted_for.is_empty() && rest.iter().any(|other| other.variable != first.variable)
    }

    /// The states of the target that the odds compare, if they are the same throughout.
    fn common_odds(&self) -> Option<String> {
        let first = odds(self.relations.first()?)?;
        self.relations.iter().all(|other| odds(other).as_ref() == Some(&first)).then_some(first)
    }

    fn neighbors_where(&self, holds: impl Fn(&Relation) -> bool) -> Option<String> {
        let chosen = self.relations.iter().filter(|relation| holds(relation));
        let mut names: Vec<_> = chosen.map(|relation| &relation.variable).collect();
        names.dedup();
        (!names.is_empty()).then(|| joined(names))
    }
}

/// One relation to the `target` as a sentence, with the `confidence` of its edge.
pub(super) fn relation_in_words(
    relation: &Relation,
    target: &str,
    confidence: Option<f64>,
) -> String {
    let name = &relation.variable;
    let subject = match (&relation.state, &relation.reference) {
        (Some(state), Some(reference)) => {
            format!("{} (against {reference})", name_with_state(name, " = ", state))
        }
        _ => format!("A rise of {} in {name}", step(relation)),
    };
    let [estimate, low, high] = rounded(relation);
    let factor = match relation.separated {
        true if relation.estimate > 1.0 => "far higher".to_owned(),
        true => "far lower".to_owned(),
        false => format!("{estimate} times the"),
    };
    let outcome = match (relation.measure, &relation.target_state, &relation.target_reference) {
        (RelationMeasure::MeanChange, ..) if relation.estimate < 0.0 => {
            format!("a change of {estimate} in {target}")
        }
        (RelationMeasure::MeanChange, ..) => format!("a change of +{estimate} in {target}"),
        (_, Some(state), Some(reference)) => {
            format!(
                "{factor} odds of {} against {reference}",
                name_with_state(target, " = ", state)
            )
        }
        _ => format!("{factor} odds of a higher {target}"),
    };
    let confidence =
        confidence.map(|share| format!("; confidence {}", two_places(share))).unwrap_or_default();
    let curved = if relation.curved { "; the slope is not the same throughout" } else { "" };
    let size = if relation.separated {
        "the data set no bound".to_owned()
    } else {
        format!("95% interval {low} to {high}")
    };
    format!("{subject} goes with {outcome} ({size}{confidence}{curved}).")
}

fn comparison(relation: &Relation) -> String {
    match (&relation.state, &relation.reference) {
        (Some(state), Some(reference)) => format!("{state} vs {reference}"),
        _ => format!("per {} more", step(relation)),
    }
}

fn step(relation: &Relation) -> String {
    let step = relation.step.unwrap_or(1.0);
    if is_plain(step) { step.to_string() } else { format!("{step:e}") }
}

fn odds(relation: &Relation) -> Option<String> {
    Some(format!("{} vs {}", relation.target_state.as_ref()?, relation.target_reference.as_ref()?))
}

fn remark(relation: &Relation) -> &'static str {
    if relation.separated {
        "unbounded"
    } else if relation.curved {
        "curved"
    } else {
        ""
    }
}

/// The estimate and the ends of its interval. A change gets the decimals that show two digits of the
/// interval's width, and an odds ratio two decimals or so.
fn rounded(relation: &Relation) -> [String; 3] {
    let &Relation { estimate, low, high, .. } = relation;
    [estimate, low, high].map(|value| {
        let decimals = match relation.measure {
            RelationMeasure::MeanChange => decimals_for_two_digits(high - low),
            _ if value >= 10.0 => usize::from(value < 100.0),
            _ => decimals_for_two_digits(value).max(2),
        };
        if is_plain(value) { fixed(value, decimals) } else { format!("{value:.2e}") }
    })
}

fn decimals_for_two_digits(size: f64) -> usize {
    let thresholds = [10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5];
    thresholds.into_iter().filter(|&threshold| size < threshold).count()
}

/// Whether `number` reads well without an exponent.
fn is_plain(number: f64) -> bool {
    number == 0.0 || (1e-5..1e7).contains(&number.abs())
}
