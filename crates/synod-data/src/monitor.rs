//! Progress and cancellation of long work.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How far a stage of the work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, such as "finding the schools".
    pub stage: &'static str,
    /// The steps finished. Reports from several threads may arrive out of order.
    pub done: usize,
    /// The steps in all, where that is known.
    pub total: Option<usize>,
}

/// The callback stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

/// Receives progress reports and may stop the work. The default ignores everything.
#[derive(Clone, Copy, Default)]
pub struct Monitor<'a>(Option<&'a (dyn Fn(Progress) -> ControlFlow<()> + Sync)>);

impl<'a> Monitor<'a> {
    /// Calls `callback`, from any thread, after each step; `Break` cancels.
    pub fn new(callback: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> Self {
        Self(Some(callback))
    }

    /// Reports a step.
    pub fn report(
        self,
        stage: &'static str,
        done: usize,
        total: Option<usize>,
    ) -> Result<(), Cancelled> {
        match self.0 {
            Some(callback) if callback(Progress { stage, done, total }).is_break() => {
                Err(Cancelled)
            }
            _ => Ok(()),
        }
    }

    /// A function for parallel jobs to call as each of the `total` finishes.
    pub fn ticker(
        self,
        stage: &'static str,
        total: usize,
    ) -> impl Fn() -> Result<(), Cancelled> + Sync {
        let done = AtomicUsize::new(1);
        move || self.report(stage, done.fetch_add(1, Ordering::Relaxed), Some(total))
    }
}
