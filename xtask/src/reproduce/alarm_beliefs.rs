//! What beliefs add to little data, and how much data overrules them, on the alarm network.

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;
use synod_data::{Index, Monitor};
use synod_graph::{Comparison, Constraints, Dag};
use synod_io::{BeliefFile, Source, Stated};
use synod_prior::FeaturePrior;
use synod_report::{Mark, RowChart};
use synod_score::{Score, Scorer, StructurePrior};
use synod_search::{Search, TabuOptions};

use super::figures::Figures;
use crate::networks::Benchmark;
use crate::summary::mean;

const SPARSE: &str = "'max_parents', limit = 4";
/// What an anaesthetist would know.
const TRUE: [&str; 10] = [
    "'hub', node = 'INTUBATION', min_children = 4",
    "'root', node = 'ANAPHYLAXIS'",
    "'sink', node = 'BP'",
    "'arc', from = 'ANAPHYLAXIS', to = 'TPR'",
    "'arc', from = 'PULMEMBOLUS', to = 'SHUNT'",
    "'arc', from = 'KINKEDTUBE', to = 'PRESS'",
    "'arc', from = 'FIO2', to = 'PVSAT'",
    "'adjacent', from = 'SHUNT', to = 'SAO2'",
    "'ancestor', from = 'HYPOVOLEMIA', to = 'BP'",
    "'ancestor', from = 'DISCONNECT', to = 'MINVOL'",
];
const WRONG: [&str; 4] = [
    "'arc', from = 'FIO2', to = 'BP'",
    "'adjacent', from = 'HISTORY', to = 'PAP'",
    "'root', node = 'CO'",
    "'sink', node = 'HR'",
];

pub(super) fn run(folder: &Path, figures: &mut Figures) -> Result<()> {
    let alarm = Benchmark::read(folder, "alarm")?;
    let sparse = prior(&alarm, &[], 9.0)?;
    true_beliefs_help(&alarm, &sparse, figures)?;
    data_overrule_wrong_beliefs(&alarm, &sparse, figures)?;
    figures.end_section(
        "Beliefs on simulated rows of alarm: tabu search with BIC, \
         and a belief in at most four parents",
    );
    Ok(())
}

fn true_beliefs_help(
    alarm: &Benchmark,
    sparse: &FeaturePrior,
    figures: &mut Figures,
) -> Result<()> {
    let informed = prior(alarm, &TRUE, 9.0)?;
    let without = learn(alarm, sparse, 150, 20)?;
    let with = learn(alarm, &informed, 150, 20)?;
    let boxes = [("without beliefs", &without), ("ten true beliefs", &with)]
        .map(|(name, dags)| (name.to_owned(), vec![Mark::Sample(f1_scores(alarm, dags))]));
    let chart = RowChart::new("Skeleton F1 on 150 simulated rows of alarm", [""], boxes);
    figures.plot("beliefs", chart.draw());
    let (without, with) = (mean_f1(alarm, &without), mean_f1(alarm, &with));
    figures.require(
        "150 rows, ten true beliefs at odds of 9: mean skeleton F1",
        format!("{without:.3} without them"),
        format!("{with:.3}"),
        "higher",
        with > without,
    );
    Ok(())
}

fn data_overrule_wrong_beliefs(
    alarm: &Benchmark,
    sparse: &FeaturePrior,
    figures: &mut Figures,
) -> Result<()> {
    let misled = prior(alarm, &WRONG, 3.0)?;
    let dags = learn(alarm, &misled, 20_000, 5)?;
    let without = mean_f1(alarm, &learn(alarm, sparse, 20_000, 5)?);
    let mut joint = StructurePrior::joint(&misled).expect("features judge whole graphs");
    let mut held = 0;
    for dag in &dags {
        // The first feature is the limit on parents.
        held += joint.levels(&dag.into())[1..].iter().filter(|&&level| level == 1).count();
    }
    figures.require(
        "20,000 rows, four wrong beliefs at odds of 3: those that hold",
        "",
        format!("{held} of {}", dags.len() * WRONG.len()),
        "none",
        held == 0,
    );
    figures.report(
        "The same: mean skeleton F1",
        format!("{without:.3} without them"),
        format!("{:.3}", mean_f1(alarm, &dags)),
    );
    Ok(())
}

fn f1_scores(alarm: &Benchmark, dags: &[Dag]) -> Vec<f64> {
    dags.iter().map(|dag| Comparison::new(&dag.into(), &(&alarm.truth).into()).f1()).collect()
}

fn mean_f1(alarm: &Benchmark, dags: &[Dag]) -> f64 {
    mean(f1_scores(alarm, dags).into_iter())
}

/// The limit on parents at odds of 9, and each of `beliefs` at `odds`.
fn prior(alarm: &Benchmark, beliefs: &[&str], odds: f64) -> Result<FeaturePrior> {
    let mut text = String::new();
    for (number, belief) in [SPARSE].iter().chain(beliefs).enumerate() {
        let name = format!("f{number}");
        let kind = belief.replace(", ", "\n");
        let odds = if number == 0 { 9.0 } else { odds };
        text += &format!("[features.{name}]\nkind = {kind}\n");
        text += &format!("[[stage]]\nfeatures = ['{name}']\nodds = {{ {name} = {odds} }}\n");
    }
    let table = alarm.sample(0, 0);
    let file = BeliefFile::parse(&Source::new("beliefs", text)?)?;
    let (Stated::Features(beliefs), _) = file.resolve(&table.names(), None)? else {
        bail!("the file holds features")
    };
    Ok(FeaturePrior::for_learning(beliefs, &Constraints::none(table.columns().len()), 1)?)
}

/// One graph for each of `samples` simulated tables.
fn learn(alarm: &Benchmark, prior: &FeaturePrior, rows: usize, samples: u64) -> Result<Vec<Dag>> {
    let learn_one = |seed| {
        let index = Index::new(&alarm.sample(rows, seed));
        let mut scorer = Scorer::new(&index, Score::Bic)?;
        let constraints = Constraints::none(index.variable_count());
        let search = Search::Tabu(TabuOptions::default());
        Ok(search.run_with_prior(&mut scorer, prior, &constraints, Monitor::default())?.dag)
    };
    (1..=samples).into_par_iter().map(learn_one).collect()
}
