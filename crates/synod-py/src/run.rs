//! Running the engine on threads of its own, while Python stays free and hears Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use synod::{Error, Monitor, Progress};

use crate::messages::raised;

/// How often Python is told of progress, and asked about Ctrl-C.
const PULSE: Duration = Duration::from_millis(100);

/// How to run: the number of threads, 0 for all, and what to call with a stage, its steps done and its total.
#[derive(FromPyObject)]
pub(crate) struct Runner<'py> {
    threads: usize,
    report: Bound<'py, PyAny>,
}

/// What the waiting thread and the working ones tell each other.
#[derive(Default)]
struct Shared {
    latest: Mutex<Option<Progress>>,
    is_stopped: AtomicBool,
}

impl Runner<'_> {
    /// Returns at once on Ctrl-C; the work then ends by itself at its next step.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Monitor<'_>) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        // A pool for each call, as a global one would have no threads in a forked process.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads).panic_handler(drop).build();
        let pool = pool.map_err(|cause| {
            PyRuntimeError::new_err(format!("cannot start the threads: {cause}"))
        })?;
        let (sender, receiver) = mpsc::channel();
        let shared = Arc::<Shared>::default();
        let in_worker = Arc::clone(&shared);
        pool.spawn(move || {
            let callback = |progress| {
                *in_worker.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
                if in_worker.is_stopped.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            // Nobody listens after Ctrl-C.
            let _ = sender.send(work(Monitor::new(&callback)));
        });
        let outcome = self.wait(receiver, &shared);
        shared.is_stopped.store(true, Ordering::Relaxed);
        outcome?.map_err(raised)
    }

    fn wait<T: Send>(&self, mut receiver: mpsc::Receiver<T>, shared: &Shared) -> PyResult<T> {
        let py = self.report.py();
        loop {
            let waiting = &mut receiver;
            match py.detach(move || waiting.recv_timeout(PULSE)) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err(
                        "Synod failed unexpectedly; please report this",
                    ));
                }
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            }
            let latest = *shared.latest.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(Progress { stage, done, total, .. }) = latest {
                self.report.call1((stage, done, total))?;
            }
        }
    }
}
