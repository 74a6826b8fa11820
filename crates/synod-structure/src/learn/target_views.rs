//! A target's Markov blanket and its cross-validation, in the summary and the report.

use std::fmt;

use synod_analysis::{Grid, row};
use synod_learn::{Prediction, Quality};
use synod_report::{Mark, RowChart};
use synod_words::{counted, joined, three_places, two_places};

use super::TargetReport;

/// A finding names the members of a blanket with no more than so many.
const MOST_NAMED: usize = 10;

impl fmt::Display for TargetReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = &self.variable;
        let members = counted(self.blanket.len(), "variable");
        writeln!(f, "The Markov blanket of {target} has {members}.")?;
        self.blanket_table().write_after_a_line(f)?;
        let Some(Prediction { folds, .. }) = &self.prediction else { return Ok(()) };
        writeln!(
            f,
            "\nPrediction of {target} in {folds}-fold cross-validation, each fold learning its own graph:"
        )?;
        self.prediction_table().write_after_a_line(f)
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
            rows.push(row);
        }
        Grid::new(["from", "accuracy", "AUC", "log loss", "RMSE", "R²"], rows)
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

    /// The sentences that open a report.
    pub(super) fn findings(&self) -> Vec<String> {
        let target = &self.variable;
        let mut sentences = vec![match self.blanket.len() {
            0 => format!("No variable was found to bear on {target}."),
            1..=MOST_NAMED => {
                let members = joined(self.blanket.iter().map(|member| &member.variable));
                format!("The learned Markov blanket of {target} is {members}.")
            }
            many => format!("The Markov blanket of {target} has {many} variables."),
        }];
        sentences.extend(self.prediction.as_ref().and_then(prediction_finding));
        sentences
    }
}

fn prediction_finding(prediction: &Prediction) -> Option<String> {
    let value_of = |quality| headline(quality).map_or(f64::NAN, |(_, value)| value);
    let (measure, from_blanket) = headline(&prediction.blanket)?;
    let from_all = value_of(&prediction.regression);
    let from_none = value_of(&prediction.baseline);
    let mut sentence = format!(
        "On held-out rows, the {measure} is {from_blanket:.2} from the blanket, {from_all:.2} from all \
         columns and {from_none:.2} from none."
    );
    if from_blanket <= from_none && prediction.blanket.log_loss >= prediction.baseline.log_loss {
        sentence += " So the blanket is of no use for prediction.";
    }
    Some(sentence)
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
