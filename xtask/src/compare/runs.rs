//! One run of Synod or of a peer on a file, in a process of its own.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use synod::{CompareResult, NamedGraph, Source};

use super::Options;
use crate::peers::numbers_in;

/// The stages of `--timings` that are not learning.
const AROUND_LEARNING: [&str; 4] = ["reading", "checking the columns", "concluding", "writing"];
/// The exit status with which `timeout` ends a run.
const TIMED_OUT: i32 = 124;

pub(super) struct Run<T = CompareResult> {
    /// Seconds spent on learning alone.
    pub(super) learning: f64,
    /// Seconds from the file to the graph, without the start of an interpreter.
    pub(super) whole: f64,
    pub(super) megabytes: f64,
    pub(super) quality: T,
}

/// What a process printed, and its peak memory.
struct Measured {
    megabytes: f64,
    stdout: String,
    stderr: String,
}

impl Options {
    /// `None` past the time limit.
    fn measured(&self, command: &Command) -> Result<Option<Measured>> {
        // A child's peak starts from the memory of whatever forked it, so that must be a program as small as GNU time.
        let mut watched = Command::new("timeout");
        watched.args([&self.patience.to_string(), "time", "--format", "\n%M"]);
        watched.arg(command.get_program()).args(command.get_args());
        watched.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let output = watched.output().context("cannot run `timeout`")?;
        if output.status.code() == Some(TIMED_OUT) {
            return Ok(None);
        }
        let stdout = String::from_utf8(output.stdout)?;
        let stderr = String::from_utf8(output.stderr)?;
        ensure!(output.status.success(), "{command:?} failed: {stderr}");
        let kilobytes: f64 = stderr.lines().last().unwrap_or_default().parse()?;
        Ok(Some(Measured { megabytes: kilobytes / 1024.0, stdout, stderr }))
    }

    pub(super) fn synod(&self, flags: &str, table: &Path, truth: &NamedGraph) -> Result<Run> {
        let words = format!("learn {flags}");
        let run = median(|| self.timed_once(&words, table).map(Some))?;
        run.context("there was a run")?.against(truth)
    }

    /// A command of Synod, with its output in place of a quality.
    pub(super) fn timed_once(&self, words: &str, table: &Path) -> Result<Run<String>> {
        let mut command = Command::new(&self.synod);
        command.args(words.split(' ')).args(["--json", "--timings", "--quiet"]).arg(table);
        let Measured { megabytes, stdout: graph, stderr: timings } =
            self.measured(&command)?.context("Synod passed the time limit")?;
        let stages = timings
            .lines()
            .filter_map(|line| line.strip_prefix("time: ")?.strip_suffix(" s")?.rsplit_once(' '));
        let (mut learning, mut whole) = (0.0, 0.0);
        for (stage, seconds) in stages {
            let seconds: f64 = seconds.parse()?;
            whole += seconds;
            if !AROUND_LEARNING.contains(&stage) {
                learning += seconds;
            }
        }
        Ok(Run { learning, whole, megabytes, quality: graph })
    }

    pub(super) fn peer(
        &self,
        script: &str,
        words: &[&str],
        table: &Path,
        truth: &NamedGraph,
    ) -> Result<Option<Run>> {
        median(|| self.peer_once(script, words, table, truth))
    }

    /// `None` past the time limit.
    pub(super) fn peer_once(
        &self,
        script: &str,
        words: &[&str],
        table: &Path,
        truth: &NamedGraph,
    ) -> Result<Option<Run>> {
        let arguments: Vec<_> = words.iter().map(OsStr::new).chain([table.as_os_str()]).collect();
        let command = self.peers.command(script, &arguments);
        let Some(Measured { megabytes, stdout, .. }) = self.measured(&command)? else {
            return Ok(None);
        };
        let (times, graph) = stdout.split_once('\n').context("the peer printed nothing")?;
        let times = numbers_in(times)?;
        let (reading, learning) = (times[0], times[1]);
        let whole = reading + learning;
        Run { learning, whole, megabytes, quality: graph.to_owned() }.against(truth).map(Some)
    }
}

impl Run<String> {
    /// The same run, with the graph that it printed compared with `truth`.
    pub(super) fn against(self, truth: &NamedGraph) -> Result<Run> {
        let Self { learning, whole, megabytes, quality: text } = self;
        let graph = NamedGraph::parse(&Source::new("the result", text)?)?;
        Ok(Run { learning, whole, megabytes, quality: synod::compare(&graph, truth)? })
    }
}

/// The median of five runs, or of as many as begin within five seconds.
fn median<T>(run: impl Fn() -> Result<Option<Run<T>>>) -> Result<Option<Run<T>>> {
    let start = std::time::Instant::now();
    let mut runs = Vec::new();
    while runs.len() < 5 && start.elapsed().as_secs() < 5 {
        runs.extend(run()?);
    }
    runs.sort_by(|a, b| a.whole.total_cmp(&b.whole));
    let middle = runs.len() / 2;
    Ok(runs.into_iter().nth(middle))
}
