//! Choosing where to cut a numeric column.

/// Cuts that divide `values` into at most `bins` groups, as equal in size as ties allow.
///
/// Each cut is an observed value above the smallest, so no bin is empty. NaN is a gap.
pub fn quantile_cuts(values: &[f64], bins: usize) -> Vec<f64> {
    let mut sorted: Vec<_> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_by(f64::total_cmp);
    let mut cuts = Vec::new();
    let mut rest = &sorted[..];
    // Sharing out what is left keeps the later bins even after a heap of ties, such as zeros.
    for bins_left in (2..=bins.min(sorted.len())).rev() {
        let ideal = (rest.len() + bins_left / 2) / bins_left;
        let Some(&value) = rest.get(ideal) else { break };
        let around = [rest.partition_point(|&x| x < value), rest.partition_point(|&x| x <= value)];
        let inside = around.into_iter().filter(|place| (1..rest.len()).contains(place));
        let Some(place) = inside.min_by_key(|place| place.abs_diff(ideal)) else { break };
        rest = &rest[place..];
        cuts.push(rest[0]);
    }
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_are_even_and_never_empty() {
        assert_eq!(
            quantile_cuts(&[9.0, 1.0, 2.0, 3.0, f64::NAN, 4.0, 5.0, 6.0, 7.0, 8.0], 3),
            [4.0, 7.0]
        );
        assert_eq!(
            quantile_cuts(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0], 3),
            [1.0, 3.0]
        );
        assert_eq!(quantile_cuts(&[1.0, 5.0, 5.0, 5.0], 4), [5.0]);
        assert_eq!(quantile_cuts(&[2.0, 2.0], 3), []);
    }
}
