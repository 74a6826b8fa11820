//! Repeating a learner on resamples of the rows.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use synod_data::{Index, Table, random_stream};

use crate::votes::Votes;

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
        // Sorting makes the resamples independent of the order of the table's rows.
        let sorted_rows = table.sorted_rows();
        let learn_replicate = |&replicate: &usize| {
            let rows = self.resample(&sorted_rows, replicate);
            learn(&Index::of_rows(table, &rows))
        };
        replicates
            .par_iter()
            .with_max_len(1)
            .map(learn_replicate)
            .try_reduce(Votes::default, |sum, votes| Ok(sum.joined(votes)))
    }

    /// The rows of one replicate.
    fn resample(&self, rows: &[usize], replicate: usize) -> Vec<usize> {
        let mut rng = random_stream(self.seed, "bootstrap", replicate);
        let Some(share) = self.subsample else {
            return rows.iter().map(|_| rows[rng.random_range(0..rows.len())]).collect();
        };
        let size = ((share * rows.len() as f64).round() as usize).max(1);
        let mut rows = rows.to_vec();
        let (chosen, _) = rows.partial_shuffle(&mut rng, size);
        chosen.to_vec()
    }
}
