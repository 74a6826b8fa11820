//! Synod beside bnlearn, pyAgrum and FLOP, on the same files in one run.

mod runs;
mod tables;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use synod::{Model, NamedGraph, Source, encode_model, parse_model};
use synod_testkit::Planted;

use self::runs::Run;
use crate::peers::{Peers, output_of};

const PARTS: [&str; 5] = ["accuracy", "tables", "learning", "inference", "scaling"];
const SMALL: [&str; 6] = ["child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts"];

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
    /// The samples for each row of `tables`; the widest table has at most 2
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    samples: u64,
    /// Run only these parts
    #[arg(long, value_name = "PART", value_parser = PARTS, default_values = PARTS)]
    only: Vec<String>,
    #[command(flatten)]
    peers: Peers,
}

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
        let rule = "|---".repeat(rows[0].split(" | ").count());
        let table = format!(
            "| {} |\n{rule}|\n{}",
            rows[0],
            rows[1..].iter().map(|row| format!("| {row} |\n")).collect::<String>()
        );
        println!("{table}");
        std::fs::write(options.out.join(format!("{part}.md")), table)?;
    }
    Ok(())
}

impl Options {
    fn model(&self, name: &str) -> Result<Model> {
        Ok(parse_model(&Source::open(self.data.join(format!("networks/{name}.bif.gz")))?)?)
    }

    fn sample(&self, model: &Model, rows: usize, seed: u64) -> Result<(PathBuf, NamedGraph)> {
        let path = self.out.join("sample.csv");
        synod::sample(model, rows, seed, std::fs::File::create(&path)?)?;
        Ok((path, (&model.networks()[0]).into()))
    }

    fn accuracy(&self) -> Result<Rows> {
        let learners = [
            ("learn.R", "tabu-bde", "bnlearn tabu, BDeu 10, vsp prior"),
            ("learn.R", "tabu", "bnlearn tabu, BIC"),
            ("learn.py", "miic", "pyAgrum MIIC"),
        ];
        let mut runs: Vec<Vec<Run>> = (0..=learners.len()).map(|_| Vec::new()).collect();
        for (rows, name, seed) in [200, 1000].into_iter().flat_map(|rows| {
            SMALL.into_iter().flat_map(move |name| (1..=3).map(move |seed| (rows, name, seed)))
        }) {
            let (table, truth) = self.sample(&self.model(name)?, rows, seed)?;
            runs[0].push(self.synod("--threads 1", &table, &truth)?);
            for (own, (script, method, _)) in runs[1..].iter_mut().zip(learners) {
                own.extend(self.peer(script, method, &table, &truth)?);
            }
        }
        ensure!(runs.iter().all(|own| own.len() == runs[0].len()), "a peer passed the time limit");
        let (half, mean) = (runs[0].len() / 2, |runs: &[Run], of: fn(&Run) -> f64| {
            runs.iter().map(of).sum::<f64>() / runs.len() as f64
        });
        let row = |(own, name): (&Vec<Run>, &str)| {
            let slowest = own[half..]
                .iter()
                .zip(&runs[2][half..])
                .map(|(own, tabu)| own.learning / tabu.learning)
                .fold(0.0, f64::max);
            let f1 = [&own[..half], &own[half..], own]
                .map(|runs| format!("{:.3}", mean(runs, |run| run.quality.f1)))
                .join(" | ");
            format!("{name} | {f1} | {:.1} | {slowest:.2}", mean(own, |run| run.quality.shd as f64))
        };
        let header = "Learner | F1, 200 rows | F1, 1,000 rows | Both | SHD | Time over tabu's at 1,000 rows, at most".to_owned();
        Ok([header]
            .into_iter()
            .chain(
                runs.iter()
                    .zip(["Synod `auto`"].into_iter().chain(learners.map(|learner| learner.2)))
                    .map(row),
            )
            .collect())
    }

    fn learning(&self) -> Result<Rows> {
        let sizes = [("alarm", 5000), ("hepar2", 5000), ("andes", 5000), ("alarm", 200_000)];
        let work = ["hc", "rhpc"]
            .into_iter()
            .flat_map(|method| sizes.map(|size| (method, size)))
            .chain([("hc", ("pigs", 5000)), ("bootstrap", ("alarm", 150))]);
        let mut lines = vec!["Work | Synod, s | Faster peer, s | Ratio | From the file | F1, Synod / peer | MB, Synod / peer".to_owned()];
        for (method, (name, rows)) in work {
            let (table, truth) = self.sample(&self.model(name)?, rows, 1)?;
            let ours = self.synod(
                &format!(
                    "--threads 1 --method {}",
                    method.replace("bootstrap", "rhpc --bootstrap 200")
                ),
                &table,
                &truth,
            )?;
            let mut peers = Vec::from_iter(self.peer("learn.R", method, &table, &truth)?);
            if method == "hc" {
                peers.extend(self.peer("learn.py", method, &table, &truth)?);
            }
            let versus = match peers.iter().min_by(|a, b| a.learning.total_cmp(&b.learning)) {
                Some(peer) => {
                    let whole =
                        peers.iter().map(|peer| peer.whole).fold(f64::MAX, f64::min) / ours.whole;
                    format!(
                        "{:.2} | {:.0} | {whole:.0} | {:.2} / {:.2} | {:.0} / {:.0}",
                        peer.learning,
                        peer.learning / ours.learning,
                        ours.quality.f1,
                        peer.quality.f1,
                        ours.megabytes,
                        peer.megabytes
                    )
                }
                None => format!(
                    "over {} | over {:.0} | over {:.0} | {:.2} / | {:.0} /",
                    self.patience,
                    self.patience / ours.learning,
                    self.patience / ours.whole,
                    ours.quality.f1,
                    ours.megabytes
                ),
            };
            lines.push(format!("{method}, {name}, {rows} rows | {:.4} | {versus}", ours.learning));
        }
        Ok(lines)
    }

    fn inference(&self) -> Result<Rows> {
        let mut lines =
            vec!["Network | Synod, s | pyAgrum, s | Ratio | Largest difference".to_owned()];
        for name in ["alarm", "hepar2", "andes", "pigs", "water", "barley", "diabetes", "munin"] {
            let path = self.out.join("model.bif");
            std::fs::write(&path, encode_model(&self.model(name)?, Path::new("model.bif"))?.0)?;
            let model = parse_model(&Source::open(&path)?)?;
            let (row, all) = (
                model.sample(1, &mut synod_data::random_stream(1, "evidence", 0)),
                Vec::from_iter(0..model.variables().len()),
            );
            let observe = |&leaf: &usize| {
                Ok((leaf, row.codes()?[row.position(model.variables()[leaf].name())?][0]))
            };
            let evidence = all
                .iter()
                .filter(|&&node| model.networks()[0].dag().children(node).is_empty())
                .map(observe)
                .collect::<Result<Vec<_>>>()?;
            let mut runs = Vec::new();
            for _ in 0..3 {
                let start = Instant::now();
                runs.push((model.marginals(&all, &evidence)?.value, start.elapsed()));
            }
            runs.sort_by_key(|run| run.1);
            let (marginals, ours) = (&runs[1].0, runs[1].1.as_secs_f64());
            let given = evidence
                .iter()
                .map(|&(leaf, state)| format!("{}={state}", model.variables()[leaf].name()));
            let theirs = output_of(self.peers.command(
                "infer.py",
                &[path.display().to_string()].into_iter().chain(given).collect::<Vec<_>>(),
            ))?;
            let theirs =
                theirs.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
            let difference = marginals
                .iter()
                .zip(&theirs[1..])
                .map(|(ours, theirs)| (ours[0] - theirs).abs())
                .fold(0.0, f64::max);
            lines.push(format!(
                "{name} | {ours:.4} | {:.4} | {:.1} | {difference:.0e}",
                theirs[0],
                theirs[0] / ours
            ));
        }
        Ok(lines)
    }

    fn scaling(&self) -> Result<Rows> {
        let mut lines = vec![
            "Work | From the file, s | Two threads, times as fast | MB | CSV, MB | F1".to_owned(),
        ];
        let wide = Model::from(synod_testkit::simulate(2000, 0, 1).0);
        let work = [
            ("alarm", 150, "rhpc --bootstrap 200"),
            ("alarm", 20_000, "hc"),
            ("alarm", 200_000, "hc"),
            ("alarm", 20_000, "rhpc"),
            ("alarm", 200_000, "rhpc"),
            ("andes", 5000, "rhpc"),
            ("pigs", 5000, "hc"),
        ];
        let large = ["pigs", "link", "2,000 variables"]
            .into_iter()
            .flat_map(|name| ["hc", "rhpc"].map(|method| (name, 1000, method)));
        for (name, rows, method) in work.into_iter().chain(large) {
            let (table, truth) = self.sample(
                &if name.starts_with('2') { wide.clone() } else { self.model(name)? },
                rows,
                1,
            )?;
            let [one, two] = [1, 2].map(|threads| {
                self.synod(&format!("--threads {threads} --method {method}"), &table, &truth)
            });
            lines.push(match one.ok().zip(two.ok()) {
                Some((one, two)) => format!(
                    "{method}, {name}, {rows} rows | {:.2} | {:.2} | {:.0} | {:.0} | {:.2}",
                    one.whole,
                    one.learning / two.learning,
                    one.megabytes,
                    table.metadata()?.len() as f64 / 1e6,
                    one.quality.f1
                ),
                None => format!(
                    "{method}, {name}, {rows} rows | did not finish in {} | | | |",
                    self.patience
                ),
            });
        }
        lines.push(self.panel()?);
        Ok(lines)
    }

    fn panel(&self) -> Result<String> {
        let planted = Planted { experts: 100, items: 300, attributes: 12, ..Planted::default() };
        let (table, [experts, items], path) =
            (planted.table(1), planted.labels(), self.out.join("ratings.csv"));
        let codes = table.codes()?;
        let row = |row: usize| {
            format!(
                "{},{}{}\n",
                experts[row],
                items[row],
                codes.iter().map(|codes| format!(",{}", codes[row])).collect::<String>()
            )
        };
        std::fs::write(
            &path,
            format!(
                "expert,item,{}\n{}",
                table.names().join(","),
                (0..table.row_count()).map(row).collect::<String>()
            ),
        )?;
        let [one, two] = [1, 2].map(|threads| {
            self.timed(&format!("panel --expert expert --item item --threads {threads}"), &path)
        });
        let (one, two) = (one?, two?);
        Ok(format!(
            "panel, 100 experts, 300 items | {:.2} | {:.2} | {:.0} | {:.0} |",
            one.whole,
            one.learning / two.learning,
            one.megabytes,
            path.metadata()?.len() as f64 / 1e6
        ))
    }
}
