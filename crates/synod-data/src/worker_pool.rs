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
        if rayon_core::current_thread_has_pending_tasks() == Some(true) {
            return Self::default();
        }
        let threads = rayon::current_num_threads().min(most_jobs);
        Self((1..threads).map(|_| worker.clone()).collect())
    }

    /// The copies of the worker.
    pub fn helpers(&self) -> &[W] {
        &self.0
    }

    /// The result of each job, in order. It must not depend on which worker does the job.
    pub fn map<R: Send, E: Send>(
        &mut self,
        worker: &mut W,
        jobs: usize,
        work: impl Fn(&mut W, usize) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        if self.0.is_empty() || jobs < 2 {
            return (0..jobs).map(|job| work(worker, job)).collect();
        }
        let next_job = AtomicUsize::new(0);
        let take_jobs = |worker: &mut W| {
            let mut finished = Vec::new();
            loop {
                let job = next_job.fetch_add(1, Ordering::Relaxed);
                if job >= jobs {
                    return Ok(finished);
                }
                match work(worker, job) {
                    Ok(result) => finished.push((job, result)),
                    Err(error) => {
                        // Leaves no jobs for the other workers.
                        next_job.store(jobs, Ordering::Relaxed);
                        return Err(error);
                    }
                }
            }
        };
        let workers: Vec<_> = [worker].into_iter().chain(&mut self.0).collect();
        let by_worker = workers.into_par_iter().map(take_jobs).collect::<Result<Vec<_>, E>>()?;
        let mut results: Vec<_> = by_worker.into_iter().flatten().collect();
        results.sort_by_key(|&(job, _)| job);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
