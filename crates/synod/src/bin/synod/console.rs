//! The program's dealings with files and the terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use synod::{Files, Progress, Source, to_json};

use crate::args::Common;

pub(crate) struct Console {
    pub(crate) common: Common,
    bar: ProgressBar,
    /// Each stage of the work, with when it began.
    stages: Mutex<Vec<(&'static str, Instant)>>,
    /// The files read, which no result may replace.
    inputs: Mutex<Vec<PathBuf>>,
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

impl Console {
    pub(crate) fn new(common: Common) -> Self {
        let target =
            if common.quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let stages = Mutex::new(vec![("reading", Instant::now())]);
        Self {
            common,
            bar: ProgressBar::with_draw_target(None, target),
            stages,
            inputs: Mutex::default(),
        }
    }

    pub(crate) fn start_threads(&self) -> Result<()> {
        let Some(threads) = self.common.threads else { return Ok(()) };
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .use_current_thread()
            .build_global()
            .context("cannot start the threads")
    }

    pub(crate) fn source(&self, path: &Path) -> Result<Source> {
        locked(&self.inputs).push(path.to_owned());
        Ok(Source::open(path)?)
    }

    pub(crate) fn forget_inputs(&self) {
        locked(&self.inputs).clear();
    }

    pub(crate) fn advance(&self, Progress { stage, done, total, .. }: Progress) -> ControlFlow<()> {
        if self.enter(stage) && !self.bar.is_hidden() {
            let template = if total.is_some() {
                "{msg} {bar:30} {pos}/{len}, {eta} left"
            } else {
                "{spinner} {msg}"
            };
            self.bar.reset();
            self.bar
                .set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            self.bar.set_length(total.unwrap_or(0) as u64);
            self.bar.set_message(stage);
        }
        self.bar.set_position(self.bar.position().max(done as u64));
        ControlFlow::Continue(())
    }

    /// Notes the time, and returns true, if `stage` is not the current one.
    fn enter(&self, stage: &'static str) -> bool {
        let mut stages = locked(&self.stages);
        let is_new = stages.last().is_none_or(|(current, _)| *current != stage);
        stages.extend(is_new.then(|| (stage, Instant::now())));
        is_new
    }

    pub(crate) fn notes(&self, notes: impl IntoIterator<Item = impl Display>) {
        for note in notes.into_iter().filter(|_| !self.common.quiet) {
            // A note that cannot be shown must not fail the run.
            let _ = self.bar.suspend(|| writeln!(io::stderr(), "note: {note}"));
        }
    }

    fn begin_output(&self) {
        self.enter("writing");
        self.bar.finish_and_clear();
    }

    pub(crate) fn write(&self, files: &Files) -> Result<()> {
        self.begin_output();
        self.guard_inputs(files)?;
        Ok(files.write()?)
    }

    pub(crate) fn save(&self, files: &Files, place: &Path) -> Result<()> {
        self.write(files)?;
        let report = place.join("report.html");
        let advice = if files.would_replace(&report) {
            format!("; open {} in a browser", report.display())
        } else {
            String::new()
        };
        self.notes([format!("saved in {}{advice}", place.display())]);
        Ok(())
    }

    fn guard_inputs(&self, files: &Files) -> Result<()> {
        for input in locked(&self.inputs).iter() {
            ensure!(
                !files.would_replace(input),
                "the result would replace the input {}; give -o another place",
                input.display()
            );
        }
        Ok(())
    }

    fn render(&self, result: &(impl Serialize + Display), notes: &[String], json: bool) -> String {
        self.begin_output();
        self.notes(notes);
        if json { to_json(result) } else { result.to_string() }
    }

    /// Prints a result on standard output.
    pub(crate) fn print(
        &self,
        result: &(impl Serialize + Display),
        notes: &[String],
    ) -> Result<()> {
        let text = self.render(result, notes, self.common.json);
        to_standard_output(|sink| sink.write_all(text.as_bytes()))
    }

    /// Prints a result, or writes it to the file that `-o` names, as JSON if it ends in `.json`.
    pub(crate) fn deliver(
        &self,
        result: &(impl Serialize + Display),
        notes: &[String],
    ) -> Result<()> {
        self.deliver_as("txt", result, notes)
    }

    /// The same for a result that displays in the format with this `extension`.
    pub(crate) fn deliver_as(
        &self,
        extension: &str,
        result: &(impl Serialize + Display),
        notes: &[String],
    ) -> Result<()> {
        let named_json = self.out_extension().is_some_and(|extension| extension == "json");
        let text = self.render(result, notes, self.common.json || named_json);
        self.stream(&[extension, "json"], |sink| sink.write_all(text.as_bytes()))
    }

    pub(crate) fn out_extension(&self) -> Option<String> {
        Some(self.common.out.as_ref()?.extension()?.to_string_lossy().to_lowercase())
    }

    /// Lets `fill` write to the file that `-o` names, or else to standard output. The name must not
    /// promise a format other than one of `extensions`.
    pub(crate) fn stream(
        &self,
        extensions: &[&str],
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.bar.finish_and_clear();
        let Some(path) = self.common.out.as_deref().filter(|path| *path != Path::new("-")) else {
            return to_standard_output(fill);
        };
        const FORMATS: [&str; 14] = [
            "synod", "bif", "xdsl", "net", "xml", "dsc", "gz", "csv", "tsv", "xlsx", "json",
            "html", "svg", "dot",
        ];
        ensure!(
            self.out_extension()
                .is_none_or(|own| extensions.contains(&&*own) || !FORMATS.contains(&&*own)),
            "this command cannot write {}; give -o a name that ends in .{}",
            path.display(),
            extensions.join(" or .")
        );
        let mut planned = Files::default();
        planned.add_absent(path);
        self.guard_inputs(&planned)?;
        Ok(Files::stream(path, fill)?)
    }

    pub(crate) fn finish(&self) {
        self.bar.finish_and_clear();
        self.enter("done");
        for pair in locked(&self.stages).windows(2).filter(|_| self.common.timings) {
            let _ = writeln!(
                io::stderr(),
                "time: {} {:.6} s",
                pair[0].0,
                (pair[1].1 - pair[0].1).as_secs_f64()
            );
        }
    }
}

fn to_standard_output(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut sink = BufWriter::new(io::stdout().lock());
    fill(&mut sink).and_then(|()| sink.flush()).context("cannot write to standard output")
}
