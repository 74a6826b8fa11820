//! Small symmetric matrices, and solving with them.

use synod_data::dot;

/// A symmetric matrix, of which only the lower triangle is kept.
#[derive(Clone, Debug)]
pub struct Symmetric {
    /// Row `i` has `i + 1` entries.
    rows: Vec<Vec<f64>>,
}

impl Symmetric {
    pub(crate) fn zeros(size: usize) -> Self {
        Self { rows: (1..=size).map(|length| vec![0.0; length]).collect() }
    }

    /// The entry in row `a` and column `b`.
    pub fn get(&self, a: usize, b: usize) -> f64 {
        self.rows[a.max(b)][a.min(b)]
    }

    /// Adds `value` to an entry, and so to its mirror image.
    pub(crate) fn add(&mut self, a: usize, b: usize, value: f64) {
        self.rows[a.max(b)][a.min(b)] += value;
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        for (entry, term) in sum.rows.iter_mut().flatten().zip(other.rows.iter().flatten()) {
            *entry += term;
        }
        sum
    }

    pub(crate) fn scaled(&self, factor: f64) -> Self {
        let scale = |row: &Vec<f64>| row.iter().map(|entry| entry * factor).collect();
        Self { rows: self.rows.iter().map(scale).collect() }
    }

    /// The product with a vector.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let entry = |row| vector.iter().enumerate().map(|(at, x)| self.get(row, at) * x).sum();
        (0..vector.len()).map(entry).collect()
    }

    /// The matrix of the `kept` rows and columns.
    pub(crate) fn select(&self, kept: &[usize]) -> Self {
        let row =
            |(place, &a): (usize, &usize)| kept[..=place].iter().map(|&b| self.get(a, b)).collect();
        Self { rows: kept.iter().enumerate().map(row).collect() }
    }

    /// The Cholesky factor. The matrix must be positive definite, which a prior on every parameter ensures.
    pub(crate) fn factor(mut self) -> Factor {
        for row in 0..self.rows.len() {
            let (above, rest) = self.rows.split_at_mut(row);
            let entries = &mut rest[0];
            for (column, earlier) in above.iter().enumerate() {
                let explained = dot(&entries[..column], &earlier[..column]);
                entries[column] = (entries[column] - explained) / earlier[column];
            }
            // Rounding can leave a nearly redundant parameter with no variance of its own.
            let left = entries[row] - dot(&entries[..row], &entries[..row]);
            entries[row] = left.max(1e-12 * entries[row]).max(1e-100).sqrt();
        }
        Factor { rows: self.rows }
    }
}

/// The lower triangle L of a matrix L Lᵀ.
#[derive(Clone, Debug)]
pub(crate) struct Factor {
    rows: Vec<Vec<f64>>,
}

impl Factor {
    /// The `x` for which the matrix times `x` is `vector`.
    pub(crate) fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let mut x = vector.to_vec();
        for (row, entries) in self.rows.iter().enumerate() {
            x[row] = (x[row] - dot(&entries[..row], &x[..row])) / entries[row];
        }
        for (row, entries) in self.rows.iter().enumerate().rev() {
            x[row] /= entries[row];
            let (earlier, solved) = x.split_at_mut(row);
            for (value, entry) in earlier.iter_mut().zip(entries) {
                *value -= entry * solved[0];
            }
        }
        x
    }

    pub(crate) fn ln_determinant(&self) -> f64 {
        let diagonal = self.rows.iter().enumerate().map(|(row, entries)| entries[row]);
        2.0 * diagonal.map(libm::log).sum::<f64>()
    }

    pub(crate) fn inverse(&self) -> Symmetric {
        let size = self.rows.len();
        let mut rows = Vec::new();
        for row in 0..size {
            let mut unit = vec![0.0; size];
            unit[row] = 1.0;
            let mut entries = self.solve(&unit);
            entries.truncate(row + 1);
            rows.push(entries);
        }
        Symmetric { rows }
    }
}
