//! The terminal: progress, notes and timings. It also keeps track of the files that were read.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use synod::{Files, Progress, Source};

use crate::args::Common;
use crate::flags::with_flags;

pub(crate) struct Console {
    pub(crate) common: Common,
    bar: ProgressBar,
    /// The stages of the work so far.
    stages: Mutex<Vec<Stage>>,
    /// The files read, which no result may replace.
    inputs: Mutex<Vec<PathBuf>>,
}

struct Stage {
    name: &'static str,
    start: Instant,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    pub(crate) fn new(common: Common) -> Self {
        let target =
            if common.quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let stages = Mutex::new(vec![Stage { name: "reading", start: Instant::now() }]);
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
        if !Self::is_news(stage, done) {
            return ControlFlow::Continue(());
        }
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

    /// Most reports only give the work a chance to be cancelled, and threads must not queue up for those.
    fn is_news(stage: &'static str, done: usize) -> bool {
        thread_local! {
            static LAST_REPORT: Cell<(&'static str, usize)> = const { Cell::new(("", 0)) };
        }
        LAST_REPORT.replace((stage, done)) != (stage, done)
    }

    /// Records the time, and returns true, if the stage called `name` is not the current one.
    fn enter(&self, name: &'static str) -> bool {
        let mut stages = locked(&self.stages);
        let is_new = stages.last().is_none_or(|current| current.name != name);
        if is_new {
            stages.push(Stage { name, start: Instant::now() });
        }
        is_new
    }

    pub(crate) fn notes(&self, notes: impl IntoIterator<Item = impl Display>) {
        if self.common.quiet {
            return;
        }
        for note in notes {
            let note = with_flags(&note.to_string());
            // A note that cannot be shown must not fail the run.
            let _ = self.bar.suspend(|| writeln!(io::stderr(), "note: {note}"));
        }
    }

    pub(crate) fn clear_progress(&self) {
        self.bar.finish_and_clear();
    }

    pub(crate) fn begin_output(&self) {
        self.enter("writing");
        self.clear_progress();
    }

    /// Keeps the files that were read from being removed as those of an earlier result.
    pub(crate) fn keep_inputs(&self, files: &mut Files) {
        for input in locked(&self.inputs).iter() {
            files.keep(input);
        }
    }

    /// Fails if writing `files` would replace a file that was read.
    pub(crate) fn guard_inputs(&self, files: &Files) -> Result<()> {
        for input in locked(&self.inputs).iter() {
            ensure!(
                !files.would_replace(input),
                "the result would replace the input {}; give -o another place",
                input.display()
            );
        }
        Ok(())
    }

    pub(crate) fn finish(&self) {
        self.clear_progress();
        self.enter("done");
        if !self.common.timings {
            return;
        }
        for [stage, next] in locked(&self.stages).array_windows() {
            let seconds = (next.start - stage.start).as_secs_f64();
            let _ = writeln!(io::stderr(), "time: {} {seconds:.6} s", stage.name);
        }
    }
}
