//! The program takes the flags, and gives the keys, files and columns, that `fixtures/released` lists.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

const FLAGS: &str = include_str!("../../../../fixtures/released/flags.txt");
const RUNS: &str = include_str!("../../../../fixtures/released/runs.txt");
const OUTPUTS: &str = include_str!("../../../../fixtures/released/outputs.txt");

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Each line of a list, with the names in the `[heading]` above it.
fn headed(list: &str) -> Vec<(Vec<&str>, &str)> {
    let (mut names, mut lines) = (Vec::new(), Vec::new());
    for line in entries(list) {
        match line.strip_prefix('[') {
            Some(heading) => names = heading.trim_end_matches(']').split(", ").collect(),
            None => lines.push((names.clone(), line)),
        }
    }
    lines
}

fn synod(line: &str, folder: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_synod"));
    command.args(line.split_whitespace()).current_dir(folder).output().unwrap()
}

/// The ways to write an entry of `flags.txt`, and whether each is to be taken.
fn spellings(entry: &str) -> Vec<(String, bool)> {
    if let Some((flag, value)) = entry.strip_suffix(']').and_then(|rest| rest.split_once("[=")) {
        vec![(flag.to_owned(), true), (format!("{flag} {value}"), true)]
    } else if let Some(once) = entry.strip_suffix("...") {
        vec![(format!("{once} {once}"), true)]
    } else if let Some((flag, values)) = entry.split_once('=') {
        values.split('|').map(|value| (format!("{flag}={value}"), true)).collect()
    } else if entry.starts_with("--") && entry != "--version" {
        // A switch that took a value would swallow the argument after it.
        vec![(entry.to_owned(), true), (format!("{entry}=true"), false)]
    } else {
        vec![(entry.to_owned(), true)]
    }
}

#[test]
fn each_command_takes_its_flags() {
    let folder = tempfile::tempdir().unwrap();
    let mut faults = Vec::new();
    for (commands, entries) in headed(FLAGS) {
        for (words, is_taken) in entries.split(' ').flat_map(spellings) {
            for command in &commands {
                // All before `--help` is parsed and nothing is run, so a hidden alias will do.
                let line = format!("{} {words} --help", command.trim_start_matches("synod"));
                if synod(&line, folder.path()).status.success() != is_taken {
                    let fault = if is_taken { "is refused" } else { "now takes a value" };
                    faults.push(format!("`{command} {words}` {fault}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// What a line of `runs.txt` printed, and the folder of what it saved.
struct Run {
    printed: Vec<u8>,
    folder: PathBuf,
}

impl Run {
    fn new(name: &str, line: &str, desk: &Path) -> Self {
        let folder = desk.join(name);
        fs::create_dir(&folder).unwrap();
        let output = synod(line, &folder);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        Self { printed: output.stdout, folder }
    }

    fn read(&self, file: &str) -> Vec<u8> {
        if file == "stdout" {
            self.printed.clone()
        } else {
            fs::read(self.folder.join(file)).unwrap_or_default()
        }
    }

    /// Whether it gave each of `items` at a `place` of `outputs.txt`; `None` if an empty list hides it.
    fn gave(&self, place: &str, items: &[&str]) -> Vec<Option<bool>> {
        if let Some((file, path)) = place.split_once(':') {
            let json = serde_json::from_slice(&self.read(file)).unwrap_or(Value::Null);
            let has = |item: &&str| {
                let (key, types) = item.split_once(':').unwrap();
                let values = values_at(&json, &format!("{path}.{key}"))?;
                let fits = |value: &&Value| types.split('|').any(|name| has_type(value, name));
                Some(!values.is_empty() && values.iter().all(fits))
            };
            items.iter().map(has).collect()
        } else if place == "files" {
            items.iter().map(|file| Some(self.folder.join(file).is_file())).collect()
        } else {
            let text = String::from_utf8(self.read(place)).unwrap();
            let header: Vec<_> = text.lines().next().unwrap_or_default().split(',').collect();
            items.iter().map(|column| Some(header.contains(column))).collect()
        }
    }
}

/// The values at a path such as `.edges[].from`, or `None` if it leads into nothing but empty lists.
fn values_at<'a>(json: &'a Value, path: &str) -> Option<Vec<&'a Value>> {
    let mut values = vec![json];
    for step in path.replace("[]", ".[]").split('.').filter(|step| !step.is_empty()) {
        let inner = |value: &&'a Value| match (step, *value) {
            ("[]", Value::Array(list)) => Some(list.iter().collect()),
            ("*", Value::Object(map)) => Some(map.values().collect()),
            _ => value.get(step).map(|inner| vec![inner]),
        };
        let found: Vec<Vec<_>> = values.iter().filter_map(inner).collect();
        values = found.concat();
        if values.is_empty() && !found.is_empty() {
            return None;
        }
    }
    Some(values)
}

fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        _ => panic!("`{name}` is no type of JSON"),
    }
}

#[test]
fn each_run_gives_its_keys_files_and_columns() {
    let desk = tempfile::tempdir().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    for folder in [fixtures.join("models"), fixtures.join("released"), fixtures] {
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            if file.path().is_file() {
                fs::copy(file.path(), desk.path().join(file.file_name())).unwrap();
            }
        }
    }
    let runs: HashMap<_, _> = entries(RUNS)
        .map(|entry| entry.split_once(": ").unwrap())
        .map(|(name, line)| (name, Run::new(name, line, desk.path())))
        .collect();

    let mut faults = Vec::new();
    for (names, line) in headed(OUTPUTS) {
        let (place, items) = line.split_once(' ').unwrap();
        let items: Vec<_> = items.split(' ').collect();
        let mut gave = Vec::new();
        for name in names {
            let saved = (place.strip_prefix("stdout:"))
                .filter(|_| runs[name].folder.join("result.json").exists())
                .map(|path| format!("result.json:{path}"));
            for place in saved.into_iter().chain([place.to_owned()]) {
                gave.push((runs[name].gave(&place, &items), name, place));
            }
        }
        for (at, item) in items.iter().enumerate() {
            // What a list holds depends on the findings, so one run that shows it is enough.
            let is_hidden = gave.iter().all(|(run, ..)| run[at].is_none());
            for (run, name, place) in &gave {
                if is_hidden || run[at] == Some(false) {
                    faults.push(format!("the run `{name}` no longer gives {place} {item}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
