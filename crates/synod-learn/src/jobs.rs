//! The progress of many jobs, such as resamples or folds, that can be cancelled in their midst.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use synod_data::{Cancelled, Monitor};

/// Counts the finished jobs of one stage.
pub(crate) struct Jobs<'m> {
    monitor: Monitor<'m>,
    stage: &'static str,
    total: usize,
    done: AtomicUsize,
    /// Once one job is told to stop, all do.
    is_cancelled: AtomicBool,
}

impl<'m> Jobs<'m> {
    pub(crate) fn new(monitor: Monitor<'m>, stage: &'static str, total: usize) -> Self {
        Self { monitor, stage, total, done: 0.into(), is_cancelled: false.into() }
    }

    /// Does one job. Its own steps are reported as no progress of this stage, so they can cancel
    /// it but do not show.
    pub(crate) fn run<T, E: From<Cancelled>>(
        &self,
        job: impl FnOnce(Monitor<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let result = self.run_uncounted(job)?;
        self.report(self.done.fetch_add(1, Ordering::Relaxed) + 1)?;
        Ok(result)
    }

    /// The same for work that prepares the jobs.
    pub(crate) fn run_uncounted<T>(&self, work: impl FnOnce(Monitor<'_>) -> T) -> T {
        let on_step = |_| match self.report(self.done.load(Ordering::Relaxed)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(Cancelled) => ControlFlow::Break(()),
        };
        work(Monitor::new(&on_step))
    }

    fn report(&self, done: usize) -> Result<(), Cancelled> {
        if self.is_cancelled.load(Ordering::Relaxed) {
            return Err(Cancelled);
        }
        let outcome = self.monitor.report(self.stage, done, Some(self.total));
        outcome.inspect_err(|_| self.is_cancelled.store(true, Ordering::Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use synod_data::{Column, Progress, Table};

    use super::*;
    use crate::{LearnError, LearnMethod, LearnerOptions, ThresholdRule, learn};

    #[test]
    fn a_run_stops_before_its_first_resample_or_fold_ends() {
        let column = |(name, period): (&str, usize)| {
            Column::of_labels(name, (0..60).map(|row| ["no", "yes"][row / period % 2])).unwrap()
        };
        let table = Table::new([("a", 1), ("b", 1), ("c", 2)].map(column).into()).unwrap();
        for method in [LearnMethod::Auto, LearnMethod::Hc, LearnMethod::Rhpc] {
            for stage in ["resampling", "choosing the threshold", "cross-validating"] {
                let options = LearnerOptions {
                    method,
                    bootstrap: Some(2),
                    threshold: Some(ThresholdRule::BySimulation),
                    target: Some("a".to_owned()),
                    ..LearnerOptions::default()
                };
                // The first report only opens the stage. The second comes from within a job.
                let reports = AtomicUsize::new(0);
                let callback = |progress: Progress| {
                    if progress.stage != stage || reports.fetch_add(1, Ordering::Relaxed) == 0 {
                        return ControlFlow::Continue(());
                    }
                    assert_eq!(progress.done, 0, "{method:?} {stage}");
                    ControlFlow::Break(())
                };
                let threads = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
                let result = threads.install(|| learn(&table, &options, Monitor::new(&callback)));
                assert!(matches!(result, Err(LearnError::Cancelled(_))), "{method:?} {stage}");
            }
        }
    }
}
