//! Simulated panels that are small for their scale, or divided, where a free model of errors would be sure and wrong.

use rand::RngExt;
use synod_data::{Column, Monitor, Table, Variable, random_stream};
use synod_experts::{Ratings, Scale, SkipLogic};
use synod_raters::{Label, Labelling, label_items, screen_raters};
use synod_testkit::assert_close;

/// For each item its truth, and the answer of each rater.
type Items = Vec<(u8, Vec<u8>)>;

/// Draws a whole number below the one that it is given.
type Draw<'a> = &'a mut dyn FnMut(u8) -> u8;

fn simulate(
    seed: u64,
    items: usize,
    states: u8,
    answers: impl Fn(u8, Draw<'_>) -> Vec<u8>,
) -> Items {
    let mut rng = random_stream(seed, "small panel", 0);
    let mut draw = |below: u8| rng.random_range(0..below);
    let item = |_| {
        let truth = draw(states);
        (truth, answers(truth, &mut draw))
    };
    (0..items).map(item).collect()
}

/// `state` in so many `percent` of the calls, and otherwise any other.
fn report(state: u8, states: u8, percent: u8, draw: Draw<'_>) -> u8 {
    if draw(100) < percent { state } else { (state + 1 + draw(states - 1)) % states }
}

fn ratings_of(rows: &[(usize, usize, u8)], states: u8, scale: Scale) -> Ratings {
    let variable = Variable::new("x", (0..states).map(|state| format!("s{state:02}"))).unwrap();
    let column = Column::categorical(variable, rows.iter().map(|row| row.2).collect()).unwrap();
    let table = Table::new(vec![column]).unwrap();
    let items: Vec<_> = rows.iter().map(|row| format!("{:03}", row.0)).collect();
    let raters: Vec<_> = rows.iter().map(|row| format!("{:03}", row.1)).collect();
    let [raters, items] =
        [&raters, &items].map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
    let logic = SkipLogic::none(table.variables().unwrap());
    Ratings::new(&table, &raters, &items, logic).unwrap().with_scales([scale])
}

fn rows_of(items: &Items) -> Vec<(usize, usize, u8)> {
    let mut rows = Vec::new();
    for (item, (_, answers)) in items.iter().enumerate() {
        rows.extend(answers.iter().enumerate().map(|(rater, &answer)| (item, rater, answer)));
    }
    rows
}

fn label(ratings: &Ratings) -> Labelling {
    label_items(ratings, &vec![Some(0); ratings.experts().len()], Monitor::default()).unwrap()
}

fn label_of(labelling: &Labelling, item: usize) -> &Label {
    labelling.labels[0][item].as_ref().unwrap()
}

/// Over some panels: the share of right labels, their mean probability, and the share right by a plain `rule`.
fn accuracies(panels: &[Items], states: u8, scale: &Scale, rule: fn(&[u8]) -> u8) -> [f64; 3] {
    let mut sums = [0.0; 3];
    for items in panels {
        let labelling = label(&ratings_of(&rows_of(items), states, scale.clone()));
        assert!(labelling.camps.is_empty());
        for (item, (truth, answers)) in items.iter().enumerate() {
            sums[0] += f64::from(label_of(&labelling, item).state == *truth);
            sums[1] += label_of(&labelling, item).probability;
            sums[2] += f64::from(rule(answers) == *truth);
        }
    }
    sums.map(|sum| sum / panels.iter().map(Vec::len).sum::<usize>() as f64)
}

fn median(answers: &[u8]) -> u8 {
    let mut sorted = answers.to_vec();
    sorted.sort_unstable();
    sorted[sorted.len() / 2]
}

fn vote(answers: &[u8]) -> u8 {
    *answers.iter().max_by_key(|&a| answers.iter().filter(|&b| a == b).count()).unwrap()
}

#[test]
fn a_nine_point_scale_on_few_items_is_labelled_as_well_as_by_the_median() {
    // Three raters hardly show how much of their spread is error, and their labels are stated a little too surely.
    for (raters, items, tolerance) in [(11, 40, 0.05), (3, 200, 0.08)] {
        let answers = |truth: u8, draw: Draw<'_>| {
            let mut stray = |_| (truth + draw(3) + draw(3)).saturating_sub(2).min(8);
            (0..raters).map(&mut stray).collect()
        };
        let panels: Vec<_> = (0..8).map(|seed| simulate(seed, items, 9, answers)).collect();
        let [right, stated, by_median] = accuracies(&panels, 9, &Scale::Ordinal, median);
        assert!(right > by_median - 0.01, "{right} against {by_median}");
        assert_close(stated, right, tolerance);
    }
}

#[test]
fn equal_raters_with_many_classes_are_labelled_as_well_as_by_the_vote() {
    let answers = |truth, draw: Draw<'_>| (0..5).map(|_| report(truth, 12, 50, draw)).collect();
    let panels: Vec<_> = (0..8).map(|seed| simulate(seed, 100, 12, answers)).collect();
    let [right, stated, by_vote] = accuracies(&panels, 12, &Scale::Nominal, vote);
    assert!(right > by_vote - 0.025, "{right} against {by_vote}");
    assert_close(stated, right, 0.05);
}

/// The first so many of ten raters see the truth, and the rest a second opinion that agrees in so many `percent`.
fn two_camps(seed: u64, first: usize, percent: u8) -> Items {
    simulate(seed, 150, 3, |truth, draw| {
        let opinions = [truth, report(truth, 3, percent, draw)];
        (0..10).map(|rater| report(opinions[usize::from(rater >= first)], 3, 92, draw)).collect()
    })
}

#[test]
fn two_equal_camps_are_found_and_leave_their_disputes_open() {
    for seed in 0..5 {
        let items = two_camps(seed, 5, 70);
        let mut labelling = label(&ratings_of(&rows_of(&items), 3, Scale::Nominal));
        labelling.camps[0].sort();
        assert_eq!(labelling.camps, [[[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]]);
        for (item, (_, answers)) in items.iter().enumerate() {
            if vote(&answers[..5]) != vote(&answers[5..]) {
                assert!(label_of(&labelling, item).probability < 0.9);
            }
        }
    }
}

#[test]
fn a_minority_that_agrees_with_itself_is_no_band_of_guessers() {
    let ratings = ratings_of(&rows_of(&two_camps(1, 7, 33)), 3, Scale::Nominal);
    assert!(!screen_raters(&ratings).is_unreliable.contains(&true));
}

#[test]
fn agreement_shows_on_eight_items_and_seldom_by_chance() {
    let has_signal = |seed, items, percent| {
        let answers =
            |truth, draw: Draw<'_>| (0..4).map(|_| report(truth, 4, percent, draw)).collect();
        let rows = rows_of(&simulate(seed, items, 4, answers));
        screen_raters(&ratings_of(&rows, 4, Scale::Nominal)).has_signal
    };
    assert!((0..20).filter(|&seed| has_signal(seed, 8, 95)).count() >= 18);
    assert!((0..200).filter(|&seed| has_signal(seed, 40, 25)).count() <= 2);
}

#[test]
fn a_rater_who_shares_no_item_has_no_known_accuracy_and_three_states_can_tie() {
    let mut items: Items = (0..30).map(|item| (item % 3, vec![item % 3; 3])).collect();
    items.push((0, vec![0, 1, 2]));
    let mut rows = rows_of(&items);
    rows.extend((31..61).map(|item| (item, 3, (item % 3) as u8)));
    let labelling = label(&ratings_of(&rows, 3, Scale::Nominal));
    assert_eq!((labelling.raters[3].items, labelling.raters[3].interval), (30, [0.0, 1.0]));
    assert_eq!(label_of(&labelling, 30).tied_with.len(), 2);
}

#[test]
fn only_a_rater_who_favours_an_answer_leans() {
    let answers = |truth, draw: Draw<'_>| {
        let mut answers: Vec<_> = (0..6).map(|_| report(truth, 3, 80, draw)).collect();
        if draw(2) == 0 {
            answers[0] = 2;
        }
        answers
    };
    let leanings =
        label(&ratings_of(&rows_of(&simulate(1, 150, 3, answers)), 3, Scale::Nominal)).leanings;
    let leaning = leanings[0].unwrap();
    assert_eq!(leaning.answer, 2);
    assert_close(leaning.share - leaning.others, 1.0 / 3.0, 0.1);
    assert!(leanings[1..].iter().all(Option::is_none));
}
