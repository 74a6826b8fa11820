//! Simulated panels whose true labels are known.

use rand::RngExt;
use synod_data::{Column, GAP, Monitor, Table, Variable, random_stream};
use synod_experts::{Ratings, SkipLogic, SkipRule};
use synod_raters::{Labelling, label_items, screen_raters};
use synod_testkit::assert_close;

const STATES: u8 = 3;

#[derive(Clone)]
struct Panel {
    items: usize,
    /// Each rater's school, and how often they report its opinion.
    raters: Vec<(usize, f64)>,
    /// How many raters, in turn, see each item.
    per_item: usize,
    /// How often each school's opinion is the truth.
    schools: Vec<f64>,
    /// The attributes after the first, each of which has the first one's truth this often.
    signs: Vec<f64>,
}

impl Panel {
    fn of(accuracies: &[f64], items: usize) -> Self {
        let raters = accuracies.iter().map(|&accuracy| (0, accuracy)).collect();
        Self { items, raters, per_item: accuracies.len(), schools: vec![1.0], signs: Vec::new() }
    }

    /// The ratings, and the truth of each item's first attribute.
    fn draw(&self, seed: u64) -> (Ratings, Vec<u8>) {
        let mut rng = random_stream(seed, "test panel", 0);
        let mut report = |state: u8, accuracy: f64| {
            if rng.random_bool(accuracy) {
                state
            } else {
                (state + rng.random_range(1..STATES)) % STATES
            }
        };
        let (mut raters, mut items, mut truths) = (Vec::new(), Vec::new(), Vec::new());
        let mut columns = vec![Vec::new(); 1 + self.signs.len()];
        for item in 0..self.items {
            let truth = report(0, 0.4);
            truths.push(truth);
            let seen_by = (0..self.per_item)
                .map(|turn| (item + turn * (1 + item / self.raters.len() % 7)) % self.raters.len());
            let seen_by: Vec<_> = if self.per_item == self.raters.len() {
                (0..self.per_item).collect()
            } else {
                seen_by.collect()
            };
            for (column, &link) in columns.iter_mut().zip([1.0].iter().chain(&self.signs)) {
                let own = report(truth, link);
                let opinions: Vec<_> =
                    self.schools.iter().map(|&accuracy| report(own, accuracy)).collect();
                column.extend(
                    seen_by
                        .iter()
                        .map(|&rater| report(opinions[self.raters[rater].0], self.raters[rater].1)),
                );
            }
            raters.extend(seen_by.iter().map(usize::to_string));
            items.resize(raters.len(), item.to_string());
        }
        let column = |(node, codes)| {
            Column::categorical(Variable::new(format!("x{node}"), ["a", "b", "c"]).unwrap(), codes)
                .unwrap()
        };
        let table = Table::new(columns.into_iter().enumerate().map(column).collect()).unwrap();
        (ratings_of(&table, &raters, &items, SkipLogic::none(table.variables().unwrap())), truths)
    }

    fn label(&self, ratings: &Ratings) -> Labelling {
        let schools: Vec<_> = self.raters.iter().map(|&(school, _)| Some(school)).collect();
        label_items(ratings, &schools, Monitor::default()).unwrap()
    }

    /// Over some seeds: the share of right labels, their mean probability, and the share by Dawid and Skene.
    fn accuracies(&self) -> [f64; 3] {
        const SEEDS: u64 = 5;
        let mut sums = [0.0; 3];
        for seed in 0..SEEDS {
            let (ratings, truths) = self.draw(seed);
            let (labelling, classic) = (self.label(&ratings), dawid_skene(&ratings));
            for (item, &truth) in truths.iter().enumerate() {
                let label = labelling.labels[0][item].as_ref().unwrap();
                sums[0] += f64::from(label.state == truth);
                sums[1] += label.probability;
                sums[2] += f64::from(classic[item] == usize::from(truth));
            }
        }
        let means = sums.map(|sum| sum / (SEEDS as f64 * self.items as f64));
        println!("right, stated, by Dawid and Skene: {means:.3?}");
        means
    }
}

fn ratings_of(table: &Table, raters: &[String], items: &[String], logic: SkipLogic) -> Ratings {
    let [raters, items] =
        [raters, items].map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
    Ratings::new(table, &raters, &items, logic).unwrap()
}

/// The classic EM on the first attribute.
fn dawid_skene(ratings: &Ratings) -> Vec<usize> {
    let answers = ratings.table().codes().unwrap()[0];
    let on = |item: usize| {
        ratings.rows_on(item).iter().map(|&row| (ratings.expert_of(row), usize::from(answers[row])))
    };
    let mut truths = vec![[0.0; 3]; ratings.items().len()];
    for (item, truth) in truths.iter_mut().enumerate() {
        on(item).for_each(|(_, answer)| truth[answer] += 1.0);
    }
    for _ in 0..50 {
        let (mut counts, mut rates) = (vec![[[0.1; 3]; 3]; ratings.experts().len()], [0.0; 3]);
        for (item, truth) in truths.iter().enumerate() {
            for (state, weight) in truth.iter().enumerate() {
                let share = weight / truth.iter().sum::<f64>();
                rates[state] += share;
                on(item).for_each(|(rater, answer)| counts[rater][state][answer] += share);
            }
        }
        for (item, truth) in truths.iter_mut().enumerate() {
            *truth = std::array::from_fn(|state| {
                let chance = |(rater, answer): (usize, usize)| {
                    counts[rater][state][answer] / counts[rater][state].iter().sum::<f64>()
                };
                rates[state] * on(item).map(chance).product::<f64>()
            });
        }
    }
    truths
        .iter()
        .map(|truth| (0..3).max_by(|&a, &b| truth[a].total_cmp(&truth[b])).unwrap())
        .collect()
}

#[test]
fn probabilities_are_calibrated_from_three_raters_to_a_crowd() {
    let crowd: Vec<_> = (0..600).map(|rater| 0.35 + 0.1 * f64::from(rater % 7)).collect();
    for panel in [
        Panel::of(&[0.6, 0.75, 0.9], 300),
        Panel::of(&[0.4, 0.5, 0.5, 0.6, 0.6, 0.7, 0.7, 0.8], 200),
        Panel { per_item: 4, ..Panel::of(&crowd, 1200) },
    ] {
        let [right, stated, classic] = panel.accuracies();
        assert_close(stated, right, 0.04);
        assert!(right > classic - 0.01);
    }
}

#[test]
fn a_large_school_that_errs_together_does_not_outvote_the_rest() {
    let raters = (0..20).map(|rater: usize| (rater.saturating_sub(12).div_ceil(4), 0.8)).collect();
    let panel =
        Panel { raters, per_item: 20, schools: vec![0.7, 0.85, 0.85], ..Panel::of(&[], 300) };
    let [right, stated, classic] = panel.accuracies();
    assert!(right > classic + 0.08);
    assert_close(stated, right, 0.04);
}

#[test]
fn schools_that_share_no_errors_cost_next_to_nothing() {
    let raters = (0..9).map(|rater| (rater % 3, 0.6)).collect();
    let [right, stated, classic] =
        Panel { raters, per_item: 9, schools: vec![1.0; 3], ..Panel::of(&[], 300) }.accuracies();
    assert!(right > classic - 0.02);
    assert_close(stated, right, 0.04);
}

#[test]
fn linked_signs_settle_a_disputed_label_and_unlinked_ones_do_no_harm() {
    let with_signs =
        |link| Panel { signs: vec![link; 4], ..Panel::of(&[0.65; 3], 300) }.accuracies();
    let [right, stated, classic] = with_signs(0.85);
    assert!(right > classic + 0.1);
    assert_close(stated, right, 0.03);
    let [right, _, classic] = with_signs(1.0 / 3.0);
    assert!(right > classic - 0.01);
}

#[test]
fn intervals_cover_the_raters_accuracies() {
    let accuracies = [0.5, 0.6, 0.7, 0.7, 0.8, 0.9];
    let panel = Panel::of(&accuracies, 150);
    let mut covered = 0;
    for seed in 0..40 {
        let raters = panel.label(&panel.draw(seed).0).raters;
        let covers = |&rater: &usize| {
            (raters[rater].interval[0]..raters[rater].interval[1]).contains(&accuracies[rater])
        };
        covered += (0..6).filter(covers).count();
    }
    assert!((216..=238).contains(&covered), "{covered} of 240");
}

#[test]
fn a_guesser_is_flagged_and_a_poor_or_contrary_rater_is_not() {
    for seed in 0..20 {
        let (ratings, _) = Panel::of(&[1.0 / 3.0, 0.6, 0.0, 0.8, 0.8, 0.85, 0.9], 200).draw(seed);
        let flags = screen_raters(&ratings).is_unreliable;
        assert!(flags[0] && !flags[1..].contains(&true), "{seed}: {flags:?}");
    }
    // The good rater cannot be told from the two guessers beside them, on items that nobody else saw.
    let (apart, _) = Panel::of(&[0.9, 1.0 / 3.0, 1.0 / 3.0, 0.9, 0.9, 0.9], 600).draw(1);
    let in_own_half = |&row: &usize| (apart.expert_of(row) < 3) == (row % 2 == 0);
    let apart = apart.select(&(0..3600).filter(in_own_half).collect::<Vec<_>>()).unwrap();
    assert!(!screen_raters(&apart).is_unreliable[0]);

    let among_guessers = screen_raters(&Panel::of(&[1.0 / 3.0; 6], 200).draw(1).0);
    assert!(!among_guessers.has_signal && !among_guessers.is_unreliable.contains(&true));
}

#[test]
fn a_raters_usual_confusion_is_found() {
    let (ratings, truths) = Panel::of(&[0.9; 5], 300).draw(1);
    let mut codes = ratings.table().codes().unwrap()[0].to_vec();
    for (&row, _) in ratings.rows_of(0).iter().zip(&truths).filter(|&(_, &truth)| truth == 2) {
        codes[row] = 1;
    }
    let table = Table::new(vec![
        Column::categorical(Variable::new("x0", ["a", "b", "c"]).unwrap(), codes).unwrap(),
    ])
    .unwrap();
    let [raters, items] = [|row| row / 300, |row| row % 300]
        .map(|of: fn(usize) -> usize| (0..1500).map(|row| of(row).to_string()).collect::<Vec<_>>());
    let changed = ratings_of(&table, &raters, &items, ratings.skip_logic().clone());
    let confusion = Panel::of(&[0.9; 5], 300).label(&changed).raters[0].confusions[0];
    assert!(
        (confusion.truth, confusion.answer) == (2, 1) && confusion.share > 0.9,
        "{confusion:?}"
    );
}

#[test]
fn labels_keep_to_the_skip_logic_and_show_a_tie() {
    let variables = vec![
        Variable::new("a", ["no", "yes"]).unwrap(),
        Variable::new("b", ["left", "right", "n/a"]).unwrap(),
    ];
    let rule = SkipRule { gates: vec![(0, vec![1])], not_applicable: 2 };
    // The three raters' answers on each item. On the last but one, the two who answered disagree; on the last,
    // nobody answered the gate.
    let mut rows = [[[0, 2]; 3], [[1, 0]; 3], [[1, 1]; 3]].repeat(10);
    rows.extend([[[0, 2], [0, 2], [1, 0]], [[1, 0], [1, 1], [1, GAP]], [[GAP, 1]; 3]]);
    let column = |node: usize| {
        Column::categorical(
            variables[node].clone(),
            rows.iter().flatten().map(|row| row[node]).collect(),
        )
        .unwrap()
    };
    let [raters, items] = [|row| row % 3, |row| row / 3]
        .map(|of: fn(usize) -> usize| (0..99).map(|row| of(row).to_string()).collect::<Vec<_>>());
    let logic = SkipLogic::new(variables.clone(), vec![None, Some(rule)]).unwrap();
    let ratings =
        ratings_of(&Table::new(vec![column(0), column(1)]).unwrap(), &raters, &items, logic);
    let labels = label_items(&ratings, &[Some(0); 3], Monitor::default()).unwrap().labels;

    let [gate, gated] = [0, 1].map(|node| labels[node][30].as_ref().unwrap());
    assert_eq!((gate.state, gated.state), (0, 2));
    assert_close(gated.probability, gate.probability, 1e-12);
    let ties: Vec<_> =
        (0..32).filter(|&item| !labels[1][item].as_ref().unwrap().tied_with.is_empty()).collect();
    assert_eq!(ties, [31]);
    assert!(labels[0][32].is_none());
    assert!(
        labels[1][32].as_ref().is_some_and(|label| label.state == 1 && label.probability > 0.9)
    );
}
