//! HPC beside its rivals, after Aussem et al. (2010).

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use synod_constraint::{Learner, LocalMethod, Oracle, Strictness, TableTest, Test};
use synod_data::{Index, Monitor};
use synod_graph::{Constraints, Dag};
use synod_report::{Figure, Mark, RowChart};

use super::Figures;
use crate::networks::Benchmark;
use crate::summary::mean;

const METHODS: [(&str, LocalMethod); 4] = [
    ("HPC", LocalMethod::Hpc),
    ("MMPC", LocalMethod::Mmpc),
    ("GetPC", LocalMethod::GetPc),
    ("Inter-IAPC", LocalMethod::InterIapc),
];
const ROWS: [usize; 4] = [200, 500, 1000, 2000];

/// A network, its variable with the most neighbours, and bnlearn 5.1's HPC / MMPC at each size.
const HUBS: [(&str, &str, [&str; 4]); 4] = [
    ("hepar2", "ChHepatitis", ["0.87 / 0.87", "", "", "0.54 / 0.69"]),
    ("win95pts", "PrtMem", ["0.74 / 0.75", "", "", "0.28 / 0.56"]),
    ("insurance", "RiskAversion", ["0.69 / 0.76", "", "", "0.24 / 0.56"]),
    ("child", "Disease", ["0.88 / 0.85", "", "", "0.23 / 0.53"]),
];

fn neighbors_in(dag: &Dag, node: usize) -> Vec<usize> {
    (0..dag.node_count()).filter(|&other| dag.adjacent(node, other)).collect()
}

pub(super) fn with_oracle(folder: &Path, figures: &mut Figures) -> Result<()> {
    for name in ["child", "insurance", "alarm"] {
        let truth = Benchmark::read(folder, name)?.truth;
        let nodes = truth.node_count();
        let constraints = Constraints::none(nodes);
        let mut learner = Learner::new(Oracle::new(&truth), &constraints, Strictness::default());
        let right = METHODS.map(|(_, method)| {
            (0..nodes)
                .filter(|&node| learner.neighbors(method, node) == neighbors_in(&truth, node))
                .count()
        });
        figures.require(
            format!("{name}: true neighbours, by each of the four methods"),
            nodes,
            format!("{right:?}"),
            "all",
            right == [nodes; 4],
        );
        let exact = learner.rhpc(Monitor::default())?.graph == truth.essential_graph();
        figures.require(
            format!("{name}: RHPC's essential graph"),
            "exact",
            if exact { "exact" } else { "differs" },
            "exact",
            exact,
        );
    }
    figures.end_section("HPC and its rivals with a test that is never wrong");
    Ok(())
}

pub(super) fn experiment(folder: &Path, samples: u64, figures: &mut Figures) -> Result<()> {
    let mut panels = Vec::new();
    for (name, hub, bnlearn) in HUBS {
        let mut boxes = Vec::new();
        let benchmark = Benchmark::read(folder, name)?;
        for (rows, reference) in ROWS.into_iter().zip(bnlearn) {
            let runs = (1..=samples)
                .into_par_iter()
                .map(|seed| distances(&benchmark, hub, rows, seed))
                .collect::<Result<Vec<_>>>()?;
            let sample = |method: usize| Mark::Sample(runs.iter().map(|run| run[method]).collect());
            boxes.push((format!("{rows} rows"), (0..METHODS.len()).map(sample).collect()));
            let figure = format!("{name}, {hub}, {rows} rows");
            let means: Vec<_> =
                (0..METHODS.len()).map(|method| mean(runs.iter().map(|run| run[method]))).collect();
            let cells: Vec<_> = means.iter().map(|mean| format!("{mean:.2}")).collect();
            let ours = cells.join(" / ");
            if rows == 2000 {
                let is_hpc_nearest = means[1..].iter().all(|&rival| means[0] < rival);
                figures.require(figure, reference, ours, "HPC is nearest", is_hpc_nearest);
            } else {
                figures.report(figure, reference, ours);
            }
        }
        let chart = RowChart::new(
            "Distance from perfect precision and recall",
            METHODS.map(|(name, _)| name),
            boxes,
        );
        if let Some(figure) = chart.draw() {
            panels.push((format!("{name}, {hub}: {samples} simulated samples"), figure));
        }
    }
    figures.plot("neighbors", Some(Figure::panels(panels)));
    figures.end_section(&format!(
        "Aussem et al. (2010): mean distance from perfect precision and recall \
         over {samples} simulated samples, as {}. The paper's Insulin network is not available, \
         so four others stand in; the reference is bnlearn's HPC / MMPC",
        METHODS.map(|(name, _)| name).join(" / ")
    ));
    Ok(())
}

/// For each method, √((1 − precision)² + (1 − recall)²) at the defaults of `synod neighbors`.
fn distances(benchmark: &Benchmark, hub: &str, rows: usize, seed: u64) -> Result<[f64; 4]> {
    let table = benchmark.sample(rows, seed);
    let index = Index::new(&table);
    let target = table.position(hub)?;
    let constraints = Constraints::none(benchmark.truth.node_count());
    let mut strictness = Strictness::default();
    strictness.max_conditioning = 3;
    let test = TableTest::new(&index, Test::G2Adjusted)?.with_power_rule(1.0);
    let mut learner = Learner::new(test, &constraints, strictness);
    let truth = neighbors_in(&benchmark.truth, target);
    Ok(METHODS.map(|(_, method)| {
        let found = learner.neighbors(method, target);
        let right = found.iter().filter(|node| truth.contains(node)).count() as f64;
        let precision = if found.is_empty() { 1.0 } else { right / found.len() as f64 };
        let recall = right / truth.len() as f64;
        ((1.0 - precision).powi(2) + (1.0 - recall).powi(2)).sqrt()
    }))
}
