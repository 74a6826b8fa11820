//! A posterior as the terminal shows it, and as a report.

use std::fmt;

use synod_report::{Graph, HeatMap, Link, Mark, Node, Page, Point, Report, RowChart, Scatter};

use super::{ArcProbability, CONVERGED, PosteriorResult};
use crate::Choice;
use crate::output::{Grid, counted, row};
use crate::prior::shown_levels;
use crate::report::{self, ANDREWS, HECKERMAN, MOST_EDGES, STEFANINI};

/// Less probable pairs are left out of the summary.
const WORTH_SHOWING: f64 = 0.2;
const MOST_DRAWN: usize = 40;

impl PosteriorResult {
    /// The report that `-o` saves, with its figures.
    pub fn report(&self) -> Page {
        let mut report = Report::new("The posterior beside the prior", &self.findings());
        report.section("The edges");
        let place = |name: &str| self.table.position(name).expect("edges join columns");
        let links = self.graph.iter().take(MOST_EDGES).map(|own| {
            let mut link = Link::new(place(&own.edge.from), place(&own.edge.to), own.edge.directed);
            link.confidence = Some(own.confidence);
            link
        });
        let graph =
            Graph { nodes: self.variables.iter().map(Node::new).collect(), links: links.collect() };
        report.figure("graph", "The pairs that are more likely joined than not. Thicker edges are more probable, and an edge has an arrow if one direction holds three quarters of that.", graph.draw());
        let pairs = self.pairs(0.0);
        let rows = pairs.iter().take(MOST_DRAWN).map(|[a, b]| {
            (
                format!("{} — {}", a.from, a.to),
                vec![Mark::Point(a.probability + b.probability), Mark::Point(a.prior + b.prior)],
            )
        });
        report.figure(
            "edges",
            "The most probable edges, in either direction, before and after the data.",
            RowChart::new("Probability", ["posterior", "prior"], rows).of_shares().draw(),
        );
        let nodes = 0..self.variables.len();
        let values = nodes.clone().map(|from| {
            nodes
                .clone()
                .map(|to| if from == to { f64::NAN } else { self.arc(from, to).probability })
                .collect()
        });
        let mut matrix =
            HeatMap::new("Posterior probability", self.variables.clone(), values.collect());
        matrix.darkest = 1.0;
        report.figure(
            "arcs",
            "The probability of the arc from each row to each column.",
            matrix.draw(),
        );
        report.table(
            "The pairs, the most probable first. arcs.csv has every arc.",
            pair_table(&pairs).first(MOST_EDGES).rows(),
        );

        report.section("The features");
        self.chain_graph.clone().unwrap_or_default().draw(&mut report);
        let rows = self.levels().map(|(label, both)| (label, both.map(Mark::Point).into()));
        report.figure(
            "features",
            "The probability of each feature before and after the data.",
            RowChart::new("Probability", ["posterior", "prior"], rows).of_shares().draw(),
        );
        report.table("The features.", self.feature_table().rows());

        let curve = self.rounds.last().map(|last| {
            report.section("Convergence");
            let errors = self.rounds.iter().map(|round| (0, round.steps, round.error));
            let points = errors.chain([0, last.steps].map(|steps| (1, steps, CONVERGED))).map(
                |(series, steps, error)| Point {
                    at: [steps as f64 / 1e3, error],
                    series,
                    name: String::new(),
                },
            );
            Scatter::new(
                ["Thousands of moves in each chain", "Largest standard error"],
                vec!["the chains".to_owned(), "the limit for convergence".to_owned()],
                points,
            )
            .joined()
            .draw()
        });
        report.figure("convergence", "The largest standard error of any probability, from the differences between the chains.", curve);

        report::quote_inputs(&mut report, &self.study, self.settings.beliefs.prior.as_ref());
        let (how, source) = match self.rounds.last() {
            None => {
                ("summed exactly over all graphs (Heckerman et al. 1995)".to_owned(), HECKERMAN)
            }
            Some(last) => (
                format!(
                    "sampled by Markov chains of {} moves each, which change arcs and slide variables past their neighbours (after Andrews et al. 2023)",
                    last.steps
                ),
                ANDREWS,
            ),
        };
        let prior =
            self.settings.beliefs.in_words(self.chain_graph.is_some(), self.variables.len());
        let methods = format!(
            "The posterior over graphs, with the {} score and {prior}, was {how}.",
            self.settings.scoring.score.unwrap_or_default().name()
        );
        report::finish(
            report,
            &[&self.notes[..], &self.model_changes].concat(),
            &[methods],
            &self.settings,
            &[source]
                .into_iter()
                .chain(self.chain_graph.as_ref().map(|_| STEFANINI))
                .collect::<Vec<_>>(),
        )
    }

    fn findings(&self) -> Vec<String> {
        let likely = format!(
            "Given {} on {}, {} more likely joined than not.",
            counted(self.rows, "row"),
            counted(self.variables.len(), "variable"),
            counted(self.graph.len(), "pair") + if self.graph.len() == 1 { " is" } else { " are" }
        );
        let shift = |[after, before]: [f64; 2]| (after - before).abs();
        let moved = self.levels().max_by(|a, b| shift(a.1).total_cmp(&shift(b.1)));
        let moved = moved.map(|(label, [after, before])| {
            format!("The data move the belief in {label} most, from {before:.2} to {after:.2}.")
        });
        let trust = match (self.rounds.is_empty(), self.converged) {
            (true, _) => "The probabilities are exact.".to_owned(),
            (_, true) => format!("The chains agree, with standard errors up to {:.3}.", self.error),
            _ => format!(
                "The chains have not converged: standard errors reach {:.2}, so the probabilities cannot be trusted.",
                self.error
            ),
        };
        [likely].into_iter().chain(moved).chain([trust]).collect()
    }

    fn arc(&self, from: usize, to: usize) -> &ArcProbability {
        &self.edges[from * (self.variables.len() - 1) + to - usize::from(to > from)]
    }

    /// Both arcs of each pair that is joined with a probability of `least` or more. The more probable come first.
    fn pairs(&self, least: f64) -> Vec<[&ArcProbability; 2]> {
        let nodes = self.variables.len();
        let all =
            (0..nodes).flat_map(|a| (a + 1..nodes).map(move |b| [self.arc(a, b), self.arc(b, a)]));
        let mut pairs: Vec<_> =
            all.filter(|[a, b]| a.probability + b.probability >= least).collect();
        pairs
            .iter_mut()
            .filter(|[a, b]| b.probability > a.probability + 1e-9)
            .for_each(|pair| pair.reverse());
        pairs.sort_by_key(|[a, b]| (-1e6 * (a.probability + b.probability)).round() as i64);
        pairs
    }

    /// Each level's label, with its posterior and its prior.
    fn levels(&self) -> impl Iterator<Item = (String, [f64; 2])> {
        self.features.iter().flat_map(move |(name, margin)| {
            shown_levels(name, margin).map(move |(label, level)| {
                (label, [margin[level], self.prior_features[name][level]])
            })
        })
    }

    fn feature_table(&self) -> Grid {
        Grid::new(
            ["feature", "posterior", "prior"],
            self.levels().map(|(label, [after, before])| row![label, two(after), two(before)]),
        )
    }
}

fn two(p: f64) -> String {
    format!("{p:.2}")
}

fn pair_table(pairs: &[[&ArcProbability; 2]]) -> Grid {
    let rows = pairs.iter().map(|[a, b]| {
        row![
            a.from,
            a.to,
            two(a.probability + b.probability),
            two(a.probability),
            two(b.probability),
            two(a.prior + b.prior)
        ]
    });
    Grid::new(["a", "b", "joined", "a -> b", "a <- b", "joined, prior"], rows)
}

impl fmt::Display for PosteriorResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.rounds.is_empty() {
            "exact".to_owned()
        } else {
            format!(
                "by MCMC, with standard errors up to {:.3}{}",
                self.error,
                if self.converged { "" } else { " (NOT converged)" }
            )
        };
        writeln!(
            f,
            "The posterior on {} from {}, with the {} score: {how}.\n",
            counted(self.variables.len(), "variable"),
            counted(self.rows, "row"),
            self.settings.scoring.score.unwrap_or_default().name()
        )?;
        pair_table(&self.pairs(WORTH_SHOWING)).fmt(f)?;
        self.feature_table().write_after_a_line(f)
    }
}
