//! Effects on simulated studies whose answer is known.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use synod_causal::{Assumptions, Effect, EffectError, EffectNote, EffectOptions, estimate_effect};
use synod_data::{Column, Monitor, Table, normal_quantile, random_stream};
use synod_graph::{Edge, Pdag};
use synod_infer::logistic;
use synod_testkit::assert_close;

/// The columns, in the order that a table gives them.
const NAMES: [&str; 6] = ["a", "b", "collider", "mediator", "x", "y"];
const A: usize = 0;
const B: usize = 1;
const COLLIDER: usize = 2;
const MEDIATOR: usize = 3;
const X: usize = 4;
const Y: usize = 5;
const ARCS: [(usize, usize); 9] = [
    (A, X),
    (B, X),
    (A, Y),
    (B, Y),
    (X, MEDIATOR),
    (MEDIATOR, Y),
    (X, Y),
    (X, COLLIDER),
    (Y, COLLIDER),
];

/// Two confounders, of which `a` is recorded on a skewed scale, a mediator and a collider.
#[derive(Clone, Copy)]
struct Study {
    rows: usize,
    confounding: f64,
    /// The total effect on the mean or the log odds. Half of it goes through the mediator.
    effect: f64,
    /// How much the effect grows with `b`, and how much the square of `b` adds to both `x` and `y`.
    interaction: f64,
    curve: f64,
    /// How much the product of `a` and `b` adds to both.
    product: f64,
    has_dose: bool,
    has_event: bool,
    /// The share of `b` that is missing where the outcome is high.
    gaps: f64,
    /// The share of the outcome that is missing where `b` is high.
    dropout: f64,
}

const USUAL: Study = Study {
    rows: 400,
    confounding: 1.0,
    effect: 1.0,
    interaction: 0.0,
    curve: 0.0,
    product: 0.0,
    has_dose: false,
    has_event: false,
    gaps: 0.0,
    dropout: 0.0,
};

fn normal(rng: &mut ChaCha8Rng) -> f64 {
    normal_quantile(rng.random_range(1e-9..1.0))
}

impl Study {
    /// One row, and its expected outcome.
    fn person(&self, forced: Option<f64>, rng: &mut ChaCha8Rng) -> ([f64; 6], f64) {
        let [a, b, of_dose, of_mediator, of_outcome, of_collider] = [(); 6].map(|()| normal(rng));
        let [for_exposure, for_event, for_dropout]: [f64; 3] = rng.random();
        let pull = self.confounding * (0.8 * a + 0.6 * b)
            + self.curve * (b * b - 1.0)
            + self.product * a * b;
        let natural =
            if self.has_dose { pull + of_dose } else { f64::from(for_exposure < logistic(pull)) };
        let x = forced.unwrap_or(natural);
        let mediator = x + of_mediator;
        let signal = pull + 0.5 * self.effect * (x + mediator) + self.interaction * x * b;
        let (y, expected) = if self.has_event {
            (f64::from(for_event < logistic(signal - 1.0)), logistic(signal - 1.0))
        } else {
            (signal + of_outcome, signal)
        };
        let b = if y > 0.5 && rng.random_bool(self.gaps) { f64::NAN } else { b };
        let recorded = if for_dropout < self.dropout && b > 0.0 { f64::NAN } else { y };
        ([libm::exp(a), b, x + y + of_collider, mediator, x, recorded], expected)
    }

    fn table(&self, seed: u64) -> Table {
        let mut rng = random_stream(seed, "test study", 0);
        let rows: Vec<_> = (0..self.rows).map(|_| self.person(None, &mut rng).0).collect();
        let column = |node: usize| {
            let values = rows.iter().map(|row| row[node]);
            if node == X && !self.has_dose || node == Y && self.has_event {
                return Column::of_labels(
                    NAMES[node],
                    values.map(|value| ["0", "1"][value as usize]),
                );
            }
            Column::numeric(NAMES[node], values.collect())
        };
        Table::new((0..NAMES.len()).map(column).collect::<Result<_, _>>().unwrap()).unwrap()
    }

    /// The expected outcome with the exposure at 0 and at 1.
    fn truth(&self) -> [f64; 2] {
        [0.0, 1.0].map(|dose| {
            let mut rng = random_stream(0, "test truth", 0);
            let complete = Self { gaps: 0.0, ..*self };
            (0..40_000).map(|_| complete.person(Some(dose), &mut rng).1).sum::<f64>() / 40_000.0
        })
    }

    fn estimate(&self, assumptions: &Assumptions, seed: u64) -> Result<Effect, EffectError> {
        let mut options = EffectOptions::new("x", "y");
        (options.from, options.to) = (Some("0".to_owned()), Some("1".to_owned()));
        estimate_effect(&self.table(seed), &options, assumptions, Monitor::default())
    }

    /// Asserts that over so many `tables` the intervals cover at about 95%, and the estimates have no bias.
    #[track_caller]
    fn assert_calibrated(&self, assumptions: &Assumptions, tables: u64) -> Vec<Effect> {
        let [before, after] = self.truth();
        let effects: Vec<_> =
            (0..tables).map(|seed| self.estimate(assumptions, seed).unwrap()).collect();
        let mean_of =
            |part: &dyn Fn(&Effect) -> f64| effects.iter().map(part).sum::<f64>() / tables as f64;
        let covers = |effect: &Effect| {
            (effect.difference.low..effect.difference.high).contains(&(after - before))
        };
        let luck = 3.0 / (tables as f64).sqrt();
        assert_close(mean_of(&|effect| f64::from(covers(effect))), 0.95, 0.22 * luck);
        let error = mean_of(&|effect| effect.difference.high - effect.difference.low) / 3.92;
        assert_close(
            mean_of(&|effect| effect.difference.estimate),
            after - before,
            error * (luck + 0.1),
        );
        effects
    }
}

fn graph_of(arcs: &[(usize, usize)], undirected: &[(usize, usize)]) -> Assumptions {
    let edge = |&(from, to): &(usize, usize)| Edge {
        from,
        to,
        directed: !undirected.contains(&(from, to)),
    };
    let mut assumptions = Assumptions::default();
    assumptions.graph =
        Some(Pdag::from_edges(NAMES.len(), &arcs.iter().map(edge).collect::<Vec<_>>()));
    assumptions
}

fn true_graph() -> Assumptions {
    graph_of(&ARCS, &[])
}

fn tiers() -> Assumptions {
    let mut assumptions = Assumptions::default();
    assumptions.knowledge.tiers = vec![vec![A, B], vec![X], vec![MEDIATOR, Y], vec![COLLIDER]];
    assumptions
}

#[test]
fn without_an_effect_strong_confounding_leaves_zero_in_the_interval() {
    let study = Study { effect: 0.0, confounding: 1.5, ..USUAL };
    let effects = study.assert_calibrated(&tiers(), 100);
    assert!(effects.iter().all(|effect| effect.crude_low > 0.5));
    assert!(effects.iter().filter(|effect| effect.path_probability > 0.5).count() < 10);
}

#[test]
fn tiers_keep_a_mediator_and_a_collider_from_biasing_the_estimate() {
    for effect in USUAL.assert_calibrated(&tiers(), 40) {
        assert!(effect.adjustment_sets.iter().all(|set| set.variables == ["a", "b"]));
        assert!(effect.unsettled.is_empty() && effect.path_probability > 0.9);
    }
}

#[test]
fn intervals_cover_with_curves_interactions_doses_and_few_rows() {
    for study in [
        Study { curve: 0.4, ..USUAL },
        Study { product: 0.8, ..USUAL },
        Study { interaction: 0.8, ..USUAL },
        Study { has_dose: true, ..USUAL },
        Study { rows: 40, ..USUAL },
    ] {
        study.assert_calibrated(&true_graph(), 300);
    }
}

#[test]
fn risks_and_their_ratio_are_covered() {
    let study = Study { has_event: true, ..USUAL };
    let [before, after] = study.truth();
    let effects = study.assert_calibrated(&true_graph(), 300);
    let ratios = effects.iter().filter_map(|effect| effect.risk_ratio);
    let covered =
        ratios.filter(|ratio| (ratio.low..ratio.high).contains(&(after / before))).count();
    assert!((274..=295).contains(&covered), "{covered}");
    assert_close(effects.iter().map(|effect| effect.baseline).sum::<f64>() / 300.0, before, 0.01);
}

#[test]
fn gaps_that_depend_on_the_outcome_bias_nothing() {
    let study = Study { gaps: 0.5, rows: 250, ..USUAL };
    let effects = study.assert_calibrated(&true_graph(), 40);
    assert!(matches!(effects[0].notes[..], [EffectNote::Imputed { .. }, ..]));
}

#[test]
fn missing_outcomes_do_not_erase_an_interaction() {
    let study = Study { dropout: 0.7, interaction: 1.5, rows: 250, ..USUAL };
    let effects = study.assert_calibrated(&true_graph(), 30);
    assert!(effects[0].notes.iter().any(|note| matches!(note, EffectNote::OutcomePredicted(_))));
}

#[test]
fn an_open_direction_gives_both_readings_and_an_order_settles_it() {
    let study = Study { confounding: 0.0, ..USUAL };
    let mut open = graph_of(&[(X, Y)], &[(X, Y)]);
    let effect = study.estimate(&open, 1).unwrap();
    let [doubt] = &effect.unsettled[..] else { panic!("{effect:?}") };
    assert_eq!((doubt.before.share, doubt.before.difference.estimate), (0.5, 0.0));
    assert_close(doubt.after.difference.estimate, effect.crude, 1e-3);
    assert_eq!((effect.difference.low, effect.path_probability), (0.0, 0.5));

    open.orientations.push((X, Y));
    let settled = study.estimate(&open, 1).unwrap();
    assert!(settled.unsettled.is_empty());
    assert_close(settled.difference.high, doubt.after.difference.high, 1e-9);
}

#[test]
fn learned_graphs_that_put_the_outcome_first_never_give_an_interval_of_no_width() {
    let options = EffectOptions::new("collider", "y");
    let table = Study { rows: 2000, ..USUAL }.table(1);
    let effect =
        estimate_effect(&table, &options, &Assumptions::default(), Monitor::default()).unwrap();
    let doubt = &effect.unsettled[0];
    assert!(doubt.variable == "y" && doubt.before.share > 0.9, "{doubt:?}");
    assert!(effect.difference.estimate < 0.1 * doubt.after.difference.estimate);
    assert!(
        effect.difference.low == 0.0 && effect.difference.high > doubt.after.difference.estimate
    );
}

#[test]
fn a_variable_that_may_be_confounder_or_mediator_is_named() {
    let study = Study { confounding: 0.0, effect: 2.0, ..USUAL };
    let open = graph_of(&[(X, MEDIATOR), (MEDIATOR, Y), (X, Y)], &[(X, MEDIATOR)]);
    let effect = study.estimate(&open, 1).unwrap();
    let [doubt] = &effect.unsettled[..] else { panic!("{effect:?}") };
    assert_eq!(doubt.variable, "mediator");
    assert_close(doubt.before.difference.estimate, 1.0, 0.35);
    assert_close(doubt.after.difference.estimate, 2.0, 0.45);
}

#[test]
fn poor_overlap_is_flagged_and_ordinary_confounding_is_not() {
    for has_dose in [false, true] {
        let is_flagged = |confounding| {
            let notes =
                Study { confounding, has_dose, ..USUAL }.estimate(&true_graph(), 1).unwrap().notes;
            notes.iter().any(|note| matches!(note, EffectNote::PoorOverlap(_)))
        };
        assert!(is_flagged(4.0) && !is_flagged(0.8));
    }
}

#[test]
fn a_latent_confounder_is_refused_unless_a_measured_variable_blocks_it() {
    for mut assumptions in [true_graph(), tiers()] {
        assumptions.latent = vec![("u".to_owned(), vec![X, Y])];
        let refusal = USUAL.estimate(&assumptions, 1);
        assert!(
            matches!(refusal, Err(EffectError::NoValidSet { path, .. }) if path == ["x", "u", "y"])
        );
        assumptions.latent[0].1 = vec![A, Y];
        assert_eq!(
            USUAL.estimate(&assumptions, 1).unwrap().adjustment_sets[0].variables,
            ["a", "b"]
        );
    }
}
