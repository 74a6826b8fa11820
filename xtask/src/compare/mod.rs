//! Synod beside bnlearn, pyAgrum and FLOP, on the same files in one run.

mod learning;
mod runs;
mod scaling;
mod tables;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use synod::{Model, NamedGraph};

use self::runs::Run;
use crate::networks::{read_benchmark, write_and_read};
use crate::peers::{Peers, numbers_in, output_of};
use crate::summary::{geometric_mean, largest_difference, mean};

const PARTS: [&str; 5] = ["accuracy", "tables", "learning", "inference", "scaling"];
const SMALL_NETWORKS: [&str; 6] =
    ["child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder that `cargo xtask data` filled
    #[arg(long, value_name = "DIR", default_value = "data")]
    data: PathBuf,
    /// The program, from `cargo build --release`
    #[arg(long, value_name = "PATH", default_value = "target/release/synod")]
    synod: PathBuf,
    /// Where to write the samples and the tables
    #[arg(short, long, value_name = "DIR", default_value = "target/compare")]
    out: PathBuf,
    /// Stop a run after so many seconds; its ratio is then a lower bound
    #[arg(long, value_name = "SECONDS", default_value_t = 600.0)]
    patience: f64,
    /// A row of `learning` starts no further sample after so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 300.0)]
    seconds_per_row: f64,
    /// The samples for each row of `learning` and `tables`; a wide table has at most 2
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    samples: u64,
    /// Run only these parts
    #[arg(long, value_name = "PART", value_parser = PARTS, default_values = PARTS)]
    only: Vec<String>,
    #[command(flatten)]
    peers: Peers,
}

/// The header and then the rows of a table, with ` | ` between cells.
type Rows = Vec<String>;

pub(crate) fn run(options: &Options) -> Result<()> {
    std::fs::create_dir_all(&options.out)?;
    for part in &options.only {
        let rows = match part.as_str() {
            "accuracy" => options.accuracy(),
            "tables" => options.tables(),
            "learning" => options.learning(),
            "inference" => options.inference(),
            _ => options.scaling(),
        }?;
        let table = markdown_table(&rows);
        println!("{table}");
        std::fs::write(options.out.join(format!("{part}.md")), table)?;
    }
    Ok(())
}

fn markdown_table(rows: &[String]) -> String {
    let header = &rows[0];
    let rule = "|---".repeat(header.split(" | ").count());
    let mut table = format!("| {header} |\n{rule}|\n");
    for row in &rows[1..] {
        table += &format!("| {row} |\n");
    }
    table
}

impl Options {
    fn model(&self, name: &str) -> Result<Model> {
        read_benchmark(&self.data.join("networks"), name)
    }

    /// Writes rows drawn from `model` to a file. Returns its path and the true graph.
    fn sample(&self, model: &Model, rows: usize, seed: u64) -> Result<(PathBuf, NamedGraph)> {
        let path = self.out.join("sample.csv");
        synod::sample(model, rows, seed, std::fs::File::create(&path)?)?;
        Ok((path, (&model.networks()[0]).into()))
    }

    fn accuracy(&self) -> Result<Rows> {
        const HEADER: &str = "Learner | F1, 200 rows | F1, 1,000 rows | Both | SHD \
            | Time over tabu's at 1,000 rows, at most";
        let mut ours = Vec::new();
        let mut peers = [
            PeerRuns::new(
                "bnlearn tabu, BDeu 10, vsp prior",
                "learn.R",
                &["tabu-bde", "categories"],
            ),
            PeerRuns::new("bnlearn tabu, BIC", "learn.R", &["tabu", "categories"]),
            PeerRuns::new("pyAgrum MIIC", "learn.py", &["miic"]),
        ];
        for rows in [200, 1000] {
            for name in SMALL_NETWORKS {
                for seed in 1..=3 {
                    let (table, truth) = self.sample(&self.model(name)?, rows, seed)?;
                    ours.push(self.synod("--threads 1", &table, &truth)?);
                    for peer in &mut peers {
                        peer.runs.extend(self.peer(peer.script, peer.words, &table, &truth)?);
                    }
                }
            }
        }
        let all_finished = peers.iter().all(|peer| peer.runs.len() == ours.len());
        ensure!(all_finished, "a peer passed the time limit");

        let [_, tabu, _] = &peers;
        let mut lines = vec![HEADER.to_owned(), accuracy_row("Synod `auto`", &ours, &tabu.runs)];
        lines.extend(peers.iter().map(|peer| accuracy_row(peer.name, &peer.runs, &tabu.runs)));
        Ok(lines)
    }

    fn inference(&self) -> Result<Rows> {
        let mut lines =
            vec!["Network | Synod, s | pyAgrum, s | Ratio | Largest difference".to_owned()];
        let mut ratios = Vec::new();
        for name in ["alarm", "hepar2", "andes", "pigs", "water", "barley", "diabetes", "munin"] {
            let (line, ratio) = self.inference_row(name)?;
            lines.push(line);
            ratios.push(ratio);
        }
        lines.push(format!("Geometric mean | | | {:.1} |", geometric_mean(ratios.into_iter())));
        Ok(lines)
    }

    /// The line, and its ratio of times.
    fn inference_row(&self, name: &str) -> Result<(String, f64)> {
        let path = self.out.join("model.bif");
        let model = write_and_read(&self.model(name)?, &path)?;
        let evidence = evidence_on_leaves(&model)?;
        let (marginals, ours) = timed_marginals(&model, &evidence)?;

        let mut arguments = vec![path.display().to_string()];
        for &(leaf, state) in &evidence {
            arguments.push(format!("{}={state}", model.variables()[leaf].name()));
        }
        // The script prints its time, then the probability of each variable's first state.
        let printed = numbers_in(&output_of(self.peers.command("infer.py", &arguments))?)?;
        let theirs = printed[0];
        let first_states: Vec<_> = marginals.iter().map(|marginal| marginal[0]).collect();
        let difference = largest_difference(&first_states, &printed[1..]);
        let ratio = theirs / ours;
        Ok((format!("{name} | {ours:.4} | {theirs:.4} | {ratio:.1} | {difference:.0e}"), ratio))
    }
}

/// A peer's learner, and its runs so far.
struct PeerRuns {
    name: &'static str,
    script: &'static str,
    words: &'static [&'static str],
    runs: Vec<Run>,
}

impl PeerRuns {
    fn new(name: &'static str, script: &'static str, words: &'static [&'static str]) -> Self {
        Self { name, script, words, runs: Vec::new() }
    }
}

/// The first half of `runs` and of `tabu` is on 200 rows, and the second half on 1,000.
fn accuracy_row(name: &str, runs: &[Run], tabu: &[Run]) -> String {
    let half = runs.len() / 2;
    let (small, large) = runs.split_at(half);
    let time_ratios =
        large.iter().zip(&tabu[half..]).map(|(run, tabu)| run.learning / tabu.learning);
    let slowest = time_ratios.fold(0.0, f64::max);
    let f1 = |runs: &[Run]| mean(runs.iter().map(|run| run.quality.f1));
    let shd = mean(runs.iter().map(|run| run.quality.shd as f64));
    format!(
        "{name} | {:.3} | {:.3} | {:.3} | {shd:.1} | {slowest:.2}",
        f1(small),
        f1(large),
        f1(runs)
    )
}

/// The state of every leaf in one row drawn from `model`, so that the evidence is possible.
fn evidence_on_leaves(model: &Model) -> Result<Vec<(usize, u8)>> {
    let row = model.sample(1, &mut synod_data::random_stream(1, "evidence", 0));
    let codes = row.codes()?;
    let mut evidence = Vec::new();
    for (node, variable) in model.variables().iter().enumerate() {
        if model.networks()[0].dag().children(node).is_empty() {
            evidence.push((node, codes[row.position(variable.name())?][0]));
        }
    }
    Ok(evidence)
}

/// The marginal of every variable, and the median time of three runs in seconds.
fn timed_marginals(model: &Model, evidence: &[(usize, u8)]) -> Result<(Vec<Vec<f64>>, f64)> {
    let variables = Vec::from_iter(0..model.variables().len());
    let mut runs = Vec::new();
    for _ in 0..3 {
        let start = Instant::now();
        let marginals = model.marginals(&variables, evidence)?.value;
        runs.push((marginals, start.elapsed()));
    }
    runs.sort_by_key(|&(_, time)| time);
    let (marginals, time) = runs.swap_remove(1);
    Ok((marginals, time.as_secs_f64()))
}
