//! The published panel method on the interneurons.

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
    let (first, json) = (&runs[0], serde_json::to_value(&runs[0])?);
    let counts = (first.experts, first.admissible.unwrap_or(0));
    figures.require(
        "Experts; admissible combinations",
        "42; 121",
        format!("{}; {}", counts.0, counts.1),
        "exactly",
        counts == (42, 121),
    );

    let experts = json["by_expert"].as_array().into_iter().flatten();
    let families: Vec<_> = experts
        .filter_map(|expert| expert["parents"].as_object())
        .flat_map(|parents| parents.values())
        .collect();
    let full = families
        .iter()
        .filter(|parents| parents.as_array().is_some_and(|parents| parents.len() == 3))
        .count();
    figures.report(
        "Families with three parents",
        "5 of 252",
        format!("{full} of {}", families.len()),
    );

    let objectives = || runs.iter().map(|run| run.objective);
    figures.require(
        "Objective",
        "",
        span(objectives(), 4),
        "at most 5.13",
        objectives().all(|objective| objective <= 5.13),
    );
    let mut sizes: Vec<Vec<_>> = runs
        .iter()
        .map(|run| run.clusters.iter().rev().map(|cluster| cluster.members.len()).collect())
        .collect();
    sizes.sort();
    sizes.dedup();
    figures.report(
        "Cluster sizes",
        "[1, 3, 4, 7, 12, 15]",
        sizes.iter().map(|sizes| format!("{sizes:?}")).collect::<Vec<_>>().join(" or "),
    );
    schools(&runs, figures);

    let variance: Vec<_> = json["pca"]["variance"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_f64)
        .collect();
    let shares =
        format!("{:.1}%; {:.1}%", 100.0 * variance[0], 100.0 * variance.iter().sum::<f64>());
    figures.report("Variance of one component; of three", "47.3%; 67.1%", shares);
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

fn schools(runs: &[PanelResult], figures: &mut Figures) {
    let mut seek = |figure: &str,
                    paper: &str,
                    (variable, state): (&str, &str),
                    rule: &str,
                    is_it: &dyn Fn(&PanelResult, &Cluster) -> bool| {
        let share = |run: &PanelResult| {
            run.clusters
                .iter()
                .filter(|cluster| is_it(run, cluster))
                .map(|cluster| cluster.marginals[variable][state])
                .reduce(f64::max)
        };
        let shares: Vec<_> = runs.iter().filter_map(share).collect();
        figures.require(
            format!("{figure}: P({state})"),
            paper,
            span(shares.clone(), 2),
            rule,
            shares.len() == runs.len(),
        );
    };
    seek("Expert 33", "0.46", (TYPE, "large basket"), "alone", &|_, cluster| {
        cluster.members == ["33"]
    });
    seek("Experts 23, 24 and 29", "0.51", ("F6", "uncharacterized"), "a school", &|_, cluster| {
        cluster.members == ["23", "24", "29"]
    });
    for (state, paper) in [("common type", "0.40"), ("other", "0.22")] {
        let favours = |run: &PanelResult, cluster: &Cluster| {
            cluster.members.len() > 1
                && cluster.marginals[TYPE][state] >= 1.5 * run.marginals[TYPE][state]
        };
        seek("A school", paper, (TYPE, state), "1.5 times the panel's", &favours);
    }
}

/// How far each expert's joint moves when another learner takes the place of GTT.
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
                let network = fit(
                    &rows,
                    &learn(&rows, restrict, search, score, &constraints)?,
                    Smoothing::PerCell(1.0),
                    Monitor::default(),
                )?;
                divergences.push(joint.divergence(&Distribution::from_ln_weights(
                    network.ln_probabilities(&outcomes),
                )));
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
    let mut learner = Learner::new(
        TableTest::new(&index, Test::G2Adjusted)?.with_power_rule(1.0),
        constraints,
        Strictness::default(),
    );
    let skeleton =
        restrict.map(|method| learner.skeleton(method, Monitor::default())).transpose()?;
    let narrowed =
        skeleton.map_or_else(|| constraints.clone(), |skeleton| constraints.within(&skeleton));
    Ok(search.run(&mut Scorer::new(&index, score)?, &narrowed, Monitor::default())?.dag)
}
