//! The default learner beside bnlearn's tabu and FLOP, on simulated tables of many kinds.

use std::path::{Path, PathBuf};

use anyhow::Result;
use synod::{NamedGraph, Source};
use synod_data::{Column, Table, Values};
use synod_graph::Dag;
use synod_testkit::{Kind, Simulation};

use super::runs::Run;
use super::{Options, Rows};
use crate::summary::mean;

const HEADER: &str = "Simulated table, columns × rows | F1, Synod | F1, bnlearn | F1, FLOP \
    | Synod, s | Time over bnlearn's | Time over FLOP's";
/// From so many columns on, runs are long: there are fewer samples, and bnlearn is left out.
const WIDE: usize = 200;
const SKIPPED: &str = "–";

fn simulations() -> [(&'static str, Simulation); 15] {
    let five_point = |rows, degree| Simulation::new(&[Kind::FivePoint], 20, rows, degree);
    let normal = |columns, rows, degree| Simulation::new(&[Kind::Normal], columns, rows, degree);
    let mixed = |rows, gaps| Simulation {
        curved: 0.3,
        gaps,
        ..Simulation::new(Simulation::CLINICAL, 20, rows, 3.0)
    };
    let skewed_and_binary = Simulation::new(&[Kind::Skewed, Kind::Binary], 20, 1000, 0.0);
    [
        ("Noise, five-point", five_point(300, 0.0)),
        ("Noise, skewed beside binary", skewed_and_binary),
        ("Five-point", five_point(300, 3.0)),
        ("Five-point", five_point(1000, 3.0)),
        ("Five-point in words", Simulation::new(&[Kind::Words], 20, 300, 3.0)),
        ("Skewed", Simulation::new(&[Kind::Skewed], 30, 150, 3.0)),
        ("Curved", Simulation { curved: 0.7, ..normal(30, 1000, 3.0) }),
        ("Normal, degree 2", normal(50, 150, 2.0)),
        ("Normal, degree 4", normal(50, 1000, 4.0)),
        ("Dense, degree 8", normal(50, 1000, 8.0)),
        ("Normal, degree 4", normal(200, 1000, 4.0)),
        ("Normal, degree 4", normal(1000, 1000, 4.0)),
        ("Mixed", mixed(150, 0.0)),
        ("Mixed", mixed(1000, 0.0)),
        ("Mixed with 10% gaps", mixed(300, 0.1)),
    ]
}

/// A simulated table in a file, and the graph that it was drawn from.
pub(super) struct Sample {
    pub(super) path: PathBuf,
    pub(super) truth: NamedGraph,
}

/// A learner's means over the samples of one simulation.
#[derive(Clone, Copy)]
struct Means {
    f1: f64,
    false_edges: f64,
    seconds: f64,
}

impl Means {
    fn of(runs: &[Run]) -> Self {
        Self {
            f1: mean(runs.iter().map(|run| run.quality.f1)),
            false_edges: mean(runs.iter().map(|run| run.quality.extra.len() as f64)),
            seconds: mean(runs.iter().map(|run| run.learning)),
        }
    }

    /// Noise has no edge to find, so the false ones are counted in place of an F1.
    fn quality(self, is_noise: bool) -> String {
        if is_noise { format!("{:.1} edges", self.false_edges) } else { format!("{:.3}", self.f1) }
    }

    fn better(self, other: Self, is_noise: bool) -> Self {
        let loses =
            if is_noise { other.false_edges < self.false_edges } else { other.f1 > self.f1 };
        if loses { other } else { self }
    }
}

impl Options {
    pub(super) fn tables(&self) -> Result<Rows> {
        let mut lines = vec![HEADER.to_owned()];
        for (name, simulation) in simulations() {
            let size = format!("{} × {}", simulation.columns, with_comma(simulation.rows));
            let line = format!("{name}, {size} | {}", self.cells(&simulation)?);
            // The part takes minutes, and an interrupted run should leave what it found.
            eprintln!("{line}");
            lines.push(line);
        }
        Ok(lines)
    }

    /// The figures of one line.
    fn cells(&self, simulation: &Simulation) -> Result<String> {
        let is_noise = simulation.degree == 0.0;
        let is_wide = simulation.columns >= WIDE;
        let sample_count = if is_wide { self.samples.min(2) } else { self.samples };
        let samples = (1..=sample_count).map(|seed| self.simulated(simulation, seed));
        let samples = samples.collect::<Result<Vec<_>>>()?;

        let ours = self.synod_means(&samples)?;
        let bnlearn =
            if is_wide { None } else { self.peer_means("learn.R", &["tabu", "any"], &samples)? };
        // FLOP assumes normal columns, so it gets whichever scale suits it better.
        let raw = self.peer_means("flop.py", &["raw"], &samples)?;
        let scores =
            if raw.is_some() { self.peer_means("flop.py", &["scores"], &samples)? } else { None };
        let flop = match (raw, scores) {
            (Some(raw), Some(scores)) => Some(raw.better(scores, is_noise)),
            _ => raw.or(scores),
        };

        let quality = |peer: Option<Means>| match peer {
            Some(peer) => peer.quality(is_noise),
            None => SKIPPED.to_owned(),
        };
        let ratio = |peer: Option<Means>| match peer {
            Some(peer) => format!("{:.2}", ours.seconds / peer.seconds),
            None => SKIPPED.to_owned(),
        };
        let cells = [
            ours.quality(is_noise),
            quality(bnlearn),
            quality(flop),
            format!("{:.3}", ours.seconds),
            ratio(bnlearn),
            if flop.is_some() {
                ratio(flop)
            } else {
                format!("under {:.2}", ours.seconds / self.patience)
            },
        ];
        Ok(cells.join(" | "))
    }

    pub(super) fn simulated(&self, simulation: &Simulation, seed: u64) -> Result<Sample> {
        let (dag, table) = simulation.draw(seed);
        let path = self.out.join(format!("simulated-{seed}.csv"));
        write_csv(&table, &path)?;
        Ok(Sample { path, truth: named(&dag, &table.names())? })
    }

    fn synod_means(&self, samples: &[Sample]) -> Result<Means> {
        let mut runs = Vec::new();
        for Sample { path, truth } in samples {
            runs.push(self.timed_once("learn --threads 1", path)?.against(truth)?);
        }
        Ok(Means::of(&runs))
    }

    /// `None` once a run passes the time limit, as a mean of the others would not be comparable.
    fn peer_means(
        &self,
        script: &str,
        words: &[&str],
        samples: &[Sample],
    ) -> Result<Option<Means>> {
        let mut runs = Vec::new();
        for Sample { path, truth } in samples {
            let Some(run) = self.peer_once(script, words, path, truth)? else { return Ok(None) };
            runs.push(run);
        }
        Ok(Some(Means::of(&runs)))
    }
}

/// A number below a million, as the other tables write it.
fn with_comma(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{thousands},{:03}", number % 1000),
    }
}

/// By way of a model string, such as `[x0][x1|x0]`, which also names the nodes without edges.
fn named(dag: &Dag, names: &[&str]) -> Result<NamedGraph> {
    let mut text = String::new();
    for (node, name) in names.iter().enumerate() {
        let parents: Vec<_> = dag.parents(node).iter().map(|&parent| names[parent]).collect();
        let bar = if parents.is_empty() { "" } else { "|" };
        text += &format!("[{name}{bar}{}]", parents.join(":"));
    }
    Ok(NamedGraph::parse(&Source::new("the true graph", text)?)?)
}

/// No simulated name or label needs quotes. Numbers get the seven or so digits of a good instrument.
fn write_csv(table: &Table, path: &Path) -> Result<()> {
    let mut lines = vec![table.names().join(",")];
    for row in 0..table.row_count() {
        let cells: Vec<_> = table.columns().iter().map(|column| cell(column, row)).collect();
        lines.push(cells.join(","));
    }
    Ok(std::fs::write(path, lines.join("\n") + "\n")?)
}

fn cell(column: &Column, row: usize) -> String {
    match (column.get(row), column.values()) {
        (None, _) => String::new(),
        (Some(code), Values::Categorical(variable, _)) => variable.states()[code as usize].clone(),
        (Some(number), Values::Numeric(_)) => (number as f32).to_string(),
    }
}
