//! A target's Markov blanket and its cross-validation, in the summary and the report.

use std::fmt;

use synod_analysis::{Grid, row};
use synod_learn::{Prediction, Quality};
use synod_report::{Mark, RowChart};
use synod_words::{counted, percent_to_a_tenth, three_places, two_places};

use super::TargetReport;

/// A smaller improvement would print as 0.0%.
const LEAST_SHOWN: f64 = 0.0005;
/// How to read the columns on calibration.
pub(super) const CALIBRATION: &str =
    "A calibration slope is ideally 1; below that, the predictions are too extreme.";

impl fmt::Display for TargetReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = &self.variable;
        let members = counted(self.blanket.len(), "variable");
        writeln!(f, "The Markov blanket of {target} has {members}.")?;
        self.blanket_table().write_after_a_line(f)?;
        if let Some(caption) = self.relation_caption() {
            writeln!(f, "\n{caption}")?;
            self.relation_table().write_after_a_line(f)?;
        }
        let cautions = self.relation_cautions();
        if !cautions.is_empty() {
            writeln!(f, "\n{}", cautions.join("\n"))?;
        }
        let Some(Prediction { folds, .. }) = &self.prediction else { return Ok(()) };
        writeln!(
            f,
            "\nPrediction of {target} in {folds}-fold cross-validation, each fold learning its own graph:"
        )?;
        self.prediction_table().write_after_a_line(f)?;
        writeln!(f, "\n{}", self.useless_prediction().as_deref().unwrap_or(CALIBRATION))
    }
}

impl TargetReport {
    pub(super) fn blanket_table(&self) -> Grid {
        let members = self.blanket.iter();
        let rows =
            members.map(|member| row![member.variable, member.role, two_places(member.confidence)]);
        Grid::new(["variable", "role", "confidence"], rows).without_empty_columns()
    }

    pub(super) fn prediction_table(&self) -> Grid {
        let mut rows = Vec::new();
        for (predictor, quality) in self.prediction.iter().flat_map(predictors) {
            let &Quality { accuracy, auc, log_loss, rmse, r2, .. } = quality;
            let mut row = vec![predictor];
            row.extend([accuracy, auc, log_loss, rmse, r2].map(three_places));
            row.push(two_places(quality.calibration_slope));
            row.push(three_places(quality.calibration_error));
            rows.push(row);
        }
        Grid::new(
            [
                "from",
                "accuracy",
                "AUC",
                "log loss",
                "RMSE",
                "R²",
                "calibration slope",
                "calibration error",
            ],
            rows,
        )
        .without_empty_columns()
    }

    pub(super) fn prediction_chart(&self) -> Option<RowChart> {
        let prediction = self.prediction.as_ref()?;
        let (measure, _) = headline(&prediction.blanket)?;
        let mut rows = Vec::new();
        for (predictor, quality) in predictors(prediction) {
            if let Some((_, value)) = headline(quality) {
                rows.push((predictor, vec![Mark::Point(value)]));
            }
        }
        Some(RowChart::new(format!("Held-out {measure}"), [""], rows).of_shares())
    }

    /// Says so if no way to predict is of much use.
    pub(super) fn useless_prediction(&self) -> Option<String> {
        let prediction = self.prediction.as_ref().filter(|it| it.is_hardly_better_than_none())?;
        let target = &self.variable;
        let loss = if prediction.baseline.rmse.is_some() { "RMSE" } else { "log loss" };
        Some(match prediction.improvement() {
            improvement @ LEAST_SHOWN.. => format!(
                "The other columns predict {target} hardly better than no predictors do: the best \
                 held-out {loss} is only {} lower.",
                percent_to_a_tenth(improvement)
            ),
            _ => format!("The other columns predict {target} no better than no predictors do."),
        })
    }
}

/// Each way to predict, after its name.
fn predictors(prediction: &Prediction) -> Vec<(String, &Quality)> {
    let on_blanket = format!("regression on the blanket ({:.1} columns)", prediction.blanket_size);
    let mut all = vec![
        (on_blanket, &prediction.blanket),
        ("regression on all columns".to_owned(), &prediction.regression),
    ];
    if let Some(network) = &prediction.network {
        all.push(("the network".to_owned(), network));
    }
    all.push(("no predictors".to_owned(), &prediction.baseline));
    all
}

/// The one measure to quote, after its name. Higher is better.
fn headline(quality: &Quality) -> Option<(&'static str, f64)> {
    let measures = [("AUC", quality.auc), ("accuracy", quality.accuracy), ("R²", quality.r2)];
    measures.into_iter().find_map(|(name, value)| Some((name, value?)))
}
