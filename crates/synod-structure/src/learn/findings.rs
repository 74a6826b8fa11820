//! What the report of a learned graph opens with.

use synod_learn::{LearnedEdge, Prediction, Relation, RelationMeasure};
use synod_report::Report;
use synod_words::{counted, two_places};

use super::relation_views::relation_in_words;
use super::summary::from_user;
use super::{LearnResult, TargetReport};
use crate::edge_words::{EdgeFacts, FIRM, MOST_IN_OPENING, strongest_in_words};

impl LearnResult {
    /// A report with its title and its findings.
    pub(super) fn open_report(&self) -> Report {
        let data = &self.data_name;
        let Some(target) = &self.target else {
            let mut report =
                Report::new(&format!("How the variables in {data} are related"), &self.overview());
            let strongest = strongest_in_words(
                self.edges.iter().map(facts).collect(),
                &self.network.higher_of_two(),
            );
            report.list_findings("The strongest:", &strongest);
            return report;
        };
        let title = format!("What bears on {} in {data}", target.variable);
        let mut report =
            Report::new(&title, &[self.on_neighbors(target), target.on_prediction()].concat());
        report
            .list_findings(&lead_to_relations(target, self.rows), &self.relations_in_words(target));
        report
    }

    pub(super) fn overview(&self) -> Vec<String> {
        let size = format!(
            "among {} in {}",
            counted(self.variables.len(), "variable"),
            counted(self.rows, "row")
        );
        if self.edges.is_empty() {
            return vec![format!(
                "No direct relation was found {size}. A weak one is easily missed."
            )];
        }
        let firmness = match self.pairs {
            Some(_) => {
                let firm = self.count_edges(|edge| edge.confidence >= Some(FIRM));
                format!("{firm} with a confidence of {FIRM} or more")
            }
            None => "from a single graph, which does not say how sure each is".to_owned(),
        };
        let direction = match self.count_edges(|edge| !edge.directed) {
            0 => "Each has a direction".to_owned(),
            all if all == self.edges.len() => "None has a settled direction".to_owned(),
            undirected => format!("The direction is not settled for {undirected} of them"),
        };
        let by_user = match self.count_edges(|edge| !from_user(edge).is_empty()) {
            0 => String::new(),
            given => format!(", with an arrow on {given} because the study says so"),
        };
        let mut sentences = vec![format!(
            "{} {size}, {firmness}. {direction}{by_user}. A relation is not proof of a cause.",
            counted(self.edges.len(), "direct relation")
        )];
        sentences.extend(self.on_split_directions());
        sentences
    }

    fn on_split_directions(&self) -> Option<String> {
        let threshold = self.threshold?;
        let has_split_direction = |edge: &&LearnedEdge| {
            edge.confidence > Some(threshold.max(0.5))
                && self.thresholds_of(edge).present_below <= threshold
        };
        let split = self.weaker_edges.iter().filter(has_split_direction).count();
        (split > 0).then(|| {
            format!(
                "Left out although often joined, as neither direction passes the threshold: {}.",
                counted(split, "pair")
            )
        })
    }

    fn edges_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a LearnedEdge> {
        self.edges.iter().filter(move |edge| edge.from == name || edge.to == name)
    }

    fn on_neighbors(&self, target: &TargetReport) -> Vec<String> {
        let name = &target.variable;
        let (neighbors, rows) = (self.edges_of(name).count(), counted(self.rows, "row"));
        let others = counted(self.variables.len() - 1, "other variable");
        let undirected = self.edges_of(name).filter(|edge| !edge.directed).count();
        let direction = match undirected {
            0 => String::new(),
            _ if undirected == neighbors => " Which acts on which is not settled.".to_owned(),
            _ => format!(" For {undirected} of them, which acts on which is not settled."),
        };
        vec![match neighbors {
            0 => format!(
                "In {rows}, {name} is not clearly related to any of the {others}. A weak relation is easily missed."
            ),
            _ => format!(
                "In {rows}, {name} is directly related to {neighbors} of the {others}.{direction}"
            ),
        }]
    }

    /// For each of the target's strongest neighbours, its clearest relation in the user's units.
    fn relations_in_words(&self, target: &TargetReport) -> Vec<String> {
        let mut edges: Vec<_> = self.edges_of(&target.variable).collect();
        edges.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        let mut sentences = Vec::new();
        for edge in edges.into_iter().take(MOST_IN_OPENING) {
            let is_of_edge = |it: &&Relation| it.variable == edge.from || it.variable == edge.to;
            let contrasts: Vec<_> = target.relations.iter().filter(is_of_edge).collect();
            let Some(clearest) =
                contrasts.iter().max_by(|a, b| least_size(a).total_cmp(&least_size(b)))
            else {
                sentences
                    .extend(strongest_in_words(vec![facts(edge)], &self.network.higher_of_two()));
                continue;
            };
            let mut sentence = relation_in_words(clearest, &target.variable, edge.confidence);
            if contrasts.len() > 1 {
                sentence += &format!(" That is the clearest of {} comparisons.", contrasts.len());
            }
            sentences.push(sentence);
        }
        sentences
    }

    fn count_edges(&self, holds: impl Fn(&LearnedEdge) -> bool) -> usize {
        self.edges.iter().filter(|edge| holds(edge)).count()
    }
}

fn facts(edge: &LearnedEdge) -> EdgeFacts<'_> {
    let &LearnedEdge { directed, strength, sign, confidence, .. } = edge;
    EdgeFacts { ends: [&edge.from, &edge.to], directed, strength, sign, confidence }
}

/// How far the nearer end of its interval is from no relation.
fn least_size(relation: &Relation) -> f64 {
    match relation.measure {
        RelationMeasure::MeanChange => relation.low.max(-relation.high),
        _ => relation.low.max(1.0 / relation.high),
    }
}

/// The table has so many `rows`.
fn lead_to_relations(target: &TargetReport, rows: usize) -> String {
    let is_adjusted = target.relations.first().is_some_and(|first| !first.adjusted_for.is_empty());
    let held = if is_adjusted { ", each with the others held fixed" } else { "" };
    let complete = target
        .relations
        .first()
        .map(|first| first.rows)
        .filter(|&complete| is_adjusted && complete < rows);
    let on_rows =
        complete.map(|complete| format!(", in the {complete} complete rows")).unwrap_or_default();
    format!("The strongest{held}{on_rows}. They are associations, not effects:")
}

impl TargetReport {
    fn on_prediction(&self) -> Vec<String> {
        Vec::from_iter(self.useless_prediction().or_else(|| in_words(self.prediction.as_ref()?)))
    }
}

/// How well the blanket predicts, with a verdict.
fn in_words(prediction: &Prediction) -> Option<String> {
    let Prediction { blanket, regression, baseline, .. } = prediction;
    let verdict = |value: f64, [fair, good]: [f64; 2]| match value {
        _ if value >= good => "good",
        _ if value >= fair => "fair",
        _ => "weak",
    };
    let (verdict, measure, [own, of_all]) = if let Some(auc) = blanket.auc {
        (
            verdict(auc, [0.7, 0.8]),
            "the AUC, where 0.5 is chance and 1 perfect,".to_owned(),
            [auc, regression.auc?],
        )
    } else if let Some(r2) = blanket.r2 {
        (
            verdict(r2, [0.25, 0.5]),
            "the share of the variance explained".to_owned(),
            [r2, regression.r2?],
        )
    } else {
        let (accuracy, by_guess) = (blanket.accuracy?, baseline.accuracy?);
        let measure = format!("the share of right answers, against {by_guess:.2} by guessing,");
        (
            verdict((accuracy - by_guess) / (1.0 - by_guess), [0.25, 0.5]),
            measure,
            [accuracy, regression.accuracy?],
        )
    };
    let [own, of_all] = [own, of_all].map(two_places);
    Some(format!(
        "Prediction of new rows is {verdict}: {measure} is {own} from the variables that the graph picks, and {of_all} from all."
    ))
}
