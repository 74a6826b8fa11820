//! One run of Synod or of a peer on a file, in a process of its own.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use synod::{CompareResult, NamedGraph, Source};

use super::Options;

/// The stages of `--timings` that are not learning.
const AROUND_LEARNING: [&str; 4] = ["reading", "checking the columns", "concluding", "writing"];

pub(super) struct Run<T = CompareResult> {
    pub(super) learning: f64,
    /// From the file to the graph, without the start of an interpreter.
    pub(super) whole: f64,
    pub(super) megabytes: f64,
    pub(super) quality: T,
}

impl Options {
    /// The peak memory, the output and the messages; `None` past the time limit.
    fn measured(&self, command: &Command) -> Result<Option<(f64, String, String)>> {
        let words: Vec<OsString> = [self.patience.to_string().as_ref(), command.get_program()]
            .into_iter()
            .chain(command.get_args())
            .map(Into::into)
            .collect();
        let output = self.peers.command("measure.py", &words).output()?;
        let (text, messages) =
            (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        ensure!(output.status.success(), "{command:?} failed: {messages}");
        text.split_once('\n')
            .map(|(memory, rest)| Ok((memory.parse()?, rest.to_owned(), messages)))
            .transpose()
    }

    pub(super) fn synod(&self, flags: &str, table: &Path, truth: &NamedGraph) -> Result<Run> {
        self.timed(&format!("learn {flags}"), table)?.against(truth)
    }

    /// A command of Synod, with its output in place of a quality.
    pub(super) fn timed(&self, words: &str, table: &Path) -> Result<Run<String>> {
        median(|| self.timed_once(words, table).map(Some))?.context("there was a run")
    }

    pub(super) fn timed_once(&self, words: &str, table: &Path) -> Result<Run<String>> {
        let mut command = Command::new(&self.synod);
        command.args(words.split(' ')).args(["--json", "--timings", "--quiet"]).arg(table);
        let (megabytes, graph, timings) =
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
        method: &str,
        table: &Path,
        truth: &NamedGraph,
    ) -> Result<Option<Run>> {
        median(|| self.peer_once(script, &[method.as_ref(), table.as_os_str()], truth))
    }

    /// `None` past the time limit.
    pub(super) fn peer_once(
        &self,
        script: &str,
        arguments: &[&OsStr],
        truth: &NamedGraph,
    ) -> Result<Option<Run>> {
        let Some((megabytes, text, _)) = self.measured(&self.peers.command(script, arguments))?
        else {
            return Ok(None);
        };
        let (times, graph) = text.split_once('\n').context("the peer printed nothing")?;
        let times = times.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let (learning, whole) = (times[1], times[0] + times[1]);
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

/// Of five runs, or of as many as begin within five seconds.
fn median<T>(run: impl Fn() -> Result<Option<Run<T>>>) -> Result<Option<Run<T>>> {
    let (start, mut runs) = (std::time::Instant::now(), Vec::new());
    while runs.len() < 5 && start.elapsed().as_secs() < 5 {
        runs.extend(run()?);
    }
    runs.sort_by(|a, b| a.learning.total_cmp(&b.learning));
    let middle = runs.len() / 2;
    Ok(runs.into_iter().nth(middle))
}
