//! Synod alone, on more threads, rows and variables.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use synod::Model;
use synod_testkit::{Planted, Simulation};

use super::{Options, Rows};

const HEADER: &str =
    "Work | From the file, s | Two threads, times as fast | Two processes | MB | CSV, MB";
const TIME_PER_ROW: Duration = Duration::from_secs(6);

impl Options {
    pub(super) fn scaling(&self) -> Result<Rows> {
        let mut lines = vec![HEADER.to_owned()];
        for (name, rows, method) in [
            ("alarm", 150, "rhpc --bootstrap 200"),
            ("hepar2", 1000, "auto"),
            ("alarm", 20_000, "hc"),
            ("alarm", 200_000, "hc"),
            ("alarm", 20_000, "rhpc"),
            ("alarm", 200_000, "rhpc"),
        ] {
            let (table, _) = self.sample(&self.model(name)?, rows, 1)?;
            let cells = self.scaling_cells(&format!("learn --method {method}"), &table)?;
            lines.push(format!("{method}, {name}, {rows} rows | {cells}"));
        }

        let (table, _) =
            self.sample(&Model::from(synod_testkit::simulate(2000, 0, 1).0), 1000, 1)?;
        for method in ["hc", "rhpc"] {
            let cells = self.scaling_cells(&format!("learn --method {method}"), &table)?;
            lines.push(format!("{method}, 2,000 variables, 1000 rows | {cells}"));
        }

        let mixed = self.simulated(&Simulation::new(Simulation::CLINICAL, 20, 2000, 3.0), 1)?;
        let (exposure, outcome) = (&mixed.truth.names[1], &mixed.truth.names[0]);
        let effect = format!("effect --exposure {exposure} --outcome {outcome}");
        for (name, words) in [("auto", "learn"), ("effect", &effect)] {
            lines.push(format!(
                "{name}, 20 mixed columns, 2000 rows | {}",
                self.scaling_cells(words, &mixed.path)?
            ));
        }
        let cells = self.scaling_cells("panel --expert expert --item item", &self.ratings()?)?;
        lines.push(format!("panel, 100 experts, 300 items | {cells}"));
        Ok(lines)
    }

    /// Two runs at once, of one thread each, show how much the machine has to give. Its speed drifts, so the
    /// three kinds of run take turns.
    fn scaling_cells(&self, words: &str, table: &Path) -> Result<String> {
        let run = |threads: usize| self.timed_once(&format!("{words} --threads {threads}"), table);
        let (mut seconds, mut of_threads, mut of_processes) = (Vec::new(), Vec::new(), Vec::new());
        let mut megabytes = 0.0;
        let start = Instant::now();
        while seconds.len() < 3 || start.elapsed() < TIME_PER_ROW {
            let (one, two) = (run(1)?, run(2)?);
            let (first, second) = std::thread::scope(|scope| {
                let other = scope.spawn(|| run(1));
                (run(1), other.join().expect("a run returns its errors"))
            });
            seconds.push(one.whole);
            of_threads.push(one.whole / two.whole);
            of_processes.push(one.whole / first?.whole + one.whole / second?.whole);
            megabytes = one.megabytes;
        }
        let [seconds, of_threads, of_processes] = [seconds, of_threads, of_processes].map(median);
        let file_megabytes = table.metadata()?.len() as f64 / 1e6;
        Ok(format!(
            "{seconds:.2} | {of_threads:.2} | {of_processes:.2} | {megabytes:.0} | {file_megabytes:.0}"
        ))
    }

    fn ratings(&self) -> Result<PathBuf> {
        let planted = Planted { experts: 100, items: 300, attributes: 12, ..Planted::default() };
        let table = planted.table(1);
        let [experts, items] = planted.labels();
        let columns = table.codes()?;
        let mut text = format!("expert,item,{}\n", table.names().join(","));
        for row in 0..table.row_count() {
            text += &format!("{},{}", experts[row], items[row]);
            for codes in &columns {
                text += &format!(",{}", codes[row]);
            }
            text.push('\n');
        }
        let path = self.out.join("ratings.csv");
        std::fs::write(&path, text)?;
        Ok(path)
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
