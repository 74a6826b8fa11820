//! The refined method on planted schools, and agreement on published examples.

use synod_data::{Monitor, Table};
use synod_experts::{
    Agreement, Consensus, Ratings, RefinedOptions, SkipLogic, SkipRule, contrasts,
    network_consensus, overlap_between_schools, refined_consensus,
};
use synod_graph::{Constraints, Knowledge};
use synod_testkit::{
    Planted, assert_all_close, assert_close, random_dag, random_network, random_variables, table_of,
};

/// The rows of a planted panel that `keeps`, given the expert and the item.
fn ratings(panel: &Planted, seed: u64, keeps: impl Fn(usize, usize) -> bool) -> Ratings {
    let (table, labels) = (panel.table(seed), panel.labels());
    let rows: Vec<_> =
        (0..table.row_count()).filter(|row| keeps(row / panel.items, row % panel.items)).collect();
    let [raters, items] = labels
        .each_ref()
        .map(|labels| rows.iter().map(|&row| labels[row].as_str()).collect::<Vec<_>>());
    Ratings::new(&table.select(&rows), &raters, &items, SkipLogic::none(table.variables().unwrap()))
        .unwrap()
}

fn analyse(ratings: &Ratings, change: impl Fn(&mut RefinedOptions)) -> Consensus {
    let mut options = RefinedOptions::default();
    options.resamples = 0;
    change(&mut options);
    refined_consensus(
        ratings,
        &Constraints::none(ratings.table().columns().len()),
        &options,
        Monitor::default(),
    )
    .unwrap()
}

fn is_planted(consensus: &Consensus, schools: usize) -> bool {
    consensus.schools.len() == schools
        && consensus.schools.iter().all(|school| {
            school.members.iter().all(|member| member % schools == school.members[0] % schools)
        })
}

#[test]
fn planted_schools_are_found_narrow_and_wide() {
    let cases = [(1, 5), (2, 5), (3, 5), (5, 5), (1, 16), (3, 16)];
    for (seed, (schools, attributes)) in (0..).zip(cases) {
        let panel = Planted { schools, attributes, experts: 20, ..Planted::default() };
        let consensus = analyse(&ratings(&panel, seed, |_, _| true), |_| {});
        assert!(is_planted(&consensus, schools), "{schools}: {:?}", consensus.evidence);
        assert_eq!(consensus.sampling_error.is_some(), attributes > 5);
    }
}

#[test]
fn a_lone_expert_is_flagged_and_one_with_few_ratings_is_not() {
    let panel = Planted { schools: 3, experts: 24, distance: 0.8, ..Planted::default() };
    // Only expert 2 is left of the third school, and expert 0 rates five items.
    let keeps =
        |expert: usize, item: usize| (expert % 3 < 2 || expert == 2) && (expert != 0 || item < 5);
    let consensus = analyse(&ratings(&panel, 1, keeps), |_| {});
    assert_eq!((consensus.schools.len(), &consensus.outliers[..]), (2, &[2][..]));
}

#[test]
fn sampled_divergences_are_near_exact_ones_and_state_their_error() {
    let ratings =
        ratings(&Planted { attributes: 7, experts: 12, ..Planted::default() }, 2, |_, _| true);
    let exact = analyse(&ratings, |_| {});
    let sampled = analyse(&ratings, |options| options.samples = Some(20_000));
    assert_all_close(
        &sampled.divergences().concat(),
        &exact.divergences().concat(),
        5.0 * sampled.sampling_error.unwrap(),
    );
    assert!(exact.sampling_error.is_none() && sampled.sampling_error.unwrap() < 0.004);
}

#[test]
fn intervals_have_the_binomial_width_and_clear_schools_are_stable() {
    let answers = "ab".repeat(200);
    let table = table_of(&[("x", &answers)]);
    let alone = Ratings::new(&table, &["p"; 400], &[], SkipLogic::none(table.variables().unwrap()))
        .unwrap();
    let uncertainty = analyse(&alone, |options| options.resamples = 1000).uncertainty.unwrap();
    let ends = uncertainty.intervals[0].ends[0][0];
    assert_all_close(&ends, &[0.5 - 0.049, 0.5 + 0.049], 0.006);

    let stability = |schools| {
        let panel = Planted { schools, experts: 12, ..Planted::default() };
        let consensus = analyse(&ratings(&panel, 3, |_, _| true), |options| {
            options.clusters = Some(2);
            options.resamples = 40;
        });
        consensus.uncertainty.unwrap().stability.iter().sum::<f64>() / 12.0
    };
    assert!(stability(2) > 0.95 && stability(1) < 0.8);
}

#[test]
fn skip_logic_is_exact_and_outside_the_parent_limit() {
    let gate = "nnnnyyyy".repeat(20);
    let cause = "ababaabb".repeat(20);
    let answer = "____ppqq".repeat(20);
    let table: Table = table_of(&[("a", &gate), ("b", &cause), ("c", &answer)]);
    let rules = vec![None, None, Some(SkipRule { gates: vec![(0, vec![1])], not_applicable: 0 })];
    let ratings = Ratings::new(
        &table,
        &["p"; 160],
        &[],
        SkipLogic::new(table.variables().unwrap(), rules).unwrap(),
    )
    .unwrap();
    let mut knowledge = Knowledge::default();
    knowledge.max_parents = Some(1);
    knowledge.roots = vec![0, 1];
    let constraints = Constraints::new(&table.names(), &knowledge).unwrap();
    let model =
        refined_consensus(&ratings, &constraints, &RefinedOptions::default(), Monitor::default())
            .unwrap()
            .model;
    // Forty ratings, and a pseudocount of a half for each answer.
    let (likely, unlikely) = (40.5 / 41.0, 0.5 / 41.0);
    assert_all_close(
        model.networks()[0].tables()[2].probabilities(),
        &[1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, likely, unlikely, 0.0, unlikely, likely],
        1e-12,
    );
}

#[test]
fn a_difference_in_dependence_alone_is_found_and_put_in_numbers() {
    let (x, y) = ("aabb".repeat(100), "aabb".repeat(50) + &"bbaa".repeat(50));
    let table = table_of(&[("x", &x), ("y", &y)]);
    let raters: Vec<_> = (0..400).map(|row| ["p", "q", "r", "s"][row / 100]).collect();
    let ratings =
        Ratings::new(&table, &raters, &[], SkipLogic::none(table.variables().unwrap())).unwrap();
    let consensus = analyse(&ratings, |_| {});
    let first = contrasts(&consensus.model, ratings.skip_logic(), None).unwrap()[0][0];
    assert_eq!(
        (&consensus.schools[0].members[..], first.given.unwrap().1),
        (&[0, 1][..], first.answer.1)
    );
    assert_all_close(&[first.own, first.others], &[100.5 / 101.0, 0.5 / 101.0], 1e-9);
    let counted =
        contrasts(&consensus.model, ratings.skip_logic(), Some((&ratings, &consensus.schools)))
            .unwrap()[0][0];
    assert_eq!([counted.own, counted.others], [1.0, 0.0]);
}

#[test]
fn schools_that_saw_different_items_are_told_from_those_that_did_not() {
    let panel = Planted { schools: 2, experts: 10, items: 200, ..Planted::default() };
    let overlap = |ratings: Ratings| {
        overlap_between_schools(
            &ratings,
            &analyse(&ratings, |options| options.clusters = Some(2)).schools,
        )
        .unwrap()
    };
    assert_close(overlap(ratings(&panel, 1, |_, _| true)), 1.0, 1e-9);
    assert_close(
        overlap(ratings(&panel, 1, |expert, item| item < 40 || item % 2 == expert % 2)),
        1.0 / 3.0,
        1e-9,
    );
}

#[test]
fn copies_of_networks_form_schools_that_are_those_networks() {
    let variables = random_variables(5, 2..=3, 1);
    let networks: Vec<_> = [1, 2, 1, 2, 1]
        .map(|seed| random_network(&variables, &random_dag(5, 2, 5, seed), 0.1, seed))
        .into();
    let consensus = network_consensus(
        networks.clone(),
        &Constraints::none(5),
        &RefinedOptions::default(),
        Monitor::default(),
    )
    .unwrap();
    assert_eq!(
        (consensus.model.networks(), consensus.model.weights()),
        (&networks[..2], &[0.6, 0.4][..])
    );
}

#[test]
fn agreement_matches_worked_examples() {
    // Fourteen raters on ten subjects, the usual textbook example of Fleiss' kappa.
    let fleiss = [
        [0, 0, 0, 0, 14],
        [0, 2, 6, 4, 2],
        [0, 0, 3, 5, 6],
        [0, 3, 9, 2, 0],
        [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0],
        [3, 2, 6, 3, 0],
        [2, 5, 3, 2, 2],
        [6, 5, 2, 1, 0],
        [0, 2, 2, 3, 7],
    ];
    assert_close(
        Agreement::of(fleiss.iter().map(|counts| &counts[..])).kappa.unwrap(),
        0.210,
        5e-4,
    );
    // Krippendorff (2011), "Computing Krippendorff's alpha-reliability", example C, with missing
    // data.
    let units =
        ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"];
    let counts =
        units.map(|unit| ['1', '2', '3', '4', '5'].map(|value| unit.matches(value).count() as u32));
    assert_close(
        Agreement::of(counts.iter().map(|counts| &counts[..])).alpha.unwrap(),
        0.743,
        5e-4,
    );
    assert_eq!(Agreement::of([&[3, 0][..], &[2, 0]]), Agreement::default());
}
