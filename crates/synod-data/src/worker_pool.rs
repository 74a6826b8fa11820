//! Sharing jobs among threads that each keep a costly state, such as a cache.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// A job goes to the back of the queue about so many times.
const BREAKS_PER_JOB: usize = 12;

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

    /// The same, to be changed.
    pub fn helpers_mut(&mut self) -> &mut [W] {
        &mut self.0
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

    /// Calls `work` so many `turns` with each of `jobs`. The jobs queue for the threads, so that a few long ones
    /// end at about the same time. After an error, each other thread goes on until it meets one too.
    pub fn take_turns<J: Send, E: Send>(
        &mut self,
        worker: &mut W,
        jobs: &mut [J],
        turns: usize,
        work: impl Fn(&mut W, &mut J) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let threads = self.0.len() + 1;
        // Few changes of job keep the caches warm.
        let turns_at_once = if threads == 1 { turns } else { turns.div_ceil(BREAKS_PER_JOB) };
        let waiting = Mutex::new(VecDeque::from_iter(jobs.iter_mut().map(|job| (job, turns))));
        let next_after = |unfinished| {
            let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.extend(unfinished);
            waiting.pop_front()
        };
        let serve = |worker: &mut W, _| {
            let mut unfinished = None;
            while let Some((job, left)) = next_after(unfinished) {
                (0..left.min(turns_at_once)).try_for_each(|_| work(worker, job))?;
                unfinished = (left > turns_at_once).then(|| (job, left - turns_at_once));
            }
            Ok(())
        };
        self.map(worker, threads, serve).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_gets_all_its_turns_and_an_error_ends_them() {
        for (threads, turns) in [(1, 5), (2, 0), (2, 1), (3, 25), (8, 100)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let count_up_to = |limit: usize| {
                let mut jobs = [0; 4];
                let outcome = pool.install(|| {
                    WorkerPool::new(&(), 4).take_turns(&mut (), &mut jobs, turns, |(), job| {
                        *job += 1;
                        if *job > limit { Err(limit) } else { Ok(()) }
                    })
                });
                outcome.map(|()| jobs)
            };
            assert_eq!(count_up_to(turns), Ok([turns; 4]));
            assert_eq!(count_up_to(0).is_err(), turns > 0);
        }
    }
}
