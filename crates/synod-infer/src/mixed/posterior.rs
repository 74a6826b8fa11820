//! A posterior as weighted points, and what can be read from it.

use synod_data::ln_sum_exp;

use super::network::MixedNetwork;

/// Draws come in so many independent batches, whose differences give the standard errors.
pub(super) const BATCHES: usize = 50;

/// The joint posterior of some variables of a [`MixedNetwork`].
#[derive(Clone, Debug)]
pub struct Posterior<'n> {
    network: &'n MixedNetwork,
    asked: Vec<usize>,
    /// For each variable asked about, its value at each point.
    columns: Vec<Vec<f64>>,
    /// They sum to 1.
    weights: Vec<f64>,
    /// In an integral, the width of the cell around each point on the scale of its one number.
    widths: Vec<f64>,
    /// `None` where the answer is exact.
    pub sampling: Option<Sampling>,
}

/// How a posterior was sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    /// The number of draws.
    pub draws: usize,
    /// How many unweighted draws they were worth, when weighted by the evidence.
    pub effective_draws: f64,
    /// Whether too few draws resembled the evidence for the answer and its errors to be trusted.
    pub is_rare: bool,
    /// The estimated log probability of evidence on states, if all of it was sampled.
    pub ln_evidence: f64,
}

/// The posterior of a number, in the user's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NumberSummary {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The median.
    pub median: f64,
    /// The lower end of the central 95% interval.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// The standard error of the mean, if it was sampled.
    pub standard_error: Option<f64>,
}

/// Points with log weights, on their way to a [`Posterior`].
pub(super) struct Points {
    asked: Vec<usize>,
    columns: Vec<Vec<f64>>,
    pub(super) ln_weights: Vec<f64>,
    pub(super) widths: Vec<f64>,
}

impl Points {
    pub(super) fn new(asked: &[usize]) -> Self {
        let columns = vec![Vec::new(); asked.len()];
        Self { asked: asked.to_vec(), columns, ln_weights: Vec::new(), widths: Vec::new() }
    }

    /// `values` has one for every node.
    pub(super) fn add(&mut self, values: &[f64], ln_weight: f64) {
        for (column, &node) in self.columns.iter_mut().zip(&self.asked) {
            column.push(values[node]);
        }
        self.ln_weights.push(ln_weight);
    }

    /// `None` if no point has any weight.
    pub(super) fn normalise(self, network: &MixedNetwork) -> Option<Posterior<'_>> {
        let ln_total = Some(ln_sum_exp(&self.ln_weights)).filter(|total| total.is_finite())?;
        let mut weights: Vec<_> =
            self.ln_weights.iter().map(|ln| libm::exp(ln - ln_total)).collect();
        // A very negative `ln_total` is rounded, which must not show in the sum.
        let total: f64 = weights.iter().sum();
        for weight in &mut weights {
            *weight /= total;
        }
        let Self { asked, columns, widths, .. } = self;
        Some(Posterior { network, asked, columns, weights, widths, sampling: None })
    }
}

impl Posterior<'_> {
    /// The probability of each combination of the states or bins of `nodes`, the last varying fastest. They
    /// must be among those asked about. Also gives the largest standard error, if the answer was sampled.
    pub fn table(&self, nodes: &[usize]) -> (Vec<f64>, Option<f64>) {
        let mut cell_of_point = vec![0; self.weights.len()];
        let mut cells = 1;
        for &node in nodes {
            let states = self.network.variables()[node].state_count();
            for (cell, &value) in cell_of_point.iter_mut().zip(self.column(node)) {
                *cell = *cell * states + self.network.state_of(node, value);
            }
            cells *= states;
        }
        let sum_over = |points: std::ops::Range<usize>| {
            let mut sums = vec![0.0; cells];
            for point in points {
                sums[cell_of_point[point]] += self.weights[point];
            }
            sums
        };
        let mut table = sum_over(0..self.weights.len());
        let total: f64 = table.iter().sum();
        for probability in &mut table {
            *probability /= total;
        }
        let error = self.sampling.map(|sampling| {
            let mut squares = vec![0.0; cells];
            for batch in self.batches() {
                let sums = sum_over(batch);
                let weight: f64 = sums.iter().sum();
                for ((square, sum), probability) in squares.iter_mut().zip(sums).zip(&table) {
                    *square += (sum - probability * weight).powi(2);
                }
            }
            // A state that no draw reached may still have about one draw's worth of probability.
            let unseen = (1.0 / sampling.effective_draws).min(0.5);
            standard_error(squares.into_iter().fold(0.0, f64::max)).max(unseen)
        });
        (table, error)
    }

    /// The distribution of `node` in the user's units, if it is numeric. It must have been asked about.
    pub fn number(&self, node: usize) -> Option<NumberSummary> {
        let scale = self.network.scale(node)?;
        let scores = self.column(node);
        let numbers: Vec<_> = scores.iter().map(|&score| scale.number(score)).collect();
        let weighted = || numbers.iter().zip(&self.weights);
        let is_constant = numbers.iter().all(|&number| number == numbers[0]);
        let mean =
            if is_constant { numbers[0] } else { weighted().map(|(x, weight)| x * weight).sum() };
        // In the column's own deviations, so that squares of huge numbers do not overflow.
        let unit = scale.deviation().max(f64::MIN_POSITIVE);
        let offset = |point: usize| numbers[point] / unit - mean / unit;
        let offset = |point: usize| if is_constant { 0.0 } else { offset(point) };
        let variance: f64 =
            (0..numbers.len()).map(|at| self.weights[at] * offset(at).powi(2)).sum();
        let standard_error = self.sampling.map(|_| {
            let batch_sum =
                |batch: std::ops::Range<usize>| batch.map(|at| self.weights[at] * offset(at));
            unit * standard_error(
                self.batches().map(|batch| batch_sum(batch).sum::<f64>().powi(2)).sum(),
            )
        });
        let [low, median, high] =
            self.quantiles(scores, [0.025, 0.5, 0.975]).map(|z| scale.number(z));
        Some(NumberSummary { mean, sd: unit * variance.sqrt(), median, low, high, standard_error })
    }

    /// The normal scores below which these ascending `shares` of the posterior lie.
    fn quantiles(&self, scores: &[f64], shares: [f64; 3]) -> [f64; 3] {
        let mut order = Vec::from_iter(0..scores.len());
        order.sort_unstable_by(|&a, &b| scores[a].total_cmp(&scores[b]).then(a.cmp(&b)));
        let varies = scores[order[0]] < scores[order[order.len() - 1]];
        let mut rank = 0;
        let mut below = 0.0;
        shares.map(|share| {
            while rank + 1 < order.len() && below + self.weights[order[rank]] < share {
                below += self.weights[order[rank]];
                rank += 1;
            }
            let point = order[rank];
            let width = self.widths.get(point).filter(|_| varies).map_or(0.0, |&width| width);
            let within = ((share - below) / self.weights[point]).clamp(0.0, 1.0);
            scores[point] + width * (within - 0.5)
        })
    }

    pub(super) fn effective_draws(&self) -> f64 {
        1.0 / self.weights.iter().map(|weight| weight * weight).sum::<f64>()
    }

    fn column(&self, node: usize) -> &[f64] {
        let place = self.asked.iter().position(|&asked| asked == node);
        &self.columns[place.expect("the node was asked about")]
    }

    fn batches(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let size = self.weights.len() / BATCHES;
        (0..BATCHES).map(move |batch| batch * size..(batch + 1) * size)
    }
}

/// From the sum over the batches of their squared shares of the error.
fn standard_error(squares: f64) -> f64 {
    (squares * BATCHES as f64 / (BATCHES - 1) as f64).sqrt()
}
