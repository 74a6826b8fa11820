//! Sharing jobs among threads that each keep a costly state, such as a cache.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

/// A copy of a worker for each further thread. The default has none.
#[derive(Clone, Debug)]
pub struct WorkerPool<W>(Vec<W>);

impl<W> Default for WorkerPool<W> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<W: Clone + Send> WorkerPool<W> {
    /// Has no helpers where the threads are already busy, as within a bootstrap.
    pub fn new(worker: &W, most_jobs: usize) -> Self {
        let is_busy = rayon_core::current_thread_has_pending_tasks() == Some(true);
        Self(
            (1..rayon::current_num_threads().min(most_jobs))
                .filter(|_| !is_busy)
                .map(|_| worker.clone())
                .collect(),
        )
    }

    /// The copies.
    pub fn helpers(&self) -> &[W] {
        &self.0
    }

    /// The result of each job, in order. It must not depend on who does the job.
    pub fn map<R: Send, E: Send>(
        &mut self,
        worker: &mut W,
        jobs: usize,
        work: impl Fn(&mut W, usize) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        if self.0.is_empty() || jobs < 2 {
            return (0..jobs).map(|job| work(worker, job)).collect();
        }
        let next = AtomicUsize::new(0);
        let share = |own: &mut W| {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&job| job < jobs);
            taken
                .map(|job| {
                    Ok((job, work(own, job).inspect_err(|_| next.store(jobs, Ordering::Relaxed))?))
                })
                .collect::<Result<Vec<_>, E>>()
        };
        let workers: Vec<_> = [worker].into_iter().chain(&mut self.0).collect();
        let shares = workers.into_par_iter().map(share).collect::<Result<Vec<_>, E>>()?;
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_by_key(|&(job, _)| job);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
