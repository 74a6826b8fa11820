//! The report of a learned graph.

use synod_analysis::{add_what_if, finish_report, quote_inputs};
use synod_data::Monitor;
use synod_infer::Model;
use synod_report::{Page, Report};

use super::target_views::CALIBRATION;
use super::{LearnResult, TargetReport};
use crate::edge_words::{ARROW, SIGN, STRENGTH, on_model_changes};

impl LearnResult {
    /// The report, with its figures. It fits the model, for the reader to query.
    pub fn report(&self) -> Page {
        self.report_with(self.model(Monitor::default()).ok().as_ref())
    }

    /// Without a `model`, the report has no "what if" panel.
    pub(super) fn report_with(&self, model: Option<&Model>) -> Page {
        let mut report = self.open_report();
        let mut notes = self.notes.clone();
        notes.extend(on_model_changes(&self.model_changes));

        report.section("The graph");
        if self.target.is_some() {
            report.paragraph(&self.overview().join(" "));
        }
        self.draw_graph(&mut report, &mut notes);
        report.table("The beliefs of the prior, in this graph.", self.feature_table().rows());
        report.section("How to read it");
        report.terms(&self.terms());

        if let Some(target) = &self.target {
            target.add_to(&mut report);
        }
        // Even without a chart this is called, so that one from an earlier run is removed.
        let chart = self.target.as_ref().and_then(|target| target.prediction_chart()?.draw());
        let caption = "Prediction from the Markov blanket beside a regression on all columns.";
        report.figure("prediction", caption, chart);

        if let Some(model) = model {
            add_what_if(&mut report, model, self.settings.target.as_deref(), Some(self.rows));
        }
        quote_inputs(&mut report, &self.study, self.settings.beliefs.prior.as_ref());
        let methods = self.methods();
        finish_report(report, &notes, &methods.sentences, &self.settings, &methods.references)
    }

    fn terms(&self) -> Vec<(&'static str, String)> {
        let edge = "A direct relation: one that the other variables in the table do not explain.";
        let drawn = self.edges.iter().chain(&self.weaker_edges);
        let sign = [SIGN.to_owned()].into_iter().chain(self.on_higher_states(drawn));
        let mut terms = vec![
            ("Edge", edge.to_owned()),
            ("Arrow", ARROW.to_owned()),
            ("Sign", sign.collect::<Vec<_>>().join(" ")),
            ("Strength", STRENGTH.to_owned()),
        ];
        let Some(threshold) = self.threshold else { return terms };
        let graphs = match self.settings.bootstrap {
            Some(replicates) => {
                format!("the graphs learned from {replicates} resamples of the rows")
            }
            None => "the graphs that fit the data about equally well".to_owned(),
        };
        let confidence = format!(
            "How sure it is that the edge exists, not how strong it is: the share of {graphs} that have it. \
             \"This way\" and \"other way\" are the shares that allow that direction. A graph that leaves it open \
             counts for both, so both can be high."
        );
        let kept = if self.votes_by_direction {
            "share that one direction"
        } else {
            "confidence that an edge"
        };
        let threshold = format!(
            "The {kept} needs to be shown, here above {threshold}. The slider changes the graph and its table, \
             and nothing else on this page."
        );
        terms.extend([("Confidence", confidence), ("Threshold", threshold)]);
        terms
    }
}

impl TargetReport {
    fn add_to(&self, report: &mut Report) {
        report.section(&format!("What bears on {}", self.variable));
        if let Some(caption) = self.relation_caption() {
            report.table(&caption, self.relation_table().rows());
        }
        let cautions = self.relation_cautions();
        if !cautions.is_empty() {
            report.list(cautions);
        }
        let caption = "The Markov blanket: if the graph is right, no other variable tells more once these are known.";
        report.table(caption, self.blanket_table().rows());
        let caption =
            format!("Cross-validated prediction. Each fold learns its own graph. {CALIBRATION}");
        report.table(&caption, self.prediction_table().rows());
    }
}
