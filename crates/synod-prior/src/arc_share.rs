//! The exact probability of an arc under a prior that treats all arcs alike.

/// The step in the logarithm of the factor by which the derivative is taken.
const STEP: f64 = 1e-4;

/// The probability of any one arc among so many `nodes`, if a DAG in which none has more than `max_parents`
/// weighs exp(`ln_factor` × arcs).
pub fn arc_share(nodes: usize, ln_factor: f64, max_parents: usize) -> f64 {
    let ln_total = |ln_factor: f64| ln_total_weight(nodes, libm::exp(ln_factor), max_parents);
    let expected_arcs = (ln_total(ln_factor + STEP) - ln_total(ln_factor - STEP)) / (2.0 * STEP);
    expected_arcs / (nodes * (nodes - 1)) as f64
}

/// Sums over DAGs a layer at a time: each node of a new layer has a parent in the layer before.
fn ln_total_weight(nodes: usize, factor: f64, max_parents: usize) -> f64 {
    let parent_sets = |candidates: usize| -> f64 {
        let of_size =
            |size: usize| libm::exp(ln_choose(candidates, size)) * factor.powi(size as i32);
        (0..=candidates.min(max_parents)).map(of_size).sum()
    };
    let parent_sets: Vec<_> = (0..nodes).map(parent_sets).collect();
    // For each number of nodes, the weight of their DAGs by the size of the last layer, from 1.
    let mut ln_weights = vec![Vec::new()];
    for total in 1..=nodes {
        let with_last_layer = |size: usize| {
            let placed = total - size;
            let after_layer = |(earlier_size, ln_weight): (usize, &f64)| {
                let choices = parent_sets[placed] - parent_sets[placed - earlier_size];
                ln_weight + size as f64 * libm::log(choices.max(0.0))
            };
            let terms: Vec<_> = (1..).zip(&ln_weights[placed]).map(after_layer).collect();
            if placed == 0 { 0.0 } else { ln_choose(total, size) + ln_sum(&terms) }
        };
        let by_last_layer: Vec<_> = (1..=total).map(with_last_layer).collect();
        ln_weights.push(by_last_layer);
    }
    ln_sum(&ln_weights[nodes])
}

fn ln_choose(all: usize, some: usize) -> f64 {
    let ln_factorial = |number: usize| libm::lgamma(number as f64 + 1.0);
    ln_factorial(all) - ln_factorial(some) - ln_factorial(all - some)
}

fn ln_sum(logarithms: &[f64]) -> f64 {
    let largest = logarithms.iter().copied().fold(f64::MIN, f64::max);
    largest + libm::log(logarithms.iter().map(|value| libm::exp(value - largest)).sum())
}

#[cfg(test)]
mod tests {
    use super::arc_share;

    #[test]
    fn it_matches_the_dags_on_three_nodes_counted_by_hand() {
        // There are 1, 6, 12 and 6 with 0 to 3 arcs. With one parent at most, 1, 6 and 9.
        let share = |counts: &[f64], factor: f64| {
            let weights =
                || (0..).zip(counts).map(|(arcs, count)| (arcs, count * factor.powi(arcs)));
            let arcs: f64 = weights().map(|(arcs, weight)| f64::from(arcs) * weight).sum();
            arcs / weights().map(|(_, weight)| weight).sum::<f64>() / 6.0
        };
        for factor in [1.0, 0.05] {
            let ln_factor = libm::log(factor);
            assert!(
                (arc_share(3, ln_factor, 9) - share(&[1.0, 6.0, 12.0, 6.0], factor)).abs() < 1e-8
            );
            assert!((arc_share(3, ln_factor, 1) - share(&[1.0, 6.0, 9.0], factor)).abs() < 1e-8);
        }
        assert_eq!(arc_share(3, 0.0, 0), 0.0);
    }
}
