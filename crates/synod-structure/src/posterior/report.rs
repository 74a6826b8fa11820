//! The report of a posterior.

use synod_analysis::citations::{ANDREWS, HECKERMAN, STEFANINI};
use synod_analysis::{
    MOST_EDGES, MOST_ROWS, finish_report, gaps_in_words, quote_inputs, score_in_words,
};
use synod_learn::{CONVERGED_ERROR, ProbableEdge};
use synod_report::{
    Figure, Graph, HeatMap, Link, Mark, Node, Page, Point, Report, RowChart, Scatter,
};
use synod_words::counted;

use super::PosteriorResult;
use super::summary::{Belief, pair_table};
use crate::edge_words::{
    ARROW, EdgeFacts, SIGN, STRENGTH, on_model_changes, strongest_in_words, with_strength,
};

/// The chart of the most probable edges has so many rows.
const MOST_CHARTED: usize = 40;

const TERMS: [(&str, &str); 6] = [
    (
        "Prior",
        "The probability of an edge or a belief before the data, from the beliefs and the knowledge that were stated.",
    ),
    ("Posterior", "Its probability after the data, averaged over all graphs."),
    (
        "Confidence",
        "The posterior probability that a pair is joined, in either direction. It is how sure an edge is, not how strong.",
    ),
    ("Arrow", ARROW),
    ("Sign", SIGN),
    ("Strength", STRENGTH),
];

impl PosteriorResult {
    /// The report, with its figures.
    pub fn report(&self) -> Page {
        let title = format!("The graph of {}, before and after the data", self.data_name);
        let mut report = Report::new(&title, &self.findings());
        let strongest = strongest_in_words(
            self.graph.iter().map(facts).collect(),
            &self.network.higher_of_two(),
        );
        report.list_findings("The strongest relations:", &strongest);
        self.add_edges(&mut report);
        report.section("How to read it");
        report.terms(&TERMS.map(|(term, meaning)| (term, meaning.to_owned())));
        self.add_features(&mut report);
        self.add_convergence(&mut report);
        quote_inputs(&mut report, &self.study, self.settings.beliefs.prior.as_ref());

        let mut notes = self.notes.clone();
        notes.extend(on_model_changes(&self.model_changes));
        let (methods, references) = self.methods();
        finish_report(report, &notes, &methods, &self.settings, &references)
    }

    fn add_edges(&self, report: &mut Report) {
        report.section("The edges");
        let caption = "The pairs that are more likely joined than not. An edge has an arrow if one direction holds three quarters of that.";
        report.figure("graph", caption, self.probable_graph().draw());

        let pairs = self.pairs(0.0);
        let rows = pairs.iter().take(MOST_CHARTED).map(|pair| Belief {
            label: format!("{} — {}", pair.likelier.from, pair.likelier.to),
            posterior: pair.posterior(),
            prior: pair.prior(),
        });
        let caption = "The most probable edges, in either direction, before and after the data.";
        report.figure("edges", caption, before_and_after(rows));

        let caption = "The probability of the arc from each row to each column.";
        report.figure("arcs", caption, self.arc_matrix().draw());
        let caption = "The pairs, the most probable first. arcs.csv has every arc.";
        report.table(caption, pair_table(&pairs).first(MOST_ROWS).rows());
    }

    fn probable_graph(&self) -> Graph {
        let node_of = |name: &String| {
            self.variables
                .iter()
                .position(|variable| variable == name)
                .expect("edges join variables")
        };
        let mut links = Vec::new();
        for ProbableEdge { edge, confidence, strength, sign, .. } in
            self.graph.iter().take(MOST_EDGES)
        {
            let mut link = Link::new(node_of(&edge.from), node_of(&edge.to), edge.directed);
            link.confidence = Some(*confidence);
            links.push(with_strength(link, *strength, *sign));
        }
        Graph { nodes: self.variables.iter().map(Node::new).collect(), links }
    }

    fn arc_matrix(&self) -> HeatMap {
        let nodes = self.variables.len();
        let cell = |from, to| if from == to { f64::NAN } else { self.arc(from, to).probability };
        let values = (0..nodes).map(|from| (0..nodes).map(|to| cell(from, to)).collect());
        let mut matrix =
            HeatMap::new("Posterior probability", self.variables.clone(), values.collect());
        matrix.darkest = 1.0;
        matrix
    }

    fn add_features(&self, report: &mut Report) {
        report.section("The beliefs");
        self.chain_graph.clone().unwrap_or_default().draw(report, &self.meanings);
        let caption = "The probability of each belief before and after the data.";
        report.figure("features", caption, before_and_after(self.beliefs()));
        report.table("The beliefs.", self.feature_table().rows());
    }

    fn add_convergence(&self, report: &mut Report) {
        const CHAINS: usize = 0;
        const LIMIT: usize = 1;
        let point = |series, steps: usize, error| Point {
            at: [steps as f64 / 1e3, error],
            series,
            name: String::new(),
        };
        let mut figure = None;
        if let Some(last) = self.rounds.last() {
            report.section("Convergence");
            let errors = self.rounds.iter().map(|round| point(CHAINS, round.steps, round.error));
            let limit = [0, last.steps].map(|steps| point(LIMIT, steps, CONVERGED_ERROR));
            let axes = ["Thousands of moves in each chain", "Largest standard error"];
            let series = vec!["the chains".to_owned(), "the limit for convergence".to_owned()];
            figure = Some(Scatter::new(axes, series, errors.chain(limit)).joined().draw());
        }
        let caption = "The largest standard error of any probability, from the differences between the chains.";
        report.figure("convergence", caption, figure);
    }

    /// The methods paragraph, and the papers that it cites.
    fn methods(&self) -> (Vec<String>, Vec<&'static str>) {
        let (how, paper) = match self.rounds.last() {
            None => {
                ("summed exactly over all graphs (Heckerman et al. 1995)".to_owned(), HECKERMAN)
            }
            Some(last) => {
                let how = format!(
                    "sampled by Markov chains of {} moves each, which change arcs and slide variables \
                     past their neighbours (after Andrews et al. 2023)",
                    last.steps
                );
                (how, ANDREWS)
            }
        };
        let has_features = self.chain_graph.is_some();
        let prior = self.settings.beliefs.in_words(has_features, self.variables.len());
        let mut paragraph = vec![format!(
            "The posterior over the graphs on {}, given {}, with {} and {prior}, was {how}.",
            counted(self.variables.len(), "variable"),
            counted(self.rows, "row"),
            score_in_words(self.settings.scoring.score.unwrap_or_default())
        )];
        paragraph.extend(gaps_in_words(&self.warnings));
        paragraph.extend(self.knowledge.clone());
        (paragraph, if has_features { vec![paper, STEFANINI] } else { vec![paper] })
    }

    /// The sentences that open the report.
    fn findings(&self) -> Vec<String> {
        let mut sentences = vec![format!(
            "Given {} on {}, {} {} more likely joined than not.",
            counted(self.rows, "row"),
            counted(self.variables.len(), "variable"),
            counted(self.graph.len(), "pair"),
            if self.graph.len() == 1 { "is" } else { "are" }
        )];
        let shift = |belief: &Belief| (belief.posterior - belief.prior).abs();
        let most_moved = self.beliefs().into_iter().max_by(|a, b| shift(a).total_cmp(&shift(b)));
        if let Some(Belief { label, posterior, prior }) = most_moved {
            sentences.push(format!(
                "The data move most the belief that {label}, from {prior:.2} to {posterior:.2}."
            ));
        }
        sentences.push(if self.rounds.is_empty() {
            "The probabilities are exact.".to_owned()
        } else if self.converged {
            format!("The chains agree, with standard errors up to {:.3}.", self.error)
        } else {
            format!(
                "The chains have not converged: standard errors reach {:.2}, so the probabilities \
                 cannot be trusted.",
                self.error
            )
        });
        sentences
    }
}

fn facts(probable: &ProbableEdge) -> EdgeFacts<'_> {
    let &ProbableEdge { ref edge, confidence, strength, sign, .. } = probable;
    EdgeFacts {
        ends: [&edge.from, &edge.to],
        directed: edge.directed,
        strength,
        sign,
        confidence: Some(confidence),
    }
}

fn before_and_after(beliefs: impl IntoIterator<Item = Belief>) -> Option<Figure> {
    let rows = beliefs.into_iter().map(|Belief { label, posterior, prior }| {
        (label, vec![Mark::Point(posterior), Mark::Point(prior)])
    });
    RowChart::new("Probability", ["posterior", "prior"], rows).of_shares().draw()
}
