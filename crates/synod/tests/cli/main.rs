//! The program as users run it.

mod adjust;
mod agreement;
mod check;
mod compare;
mod defaults;
mod effect;
mod files;
mod graphs;
mod impute;
mod inspect;
mod intervene;
mod labels;
mod layouts;
mod learn;
mod library;
mod manual;
mod models;
mod numbers;
mod ordinal;
mod outputs;
mod packages;
mod panel;
mod prior;
mod reference;
mod relations;
mod report;
mod schools;
mod signs;
mod warnings;
mod workbooks;

use std::process::{Command, Output};

use serde_json::Value;

const CLINIC: &str = include_str!("../../../../fixtures/simulated_clinic.csv");

/// A scratch folder to run commands in. It starts with the simulated `clinic.csv`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("clinic.csv", CLINIC);
        desk
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_synod"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// The notes in the JSON of a result, one a line.
    #[track_caller]
    fn notes(&self, line: &str) -> String {
        let result = self.json(line);
        list(&result["notes"]).iter().map(|note| note.as_str().unwrap().to_owned() + "\n").collect()
    }

    /// All that a command that succeeds says on standard error.
    #[track_caller]
    fn said(&self, line: &str) -> String {
        let output = self.output(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {said}");
        said
    }

    /// Asserts exit status 1, no result, and an error with all of `parts`.
    #[track_caller]
    fn fails(&self, line: &str, parts: &[&str]) {
        let output = self.output(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{line}: {message}");
        assert!(parts.iter().all(|part| message.contains(part)), "{line}: {message}");
    }
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The same table with its columns and its rows in reverse order.
fn reversed(table: &str) -> String {
    let mut lines: Vec<_> =
        table.lines().map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n").collect();
    lines[1..].reverse();
    lines.concat()
}

/// The cells of each row of a fixture, below its header.
fn rows(fixture: &str) -> impl Iterator<Item = Vec<&str>> {
    fixture.lines().skip(1).map(|line| line.split(',').collect())
}
