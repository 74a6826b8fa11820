//! A review as a report.

use indexmap::IndexMap;
use synod_analysis::citations::STEFANINI;
use synod_analysis::{
    MOST_EDGES, MOST_ROWS, finish_report, meaning_at, reference_in_words, shown_levels,
};
use synod_report::{Figure, Graph, Link, Mark, Node, Page, Report, RowChart};
use synod_words::{counted, percent};

use super::result::ReviewResult;
use super::tables::{detail_tables, feature_table, loss_sentence};

/// The opening states at most so many beliefs.
const MOST_IN_OPENING: usize = 6;

impl ReviewResult {
    /// The report, with its figures.
    pub fn report(&self) -> Page {
        let mut findings = vec![subject_sentence(self)];
        findings.extend(loss_sentence(self).filter(|_| self.lost_belief > 0.0));
        let mut report =
            Report::new(&format!("What the beliefs in {} amount to", self.data_name), &findings);
        report.list_findings("Before any data:", &beliefs_in_words(self));

        report.section("The prior");
        self.chain_graph.draw(&mut report, &self.meanings);
        report.figure("features", "The probability of each feature.", feature_chart(self).draw());
        for table in [feature_table(self)].into_iter().chain(detail_tables(self)) {
            report.table(table.caption, table.grid.first(MOST_ROWS).rows());
        }
        report.figure("drawn-graph", "One graph drawn from the prior.", first_drawn_graph(self));

        let references: &[&str] = if self.is_classic() { &[] } else { &[STEFANINI] };
        finish_report(report, &self.notes, &[methods(self)], &self.settings, references)
    }
}

/// What kind of prior was reviewed, and on how many variables.
fn subject_sentence(review: &ReviewResult) -> String {
    let variables = counted(review.variables.len(), "variable");
    if review.is_classic() {
        return format!("A prior with a factor for each arc among {variables}.");
    }
    let features = counted(review.features.len(), "feature");
    format!("Beliefs about {features} of the graph on {variables}.")
}

/// The first beliefs, each at its likeliest level if it counts something.
fn beliefs_in_words(review: &ReviewResult) -> Vec<String> {
    let in_words = |(name, margin): (&String, &IndexMap<String, f64>)| {
        let levels = shown_levels(name, margin).map(|(_, level)| level);
        let level = levels.max_by(|a, b| margin[*a].total_cmp(&margin[*b]))?;
        Some(format!(
            "It is {} probable that {}.",
            percent(margin[level]),
            meaning_at(&review.meanings[name], level)
        ))
    };
    review.features.iter().filter_map(in_words).take(MOST_IN_OPENING).collect()
}

fn feature_chart(review: &ReviewResult) -> RowChart {
    let mut rows = Vec::new();
    for (name, margin) in &review.features {
        for (_, level) in shown_levels(name, margin) {
            rows.push((
                meaning_at(&review.meanings[name], level),
                vec![Mark::Point(margin[level])],
            ));
        }
    }
    RowChart::new("Prior probability", [""], rows).of_shares()
}

/// `None` if no graph was drawn, or if the first has too many arcs for a figure.
fn first_drawn_graph(review: &ReviewResult) -> Option<Figure> {
    let graph = review.samples.first().filter(|graph| graph.arcs.len() <= MOST_EDGES)?;
    let node_of = |name: &String| {
        review.variables.iter().position(|variable| variable == name).expect("arcs join variables")
    };
    let nodes = review.variables.iter().map(Node::new).collect();
    let links = graph.arcs.iter().map(|[from, to]| Link::new(node_of(from), node_of(to), true));
    Some(Graph { nodes, links: links.collect() }.draw())
}

fn methods(review: &ReviewResult) -> String {
    let reference = review.settings.reference.unwrap_or_default();
    let reference = reference_in_words(reference, review.variables.len());
    if review.is_classic() {
        return format!(
            "The prior of a graph is proportional to the product of its arcs' factors, which \
             include {reference}."
        );
    }
    format!(
        "The beliefs were stated as odds on features of the graph, in stages (Stefanini 2014). \
         Graphs with the same features share their belief in proportion to {reference}, and \
         combinations that no graph has were removed. Classes are counted up to six variables, and \
         estimated by Markov chains past that."
    )
}
