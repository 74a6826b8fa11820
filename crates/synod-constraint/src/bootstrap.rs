//! Repeating a learner on resamples of the rows.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use synod_data::{Index, Table, random_stream};

use crate::Votes;

/// How rows are resampled. A replicate's rows depend on the seed and its number alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bootstrap {
    /// The seed.
    pub seed: u64,
    /// Takes this share of the rows without replacement, in place of as many rows with replacement.
    /// Duplicated rows inflate test statistics, so subsamples show fewer false edges.
    pub subsample: Option<f64>,
}

impl Bootstrap {
    /// The ordinary bootstrap.
    pub fn new(seed: u64) -> Self {
        Self { seed, subsample: None }
    }

    /// Runs `learn` on each of the numbered `replicates` of `table`, in parallel, and adds up the votes.
    pub fn run<E: Send>(
        &self,
        table: &Table,
        replicates: &[usize],
        learn: impl Fn(&Index) -> Result<Votes, E> + Sync,
    ) -> Result<Votes, E> {
        let sorted = table.sorted_rows();
        let one =
            |&replicate: &usize| learn(&Index::of_rows(table, &self.draw(&sorted, replicate)));
        replicates
            .par_iter()
            .map(one)
            .try_reduce(Votes::default, |some, more| Ok(some.joined(more)))
    }

    fn draw(&self, rows: &[usize], replicate: usize) -> Vec<usize> {
        let mut rng = random_stream(self.seed, "bootstrap", replicate);
        let Some(share) = self.subsample else {
            return rows.iter().map(|_| rows[rng.random_range(0..rows.len())]).collect();
        };
        let size = ((share * rows.len() as f64).round() as usize).max(1);
        rows.to_vec().partial_shuffle(&mut rng, size).0.to_vec()
    }
}
