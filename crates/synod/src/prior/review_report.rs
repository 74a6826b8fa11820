//! A review as the terminal shows it, and as a report.

use std::fmt;

use synod_report::{Graph, Link, Mark, Node, Page, Report, RowChart};

use super::review::{Class, Pair, ReviewResult, Sample, spell};
use super::shown_levels;
use crate::ReferenceName;
use crate::output::{Grid, counted, probability, row};
use crate::report::{self, MOST_EDGES, STEFANINI};

/// The summary shows so many pairs, clashes, classes and arcs, and the report ten times as many.
const MOST_SHOWN: usize = 12;

impl ReviewResult {
    /// The report that `-o` saves, with its figures.
    pub fn report(&self) -> Page {
        let scope = match self.arcs.len() {
            0 => format!(
                "Beliefs about {} of the graph on {}.",
                counted(self.features.len(), "feature"),
                counted(self.variables.len(), "variable")
            ),
            _ => format!(
                "A prior with a factor for each arc among {}.",
                counted(self.variables.len(), "variable")
            ),
        };
        let mut report = Report::new(
            "What the beliefs amount to",
            &[scope].into_iter().chain(self.loss()).collect::<Vec<_>>(),
        );
        report.section("The prior");
        self.chain_graph.draw(&mut report);
        let rows = self.features.iter().flat_map(|(name, margin)| {
            shown_levels(name, margin)
                .map(|(label, level)| (label, vec![Mark::Point(margin[level])]))
        });
        report.figure(
            "features",
            "The probability of each feature.",
            RowChart::new("Prior probability", [""], rows).of_shares().draw(),
        );
        for (caption, table) in self.tables() {
            report.table(caption, table.first(10 * MOST_SHOWN).rows());
        }
        let place = |name: &String| {
            self.variables.iter().position(|own| own == name).expect("arcs join variables")
        };
        let sample = self.samples.first().filter(|own| own.arcs.len() <= MOST_EDGES).map(|own| {
            let links = own.arcs.iter().map(|[from, to]| Link::new(place(from), place(to), true));
            Graph { nodes: self.variables.iter().map(Node::new).collect(), links: links.collect() }
                .draw()
        });
        report.figure("drawn-graph", "One graph drawn from the prior.", sample);
        let reference = self.settings.reference.unwrap_or_default().in_words(self.variables.len());
        let (methods, references) = match self.arcs.len() {
            0 => (
                format!(
                    "The beliefs were stated as odds on features of the graph, in stages (Stefanini 2014). Graphs with the same features share their belief in proportion to {reference}, and combinations that no graph has were removed. Classes are counted up to six variables, and estimated by Markov chains past that."
                ),
                &[STEFANINI][..],
            ),
            _ => (
                format!(
                    "The prior of a graph is proportional to the product of its arcs' factors, which include {reference}."
                ),
                &[][..],
            ),
        };
        report::finish(report, &self.notes, &[methods], &self.settings, references)
    }

    fn loss(&self) -> Option<String> {
        self.arcs.is_empty().then(|| {
            format!(
                "{:.1}% of the belief was on combinations that are proven impossible.",
                100.0 * self.lost_belief
            )
        })
    }

    /// Each with its caption.
    fn tables(&self) -> [(&'static str, Grid); 5] {
        let margins = self.features.iter().flat_map(|(name, margin)| {
            shown_levels(name, margin).map(move |(label, level)| {
                row![
                    label,
                    probability(margin[level]),
                    self.meanings[name].replacen("so many", level, 1)
                ]
            })
        });
        let pairs = self
            .dependent_pairs()
            .into_iter()
            .map(|(label, joint, product)| row![label, probability(joint), probability(product)]);
        let clashes =
            self.clashes.iter().map(|clash| row![clash.statement, probability(clash.lost_belief)]);
        let is_sparse = self.settings.reference == Some(ReferenceName::Sparse);
        let (classes_caption, size_heading) = if is_sparse {
            (
                "The most believed combinations, and how probable each is without beliefs.",
                "without beliefs",
            )
        } else {
            ("The most believed combinations, and how many graphs have each.", "DAGs")
        };
        let class = |class: &Class| {
            let held: Vec<_> =
                class.features.iter().filter(|(_, level)| *level != "false").map(spell).collect();
            let size = if !class.found {
                "none found".to_owned()
            } else if is_sparse {
                probability(libm::exp(class.ln_size))
            } else if class.ln_size_error == 0.0 && class.ln_size < 25.0 {
                format!("{:.0}", libm::exp(class.ln_size))
            } else {
                format!("exp({:.2} ± {:.2})", class.ln_size, class.ln_size_error)
            };
            row![
                if held.is_empty() { "none".to_owned() } else { held.join(", ") },
                probability(class.probability),
                size
            ]
        };
        let mut arcs: Vec<_> = self.arcs.iter().collect();
        arcs.sort_by(|a, b| {
            b.factor.unwrap_or(f64::INFINITY).total_cmp(&a.factor.unwrap_or(f64::INFINITY))
        });
        let arcs = arcs.iter().map(|arc| {
            row![
                format!("{} -> {}", arc.from, arc.to),
                arc.factor.map_or("certain".to_owned(), probability)
            ]
        });
        [
            ("The features.", Grid::new(["feature", "probability", "meaning"], margins)),
            (
                "The pairs of features that are furthest from independent.",
                Grid::new(["together", "probability", "if independent"], pairs),
            ),
            ("Beliefs that clash.", Grid::new(["by logic", "belief lost"], clashes)),
            (
                classes_caption,
                Grid::new(["class", "probability", size_heading], self.classes.iter().map(class)),
            ),
            ("The most favoured arcs.", Grid::new(["arc", "factor"], arcs)),
        ]
    }

    /// The pairs of levels that are furthest from independent, each with its joint probability and that product.
    fn dependent_pairs(&self) -> Vec<(String, f64, f64)> {
        let mut rows = Vec::new();
        for Pair { features: [a, b], joint } in &self.pairs {
            for ((first, own), (second, other)) in
                shown_levels(a, &self.features[a]).flat_map(|one| {
                    shown_levels(b, &self.features[b]).map(move |other| (one.clone(), other))
                })
            {
                rows.push((
                    format!("{first} & {second}"),
                    joint[own][other],
                    self.features[a][own] * self.features[b][other],
                ));
            }
        }
        rows.retain(|row| (row.1 - row.2).abs() > 5e-4);
        rows.sort_by(|a, b| (b.1 - b.2).abs().total_cmp(&(a.1 - a.2).abs()));
        rows
    }
}

impl fmt::Display for ReviewResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, (_, table)) in
            self.tables().into_iter().enumerate().filter(|(_, (_, table))| table.has_rows())
        {
            let (rows, most) =
                (table.rows().len() - 1, if number == 0 { usize::MAX } else { MOST_SHOWN });
            let more = if rows > most {
                format!("and {} more, which --json lists\n", rows - most)
            } else {
                String::new()
            };
            writeln!(f, "{}{more}", table.first(most))?;
        }
        self.loss().iter().try_for_each(|loss| writeln!(f, "{loss}"))?;
        for Sample { arcs, .. } in &self.samples {
            let shown: Vec<_> =
                arcs.iter().take(MOST_SHOWN).map(|[from, to]| format!("{from} -> {to}")).collect();
            writeln!(
                f,
                "A DAG drawn from the prior has {}: {}{}",
                counted(arcs.len(), "arc"),
                shown.join(", "),
                if arcs.len() > MOST_SHOWN { ", …" } else { "" }
            )?;
        }
        Ok(())
    }
}
