//! The report of a learned graph.

use synod_analysis::{finish_report, quote_inputs};
use synod_learn::LearnedEdge;
use synod_report::{Page, Report};
use synod_words::counted;

use super::LearnResult;
use super::summary::from_user;
use super::target_views::CALIBRATION;

/// The findings count the edges with at least this confidence.
const FIRM: f64 = 0.8;

impl LearnResult {
    /// The report, with its figures.
    pub fn report(&self) -> Page {
        let mut report = Report::new("The learned network", &self.findings());
        let mut notes = [&self.notes[..], &self.model_changes].concat();

        report.section("The graph");
        self.draw_graph(&mut report, &mut notes);
        report.table("The prior's features in this graph.", self.feature_table().rows());

        let mut chart = None;
        if let Some(target) = &self.target {
            report.section(&format!("What bears on {}", target.variable));
            let caption = "The Markov blanket: if the graph is right, no other variable tells more \
                           once these are known.";
            report.table(caption, target.blanket_table().rows());
            if let Some(caption) = target.relation_caption() {
                report.table(&caption, target.relation_table().rows());
            }
            let cautions = target.relation_cautions();
            if !cautions.is_empty() {
                report.list(cautions);
            }
            let caption = format!(
                "Cross-validated prediction. Each fold learns its own graph. {CALIBRATION}"
            );
            report.table(&caption, target.prediction_table().rows());
            chart = target.prediction_chart().and_then(|chart| chart.draw());
        }
        // Even without a chart this is called, so that one from an earlier run is removed.
        let caption = "Prediction from the Markov blanket beside a regression on all columns.";
        report.figure("prediction", caption, chart);

        quote_inputs(&mut report, &self.study, self.settings.beliefs.prior.as_ref());
        let methods = self.methods();
        finish_report(report, &notes, &methods.sentences, &self.settings, &methods.references)
    }

    /// The sentences that open the report.
    fn findings(&self) -> Vec<String> {
        let mut sentences = vec![self.overview()];
        if self.pairs.is_some() && !self.edges.is_empty() {
            let firm = self.count_edges(|edge| edge.confidence >= Some(FIRM));
            sentences.push(format!("The confidence is {FIRM} or more for {firm} of them."));
        }
        let threshold = self.threshold.unwrap_or(1.0);
        let has_split_direction = |edge: &&LearnedEdge| {
            edge.confidence > Some(threshold.max(0.5))
                && self.thresholds_of(edge).present_below <= threshold
        };
        let split = self.weaker_edges.iter().filter(has_split_direction).count();
        if split > 0 {
            sentences.push(format!(
                "Left out although often joined, as neither direction passes the threshold: {}.",
                counted(split, "pair")
            ));
        }
        if let Some(target) = &self.target {
            sentences.extend(target.findings());
        }
        sentences
    }

    fn overview(&self) -> String {
        let size = format!(
            "{} among {}, learned from {}.",
            counted(self.edges.len(), "edge"),
            counted(self.variables.len(), "variable"),
            counted(self.rows, "row")
        );
        if self.edges.is_empty() {
            return size;
        }
        let directed = self.count_edges(|edge| edge.directed);
        let by_user = match self.count_edges(|edge| !from_user(edge).is_empty()) {
            0 => String::new(),
            given => format!(", {given} because the study says so"),
        };
        format!(
            "{size} There is a direction for {directed} of them{by_user}. An edge is a direct \
             dependence, not proof of a cause."
        )
    }

    fn count_edges(&self, holds: impl Fn(&LearnedEdge) -> bool) -> usize {
        self.edges.iter().filter(|edge| holds(edge)).count()
    }
}
