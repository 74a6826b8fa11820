use synod_data::{Index, Monitor, ln_sum_exp};
use synod_graph::Knowledge;
use synod_prior::ArcPrior;
use synod_score::{Score, Scorer, StructurePrior, Uniform};
use synod_search::{Posterior, SamplerOptions, Search, TabuOptions};
use synod_testkit::{assert_all_close, assert_close, simulate};

use super::*;

const BDEU: Score = Score::Bdeu { ess: 1.0 };

fn ln_posteriors(
    nodes: usize,
    scorer: &mut Scorer<'_>,
    prior: &dyn StructurePrior,
) -> Vec<(Dag, f64)> {
    let mut joint = prior.joint();
    let mut all = Vec::new();
    Dag::for_each(nodes, |dag| {
        let ln_prior = dag.arcs().map(|(a, b)| prior.ln_arc(a, b)).sum::<f64>()
            + joint.as_mut().map_or(0.0, |joint| joint.ln_weight(&dag.into()));
        all.push((dag.clone(), scorer.graph(dag) + ln_prior));
    });
    all
}

#[test]
fn enumeration_and_search_agree_with_brute_force() {
    let (none, mut optimal) = (Constraints::none(5), 0);
    for seed in 0..10 {
        let index = Index::new(&simulate(5, 60, seed).1);
        let features = FeaturePrior::new(random_beliefs(5, seed), &none, 1).unwrap();
        let arcs = ArcPrior::heckerman(&random_dag(5, 2, 5, seed + 50), 0.1, 1);
        for prior in [&features as &dyn StructurePrior, &arcs] {
            let mut scorer = Scorer::new(&index, BDEU).unwrap();
            let all = ln_posteriors(5, &mut scorer, prior);
            let ln_sum = |has: &dyn Fn(&Dag) -> bool| {
                ln_sum_exp(
                    &all.iter()
                        .filter(|(dag, _)| has(dag))
                        .map(|&(_, score)| score)
                        .collect::<Vec<_>>(),
                )
            };
            let exact = Posterior::exact(Some(&mut scorer), prior, &none);
            assert_close(
                exact.arcs[1][3],
                libm::exp(ln_sum(&|dag| dag.has_arc(1, 3)) - ln_sum(&|_| true)),
                1e-9,
            );

            let found = Search::Tabu(TabuOptions::default())
                .run_with_prior(&mut scorer, prior, &none, Monitor::default())
                .unwrap();
            let &(_, expected) = all.iter().find(|(dag, _)| *dag == found.dag).unwrap();
            assert_close(found.score, expected, 1e-9);
            optimal += usize::from(all.iter().all(|&(_, score)| score < found.score + 1e-6));
        }
    }
    assert!(optimal >= 17, "{optimal} of 20");
}

#[test]
fn chains_agree_with_enumeration() {
    let mut knowledge = Knowledge::default();
    knowledge.require = vec![(0, 1)];
    knowledge.roots = vec![4];
    knowledge.max_parents = Some(2);
    let (none, limited) = (Constraints::none(5), Constraints::new(&names(5), &knowledge).unwrap());
    let (soft, certain) = (
        FeaturePrior::new(random_beliefs(5, 7), &none, 1).unwrap(),
        prior(5, &[(Feature::Ancestor(0, 3), f64::INFINITY), (Feature::Arc(0, 3), 0.0)], 1),
    );
    let cases: [(&dyn StructurePrior, _, _); 5] = [
        (&Uniform, &none, 20),
        (&Uniform, &none, 5000),
        (&Uniform, &limited, 200),
        (&soft, &none, 100),
        (&certain, &none, 100),
    ];
    for (seed, (prior, constraints, rows)) in (0..).zip(cases) {
        let index = Index::new(&simulate(5, rows, seed).1);
        let mut scorer = Scorer::new(&index, BDEU).unwrap();
        let exact = Posterior::exact(Some(&mut scorer), prior, constraints);
        let sampled = Posterior::sampled(
            &mut scorer,
            prior,
            constraints,
            SamplerOptions::new(1),
            Monitor::default(),
        )
        .unwrap();
        assert_all_close(
            &[sampled.arcs, sampled.features].concat().concat(),
            &[exact.arcs, exact.features].concat().concat(),
            0.02,
        );
    }
}

#[test]
fn draws_from_a_prior_on_arcs_agree_with_enumeration() {
    let (prior, none) =
        (ArcPrior::heckerman(&random_dag(5, 2, 5, 1), 0.3, 1), Constraints::none(5));
    let drawn = Posterior::of_draws(&prior.draw(&none, 4000, 1), &prior, 5);
    assert_all_close(
        &drawn.arcs.concat(),
        &Posterior::exact(None, &prior, &none).arcs.concat(),
        0.03,
    );
}
