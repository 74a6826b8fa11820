//! The log normaliser of a multinomial's maximum likelihood, which is the penalty of qNML.

use std::f64::consts::PI;

use foldhash::HashMap;

/// Up to these sizes the value is exact. They are bnlearn's, so that the two programs agree.
const MAX_EXACT_ROWS: u32 = 1000;
const MAX_EXACT_CATEGORIES: usize = 100;

/// A cache: for each number of rows seen, the exact regret for each number of categories.
#[derive(Clone, Debug, Default)]
pub(crate) struct Regret(HashMap<u32, Vec<f64>>);

impl Regret {
    pub(crate) fn of(&mut self, rows: u32, categories: f64) -> f64 {
        let n = f64::from(rows);
        if rows == 0 || categories <= 1.0 {
            0.0
        } else if rows <= MAX_EXACT_ROWS && categories <= MAX_EXACT_CATEGORIES as f64 {
            self.0.entry(rows).or_insert_with(|| exact(n))[categories as usize - 1]
        } else if rows > MAX_EXACT_ROWS && categories < 0.1 * n {
            // Each expansion overshoots where the other is the better one.
            for_many_rows(n, categories).min(for_any_ratio(n, categories))
        } else {
            for_any_ratio(n, categories)
        }
    }
}

/// The recurrence of Kontkanen and Myllymäki (2007), from Ramanujan's sum for two categories.
fn exact(n: f64) -> Vec<f64> {
    let mut term = 1.0;
    let mut series = 0.0;
    for k in 0..n as u32 {
        term *= 1.0 - f64::from(k) / n;
        series += term;
    }
    // `sums[k]` is the normaliser for `k + 1` categories.
    let mut sums = vec![1.0, 1.0 + series];
    for k in 1..MAX_EXACT_CATEGORIES - 1 {
        sums.push(sums[k] + n / k as f64 * sums[k - 1]);
    }
    sums.into_iter().map(libm::log).collect()
}

/// The expansion for `n` rows and far fewer categories `k` (Szpankowski, 1998).
fn for_many_rows(n: f64, k: f64) -> f64 {
    let ratio = k * libm::exp(libm::lgamma(0.5 * k) - libm::lgamma(0.5 * (k - 1.0))) / 3.0;
    let leading = 0.5 * ((k - 1.0) * libm::log(0.5 * n) + libm::log(PI)) - libm::lgamma(0.5 * k);
    leading
        + ratio * (2.0 / n).sqrt()
        + ((3.0 + k * (k - 2.0) * (2.0 * k + 1.0)) / 36.0 - ratio * ratio) / n
}

/// The expansion for any ratio of categories to rows (Szpankowski and Weinberger, 2012).
fn for_any_ratio(n: f64, categories: f64) -> f64 {
    let alpha = categories / n;
    let excess = 2.0 / alpha / (1.0 + (1.0 + 4.0 / alpha).sqrt());
    let c = 1.0 + excess;
    n * (libm::log(alpha) + (alpha + 2.0) * libm::log1p(excess) - 1.0 / c)
        - 0.5 * libm::log(c + 2.0 / alpha)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expansions_follow_the_recurrence() {
        for (categories, exact) in (1..).zip(exact(2500.0)) {
            assert!((Regret::default().of(2500, f64::from(categories)) - exact).abs() < 3e-3);
        }
    }
}
