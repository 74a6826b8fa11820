//! The published panel method on the interneurons.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;
use synod::{Cluster, Monitor, PanelMethod, PanelResult};
use synod_constraint::{Learner, LocalMethod, Strictness, TableTest, Test};
use synod_data::{Index, Table};
use synod_experts::{Distribution, PublishedOptions, published_consensus};
use synod_graph::{Constraints, Dag};
use synod_infer::{Smoothing, fit};
use synod_report::{Mark, RowChart};
use synod_score::{Score, Scorer};
use synod_search::{Search, TabuOptions};

use super::figures::{Figures, span};
use super::interneurons::{Interneurons, TYPE, table_1_error};

pub(super) fn run(data: &Interneurons, figures: &mut Figures) -> Result<()> {
    let runs = (1..=10)
        .map(|seed| data.analyse(PanelMethod::Published, seed))
        .collect::<Result<Vec<_>>>()?;
    let json = serde_json::to_value(&runs[0])?;
    counts(&runs[0], figures);
    full_families(&json, figures);
    clustering(&runs, figures);
    schools(&runs, figures);
    explained_variance(&json, figures);
    let errors = runs
        .iter()
        .map(|run| table_1_error(run, |cell| cell.printed))
        .collect::<Result<Vec<_>>>()?;
    figures.require(
        "Table 1, mean absolute error",
        "",
        span(errors.clone(), 3),
        "at most 0.03",
        errors.iter().all(|&error| error <= 0.03),
    );
    learners(data, figures)?;
    figures.end_section(
        "López-Cruz et al. (2014): the published method on the interneurons, seeds 1 to 10",
    );
    Ok(())
}

fn counts(run: &PanelResult, figures: &mut Figures) {
    let admissible = run.admissible.unwrap_or(0);
    let ours = format!("{}; {admissible}", run.experts);
    let holds = run.experts == 42 && admissible == 121;
    figures.require("Experts; admissible combinations", "42; 121", ours, "exactly", holds);
}

/// How many families in the experts' networks reach the limit of three parents.
fn full_families(run: &Value, figures: &mut Figures) {
    let mut families = Vec::new();
    for expert in run["by_expert"].as_array().into_iter().flatten() {
        if let Some(parents_by_child) = expert["parents"].as_object() {
            families.extend(parents_by_child.values());
        }
    }
    let parent_lists = families.iter().filter_map(|parents| parents.as_array());
    let full = parent_lists.filter(|parents| parents.len() == 3).count();
    let ours = format!("{full} of {}", families.len());
    figures.report("Families with three parents", "5 of 252", ours);
}

fn clustering(runs: &[PanelResult], figures: &mut Figures) {
    let objectives = span(runs.iter().map(|run| run.objective), 4);
    let holds = runs.iter().all(|run| run.objective <= 5.13);
    figures.require("Objective", "", objectives, "at most 5.13", holds);

    let mut distinct_sizes = BTreeSet::<Vec<usize>>::new();
    for run in runs {
        let sizes = run.clusters.iter().rev().map(|cluster| cluster.members.len());
        distinct_sizes.insert(sizes.collect());
    }
    let ours: Vec<_> = distinct_sizes.iter().map(|sizes| format!("{sizes:?}")).collect();
    figures.report("Cluster sizes", "[1, 3, 4, 7, 12, 15]", ours.join(" or "));
}

fn explained_variance(run: &Value, figures: &mut Figures) {
    let components = run["pca"]["variance"].as_array().into_iter().flatten();
    let variance: Vec<_> = components.filter_map(Value::as_f64).collect();
    let total: f64 = variance.iter().sum();
    let ours = format!("{:.1}%; {:.1}%", 100.0 * variance[0], 100.0 * total);
    figures.report("Variance of one component; of three", "47.3%; 67.1%", ours);
}

/// A school that the paper describes by its probability of one answer.
struct PublishedSchool {
    name: &'static str,
    variable: &'static str,
    state: &'static str,
    probability: &'static str,
    /// How a cluster is recognised as this school, in words.
    rule: &'static str,
}

impl PublishedSchool {
    /// Every run must have a matching cluster. Of several, the one likeliest to answer so counts.
    fn require(
        &self,
        runs: &[PanelResult],
        figures: &mut Figures,
        is_match: impl Fn(&PanelResult, &Cluster) -> bool,
    ) {
        let mut found = Vec::new();
        for run in runs {
            let matches = run.clusters.iter().filter(|cluster| is_match(run, cluster));
            let probabilities = matches.map(|cluster| cluster.marginals[self.variable][self.state]);
            found.extend(probabilities.reduce(f64::max));
        }
        let figure = format!("{}: P({})", self.name, self.state);
        let holds = found.len() == runs.len();
        figures.require(figure, self.probability, span(found, 2), self.rule, holds);
    }
}

fn schools(runs: &[PanelResult], figures: &mut Figures) {
    let single = PublishedSchool {
        name: "Expert 33",
        variable: TYPE,
        state: "large basket",
        probability: "0.46",
        rule: "alone",
    };
    single.require(runs, figures, |_, cluster| cluster.members == ["33"]);

    let trio = PublishedSchool {
        name: "Experts 23, 24 and 29",
        variable: "F6",
        state: "uncharacterized",
        probability: "0.51",
        rule: "a school",
    };
    trio.require(runs, figures, |_, cluster| cluster.members == ["23", "24", "29"]);

    for (state, probability) in [("common type", "0.40"), ("other", "0.22")] {
        let rule = "1.5 times the panel's";
        let school = PublishedSchool { name: "A school", variable: TYPE, state, probability, rule };
        school.require(runs, figures, |run, cluster| {
            cluster.members.len() > 1
                && cluster.marginals[TYPE][state] >= 1.5 * run.marginals[TYPE][state]
        });
    }
}

/// How far each expert's distribution moves when another learner replaces greedy thick thinning
/// (GTT).
fn learners(data: &Interneurons, figures: &mut Figures) -> Result<()> {
    let ratings = data.ratings()?;
    let constraints = data.study.constraints(ratings.table(), None)?;
    let consensus = published_consensus(
        &ratings,
        1,
        &constraints,
        &PublishedOptions::default(),
        Monitor::default(),
    )?;
    let outcomes = consensus.outcomes.codes()?;
    let learners = [
        ("hill climbing", None, Search::HillClimbing),
        ("tabu", None, Search::Tabu(TabuOptions::default())),
        ("MMHC", Some(LocalMethod::Mmpc), Search::HillClimbing),
        ("RSMAX2", Some(LocalMethod::Hiton), Search::HillClimbing),
    ];
    let mut boxes = Vec::new();
    for (name, restrict, search) in learners {
        for (score_name, score) in [("K2", Score::K2), ("BIC", Score::Bic)] {
            let mut divergences = Vec::new();
            for (expert, joint) in consensus.joints.iter().enumerate() {
                let rows = ratings.table().select(ratings.rows_of(expert));
                let dag = learn(&rows, restrict, search, score, &constraints)?;
                let network = fit(&rows, &dag, Smoothing::PerCell(1.0), Monitor::default())?;
                let relearned = Distribution::from_ln_weights(network.ln_probabilities(&outcomes));
                divergences.push(joint.divergence(&relearned));
            }
            let close = divergences.iter().filter(|&&bits| bits < 0.2).count();
            let ours =
                format!("{close} of {} ({})", divergences.len(), span(divergences.clone(), 3));
            figures.report(
                format!("JS below 0.2 between GTT and {name} with {score_name}"),
                "almost all",
                ours,
            );
            boxes.push((format!("{name}, {score_name}"), vec![Mark::Sample(divergences)]));
        }
    }
    figures.plot(
        "learners",
        RowChart::new("Each expert's divergence from GTT, bits", [""], boxes).draw(),
    );
    Ok(())
}

fn learn(
    rows: &Table,
    restrict: Option<LocalMethod>,
    search: Search,
    score: Score,
    constraints: &Constraints,
) -> Result<Dag> {
    let index = Index::new(rows);
    let test = TableTest::new(&index, Test::G2Adjusted)?.with_power_rule(1.0);
    let mut learner = Learner::new(test, constraints, Strictness::default());
    let narrowed = match restrict {
        Some(method) => constraints.within(&learner.skeleton(method, Monitor::default())?),
        None => constraints.clone(),
    };
    Ok(search.run(&mut Scorer::new(&index, score)?, &narrowed, Monitor::default())?.dag)
}
