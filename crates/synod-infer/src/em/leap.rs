//! Leaping ahead along the path of EM, by Varadhan and Roland's (2008) squared extrapolation.

/// A leap stands for at most about twice so many rounds. Longer ones would stir up what has settled.
const LONGEST_LEAP: f64 = 8.0;

/// The expected counts that further rounds should reach, from those of three rounds in a row.
pub(super) fn leap(
    [first, second, third]: &[Vec<Vec<f64>>; 3],
    complete_counts: &[Vec<f64>],
) -> Vec<Vec<f64>> {
    // For each cell, the first step, and how the second differs from it.
    let steps = || {
        let cells = first.iter().flatten().zip(second.iter().flatten()).zip(third.iter().flatten());
        cells.map(|((a, b), c)| (b - a, (c - b) - (b - a)))
    };
    let squared_step: f64 = steps().map(|(step, _)| step * step).sum();
    let squared_bend: f64 = steps().map(|(_, bend)| bend * bend).sum();
    let length =
        (squared_step / squared_bend.max(f64::MIN_POSITIVE)).sqrt().clamp(1.0, LONGEST_LEAP);

    let mut ahead = third.clone();
    let cells = ahead.iter_mut().flatten().zip(complete_counts.iter().flatten());
    for ((count, complete), (step, bend)) in cells.zip(steps()) {
        let further = 2.0 * (length - 1.0) * step + (length * length - 1.0) * bend;
        // The part that comes from gaps must stay positive, as EM can never leave a probability of zero.
        *count += further.max(-0.9 * (*count - complete));
    }
    ahead
}
