//! Divergences, pools, K-means and the map, against closed forms and brute force.

use nalgebra::DMatrix;
use rand::RngExt;
use synod_data::{Column, Monitor, Variable, random_stream};
use synod_experts::{Distribution, Pool, School, association, cluster, principal_components};
use synod_testkit::{assert_all_close, assert_close};

fn random_points(count: usize, outcomes: usize, seed: u64) -> Vec<Distribution> {
    let mut rng = random_stream(seed, "points", 0);
    (0..count)
        .map(|_| {
            Distribution::from_ln_weights(
                (0..outcomes).map(|_| 6.0 * rng.random::<f64>()).collect(),
            )
        })
        .collect()
}

#[test]
fn divergence_has_its_closed_forms() {
    let [heads, tails, fair] =
        [[1.0, 0.0], [0.0, 1.0], [0.5, 0.5]].map(|p| Distribution::from_weights(&p));
    assert_close(heads.divergence(&tails), 1.0, 1e-15);
    assert_close(heads.divergence(&fair), 1.5 - 0.75 * libm::log2(3.0), 1e-15);
    assert_eq!(fair.divergence(&fair), 0.0);
}

#[test]
fn pools_are_the_two_means() {
    let members = [[0.9, 0.1], [0.5, 0.5]].map(|p| Distribution::from_weights(&p));
    assert_all_close(Pool::Linear.of(&members).probabilities(), &[0.7, 0.3], 1e-15);
    assert_all_close(Pool::Logarithmic.of(&members).probabilities(), &[0.75, 0.25], 1e-15);
    let opposed = [[1.0, 0.0], [0.0, 1.0]].map(|p| Distribution::from_weights(&p));
    assert_all_close(Pool::Logarithmic.of(&opposed).probabilities(), &[0.5, 0.5], 1e-15);
}

#[test]
fn k_means_finds_the_best_of_all_partitions() {
    for seed in 0..24 {
        let (points, pool) =
            (random_points(9, 6, seed), [Pool::Logarithmic, Pool::Linear][seed as usize % 2]);
        let cost = |set: usize| {
            let members =
                || (0..9).filter(move |point| set >> point & 1 == 1).map(|point| &points[point]);
            let centre = pool.of(members());
            members().map(|member| member.divergence(&centre)).sum()
        };
        let costs: Vec<f64> = (0..512).map(cost).collect();
        let pairs = (1..512)
            .flat_map(|a| (1..512).map(move |b| (a, b)))
            .filter(|(a, b)| a & b == 0 && a | b != 511);
        let best = pairs
            .map(|(a, b)| costs[a] + costs[b] + costs[511 - a - b])
            .fold(f64::INFINITY, f64::min);
        let schools = cluster(&points, 3, pool, seed, Monitor::default()).unwrap();
        assert_close(schools.iter().map(School::objective).sum(), best, 1e-9);
        assert!(schools.is_sorted_by(|a, b| a.members.len() >= b.members.len()));
    }
}

#[test]
fn identical_experts_still_fill_every_cluster() {
    let points = vec![Distribution::from_weights(&[1.0, 2.0]); 4];
    let schools = cluster(&points, 4, Pool::Logarithmic, 1, Monitor::default()).unwrap();
    assert!(schools.iter().all(|school| school.members.len() == 1 && school.objective() == 0.0));
    assert!(principal_components(&points, 3).is_empty());
    assert!(
        cluster(&points, 5, Pool::Logarithmic, 1, Monitor::default())
            .unwrap_err()
            .to_string()
            .contains("1 to 4")
    );
}

#[test]
fn components_equal_a_full_singular_value_decomposition() {
    for (count, outcomes) in [(40, 100), (60, 20), (3, 9), (9, 2)] {
        let points = random_points(count, outcomes, 1);
        let raw =
            DMatrix::from_fn(count, outcomes, |row, column| points[row].probabilities()[column]);
        let centred = DMatrix::from_fn(count, outcomes, |row, column| {
            raw[(row, column)] - raw.column(column).mean()
        });
        let svd = centred.clone().svd(false, true);
        let components = principal_components(&points, 3);
        assert_eq!(components.len(), 3.min(count - 1).min(outcomes - 1));
        for (number, component) in components.iter().enumerate() {
            assert_close(
                component.variance,
                svd.singular_values[number].powi(2) / centred.norm_squared(),
                1e-10,
            );
            let loadings = nalgebra::DVector::from_vec(component.loadings.clone());
            assert_close((svd.v_t.as_ref().unwrap().row(number) * &loadings)[0].abs(), 1.0, 1e-8);
            assert_all_close(&component.scores, (&centred * loadings).as_slice(), 1e-10);
        }
    }
}

#[test]
fn covariates_get_the_exact_permutation_p() {
    let points: Vec<_> =
        (0..8).map(|expert| Distribution::from_weights(&[1.0, [1.0, 9.0][expert / 4]])).collect();
    let schools = cluster(&points, 2, Pool::Linear, 1, Monitor::default()).unwrap();
    // Fisher's lady tasting tea: 3 of 4 right has the two-sided p 34/70.
    let country = Column::categorical(
        Variable::new("country", ["a", "b"]).unwrap(),
        vec![0, 0, 0, 1, 0, 1, 1, 1],
    )
    .unwrap();
    let found = association(&country, &schools, 1);
    assert_close(found.strength, 0.5, 1e-12);
    assert_close(found.p, 34.0 / 70.0, 0.02);
    let age =
        Column::numeric("age", vec![1.0, 2.0, 3.0, f64::NAN, 5.0, 6.0, 7.0, f64::NAN]).unwrap();
    let found = association(&age, &schools, 1);
    assert_close(found.strength, (24.0_f64 / 28.0).sqrt(), 1e-12);
    assert_close(found.p, 2.0 / 20.0, 0.01);
}
