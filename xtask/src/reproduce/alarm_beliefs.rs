//! What beliefs add to little data, and how much data overrules them, on the alarm network.

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;
use synod_data::{Index, Monitor};
use synod_graph::{Comparison, Constraints, Dag};
use synod_io::{BeliefFile, Source, Stated};
use synod_prior::FeaturePrior;
use synod_report::{Mark, RowChart};
use synod_score::{Score, Scorer};
use synod_search::{Search, TabuOptions};

use super::figures::Figures;
use crate::networks::Benchmark;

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
    let (sparse, informed, misled) =
        (prior(&alarm, &[], 9.0)?, prior(&alarm, &TRUE, 9.0)?, prior(&alarm, &WRONG, 3.0)?);
    let scores = |dags: &[Dag]| -> Vec<_> {
        dags.iter().map(|dag| Comparison::new(&dag.into(), &(&alarm.truth).into()).f1()).collect()
    };
    let f1 = |dags: &[Dag]| scores(dags).iter().sum::<f64>() / dags.len() as f64;
    let (without, with) = (learn(&alarm, &sparse, 150, 20)?, learn(&alarm, &informed, 150, 20)?);
    let boxes = [("without beliefs", &without), ("ten true beliefs", &with)]
        .map(|(name, dags)| (name.to_owned(), vec![Mark::Sample(scores(dags))]));
    figures.plot(
        "beliefs",
        RowChart::new("Skeleton F1 on 150 simulated rows of alarm", [""], boxes).draw(),
    );
    let (without, with) = (f1(&without), f1(&with));
    figures.require(
        "150 rows, ten true beliefs at odds of 9: mean skeleton F1",
        format!("{without:.3} without them"),
        format!("{with:.3}"),
        "higher",
        with > without,
    );

    let (dags, without) =
        (learn(&alarm, &misled, 20_000, 5)?, f1(&learn(&alarm, &sparse, 20_000, 5)?));
    let mut joint =
        synod_score::StructurePrior::joint(&misled).expect("features judge whole graphs");
    let held: usize = dags
        .iter()
        .map(|dag| joint.levels(&dag.into())[1..].iter().filter(|&&level| level == 1).count())
        .sum();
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
        format!("{:.3}", f1(&dags)),
    );
    figures.end_section("Beliefs on simulated rows of alarm: tabu search with BIC, and a belief in at most four parents");
    Ok(())
}

fn prior(alarm: &Benchmark, beliefs: &[&str], odds: f64) -> Result<FeaturePrior> {
    let mut text = String::new();
    for (place, kind) in [SPARSE].iter().chain(beliefs).enumerate() {
        text += &format!(
            "[features.f{place}]\nkind = {}\n[[stage]]\nfeatures = ['f{place}']\nodds = {{ f{place} = {} }}\n",
            kind.replace(", ", "\n"),
            if place == 0 { 9.0 } else { odds }
        );
    }
    let table = alarm.sample(0, 0);
    let (Stated::Features(beliefs), _) =
        BeliefFile::parse(&Source::new("beliefs", text)?)?.resolve(&table.names(), None)?
    else {
        bail!("the file holds features")
    };
    Ok(FeaturePrior::for_learning(beliefs, &Constraints::none(table.columns().len()), 1)?)
}

fn learn(alarm: &Benchmark, prior: &FeaturePrior, rows: usize, samples: u64) -> Result<Vec<Dag>> {
    let one = |seed| {
        let index = Index::new(&alarm.sample(rows, seed));
        Ok(Search::Tabu(TabuOptions::default())
            .run_with_prior(
                &mut Scorer::new(&index, Score::Bic)?,
                prior,
                &Constraints::none(index.variable_count()),
                Monitor::default(),
            )?
            .dag)
    };
    (1..=samples).into_par_iter().map(one).collect()
}
