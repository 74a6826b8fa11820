//! A count sketch: a random projection that shortens long vectors and nearly keeps their distances.

use rand::RngExt;
use rand::seq::SliceRandom;
use synod_data::random_stream;

/// Longer vectors are projected to this length, which keeps distances to within a few percent.
const MOST_DIMENSIONS: usize = 512;

pub(super) struct CountSketch {
    /// One for each coordinate of the long vector.
    targets: Vec<Target>,
}

/// The coordinate of the short vector to which a value is added, and with which sign.
struct Target {
    coordinate: usize,
    sign: f64,
}

impl CountSketch {
    /// The projection of vectors of this `length`. It is the same for every seed.
    pub(super) fn new(length: usize) -> Self {
        let mut rng = random_stream(0, "sketch", 0);
        let mut targets = Vec::with_capacity(length);
        for coordinate in 0..length {
            let sign = if rng.random() { 1.0 } else { -1.0 };
            targets.push(Target { coordinate: coordinate % MOST_DIMENSIONS, sign });
        }
        targets.shuffle(&mut rng);
        Self { targets }
    }

    pub(super) fn project(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut point = vec![0.0; self.targets.len().min(MOST_DIMENSIONS)];
        for (value, target) in values.into_iter().zip(&self.targets) {
            point[target.coordinate] += target.sign * value;
        }
        point
    }
}
