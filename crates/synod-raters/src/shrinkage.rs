//! How far each rater's errors are drawn towards a simpler model, chosen by what predicts their answers.

/// Each is the number of answers with which the simpler model counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shrinkage {
    /// Draws a row of a rater's matrix towards their overall habits.
    pub(crate) row: f64,
    /// Draws those habits towards their school's.
    pub(crate) rater: f64,
    /// For each state, draws a school's mix-ups towards the other schools', and those towards even shares.
    pub(crate) mix_ups: f64,
}

/// The choices for each, from the simplest model on.
const ROW: [f64; 4] = [1000.0, 40.0, 10.0, 3.0];
const RATER: [f64; 4] = [1000.0, 80.0, 20.0, 5.0];
const MIX_UPS: [f64; 4] = [1000.0, 16.0, 4.0, 1.0];
/// A freer choice must gain so much log likelihood.
const LEAST_GAIN: f64 = 1.0;

impl Shrinkage {
    /// Raters who are all alike, so that the labels are those of a vote.
    pub(crate) const SIMPLEST: Self = Self { row: ROW[0], rater: RATER[0], mix_ups: MIX_UPS[0] };

    /// Chooses each part in turn by its `score`, a log likelihood.
    pub(crate) fn improved(self, score: impl Fn(Self) -> f64) -> Self {
        let best_of = |choices: [Self; 4]| {
            let mut best = (choices[0], score(choices[0]));
            for &choice in &choices[1..] {
                let found = score(choice);
                if found > best.1 + LEAST_GAIN {
                    best = (choice, found);
                }
            }
            best.0
        };
        let so_far = best_of(RATER.map(|rater| Self { rater, ..self }));
        let so_far = best_of(MIX_UPS.map(|mix_ups| Self { mix_ups, ..so_far }));
        best_of(ROW.map(|row| Self { row, ..so_far }))
    }
}
