//! From the file to the graph, beside the faster peer, on several samples with their columns shuffled.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use rand::seq::SliceRandom;
use synod_testkit::{Kind, Simulation};

use super::runs::Run;
use super::tables::Sample;
use super::{Options, Rows};
use crate::summary::{geometric_mean, mean};

const HEADER: &str = "Work | Samples | Synod, s | Faster peer, s | Ratio | Without reading \
    | F1, Synod / peer | MB, Synod / peer";

/// Where the rows come from.
#[derive(Clone, Copy)]
enum Data {
    Network(&'static str, usize),
    Numeric(usize),
    Mixed(usize),
}

const SIMULATED_ROWS: usize = 5000;

impl Data {
    fn name(self) -> String {
        match self {
            Self::Network(name, rows) => format!("{name}, {rows} rows"),
            Self::Numeric(columns) => format!("{columns} numeric columns"),
            Self::Mixed(columns) => format!("{columns} mixed columns"),
        }
    }
}

/// A line of the table, and its ratio from the file.
struct Line {
    text: String,
    ratio: f64,
}

impl Options {
    pub(super) fn learning(&self) -> Result<Rows> {
        let data = [
            Data::Network("alarm", 5000),
            Data::Network("hepar2", 5000),
            Data::Network("andes", 5000),
            Data::Network("alarm", 200_000),
            Data::Numeric(50),
            Data::Mixed(24),
            Data::Mixed(40),
        ];
        let mut work = Vec::from_iter(data.map(|data| ("hc", data)));
        work.push(("hc", Data::Network("pigs", 5000)));
        work.extend(data.map(|data| ("rhpc", data)));

        let lines = work.into_iter().map(|(method, data)| self.line(method, data));
        let lines = lines.collect::<Result<Vec<_>>>()?;
        let overall = geometric_mean(lines.iter().map(|line| line.ratio));
        let mut rows = vec![HEADER.to_owned()];
        rows.extend(lines.into_iter().map(|line| line.text));
        rows.push(format!("Geometric mean | | | | {overall:.0} | | |"));
        rows.push(self.line("bootstrap", Data::Network("alarm", 150))?.text);
        Ok(rows)
    }

    fn line(&self, method: &str, data: Data) -> Result<Line> {
        let flags =
            format!("--threads 1 --method {}", method.replace("bootstrap", "rhpc --bootstrap 200"));
        let are_categories = matches!(data, Data::Network(..));
        let mut peers = vec![(
            "learn.R",
            vec![method, if are_categories { "categories" } else { "any" }],
            Vec::new(),
        )];
        if method == "hc" && are_categories {
            peers.push(("learn.py", vec![method], Vec::new()));
        }

        let (mut ours, start) = (Vec::new(), Instant::now());
        for seed in 1..=self.samples {
            if seed > 1 && start.elapsed().as_secs_f64() > self.seconds_per_row {
                break;
            }
            let Sample { path, truth } = self.shuffled_sample(data, seed)?;
            ours.push(self.synod(&flags, &path, &truth)?);
            for (script, words, runs) in &mut peers {
                runs.extend(self.peer_once(script, words, &path, &truth)?);
            }
        }

        let finished = peers.iter().map(|(.., runs)| runs).filter(|runs| runs.len() == ours.len());
        let fastest =
            finished.map(|runs| Means::of(runs)).min_by(|a, b| a.whole.total_cmp(&b.whole));
        let Means { whole, learning, f1, megabytes } = Means::of(&ours);
        let ratio = fastest.map_or(self.patience, |peer| peer.whole) / whole;
        let versus = match fastest {
            Some(peer) => format!(
                "{:.2} | {ratio:.0} | {:.0} | {f1:.3} / {:.3} | {megabytes:.0} / {:.0}",
                peer.whole,
                peer.learning / learning,
                peer.f1,
                peer.megabytes
            ),
            None => {
                format!("over {} | over {ratio:.0} | | {f1:.3} / | {megabytes:.0} /", self.patience)
            }
        };
        let text = format!("{method}, {} | {} | {whole:.4} | {versus}", data.name(), ours.len());
        // The part takes minutes, and an interrupted run should leave what it found.
        eprintln!("{text}");
        Ok(Line { text, ratio })
    }

    /// A network lists parents before their children, which would help a peer that breaks ties by position.
    fn shuffled_sample(&self, data: Data, seed: u64) -> Result<Sample> {
        let simulate = |kinds, columns| {
            self.simulated(&Simulation::new(kinds, columns, SIMULATED_ROWS, 3.0), seed)
        };
        let sample = match data {
            Data::Network(name, rows) => {
                let (path, truth) = self.sample(&self.model(name)?, rows, seed)?;
                Sample { path, truth }
            }
            Data::Numeric(columns) => simulate(&[Kind::Normal], columns)?,
            Data::Mixed(columns) => simulate(Simulation::CLINICAL, columns)?,
        };
        shuffle_columns(&sample.path, seed)?;
        Ok(sample)
    }
}

/// No simulated name or label holds a comma.
fn shuffle_columns(path: &Path, seed: u64) -> Result<()> {
    let text = std::fs::read_to_string(path)?;
    let mut order = Vec::from_iter(0..text.lines().next().unwrap_or_default().split(',').count());
    order.shuffle(&mut synod_data::random_stream(seed, "order of columns", 0));
    let shuffled = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        order.iter().map(|&column| cells[column]).collect::<Vec<_>>().join(",") + "\n"
    };
    Ok(std::fs::write(path, text.lines().map(shuffled).collect::<String>())?)
}

#[derive(Clone, Copy)]
struct Means {
    whole: f64,
    learning: f64,
    f1: f64,
    megabytes: f64,
}

impl Means {
    fn of(runs: &[Run]) -> Self {
        let of_all = |figure: fn(&Run) -> f64| mean(runs.iter().map(figure));
        Self {
            whole: of_all(|run| run.whole),
            learning: of_all(|run| run.learning),
            f1: of_all(|run| run.quality.f1),
            megabytes: of_all(|run| run.megabytes),
        }
    }
}
