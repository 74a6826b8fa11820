//! Panels with gaps, remarks, outliers or few ratings, which must not mislead.

use rand::RngExt;
use serde_json::{Value, json};
use synod_data::random_stream;
use synod_testkit::assert_close;

use crate::{Desk, list, number};

/// Analyses a panel in which `answers` gives the cells of an expert on an item.
fn analyse(
    attributes: &str,
    (experts, items): (usize, usize),
    mut answers: impl FnMut(usize, usize) -> String,
) -> Value {
    let mut text = format!("expert,item,{attributes}\n");
    for expert in 0..experts {
        for item in 0..items {
            text += &format!("{expert},{item},{}\n", answers(expert, item));
        }
    }
    let desk = Desk::new();
    desk.write("r.csv", text);
    desk.json("panel r.csv --item item --bootstrap 0")
}

#[test]
fn stray_answers_after_a_gate_do_not_bias_it() {
    let mut rng = random_stream(1, "test", 0);
    for (gate, question) in [("a", "z"), ("z", "a")] {
        let result = analyse(&format!("{gate},{question}"), (6, 60), |_, item| match item % 3 {
            0 if rng.random_bool(0.15) => "no,mid".to_owned(),
            0 => "no,".to_owned(),
            _ => format!("yes,{}", ["low", "low", "mid", "high", "high"][rng.random_range(0..5)]),
        });
        assert_close(number(&result["marginals"][gate]["no"]), 1.0 / 3.0, 0.01);
        assert!(result["notes"].to_string().contains("looks like skip logic"));
    }
    let at_random = analyse("a,z", (6, 60), |_, item| {
        format!("s{},{}", item % 2, ["", "x", "y"][rng.random_range(0..3)])
    });
    assert!(!at_random["notes"].to_string().contains("skip logic"));
}

/// Three answers, of which the first depends on the expert's school, 0 or 1.
fn in_school(school: usize, rng: &mut impl rand::Rng) -> String {
    let [a, b, c] = [[0.3, 0.7][school], 0.5, 0.4].map(|chance| rng.random_bool(chance));
    format!("{a},{b},{c}")
}

#[test]
fn a_sparse_column_does_not_decide_the_schools() {
    for has_own_words in [true, false] {
        let mut rng = random_stream(2, "test", 0);
        let result = analyse("a,b,c,remark", (16, 200), |expert, item| {
            let remark = match item {
                _ if item > expert % 4 => String::new(),
                _ if has_own_words => format!("odd one says {expert}"),
                _ => ["blurred", "dark", "torn", "small"][rng.random_range(0..4)].to_owned(),
            };
            format!("{},{remark}", in_school(expert % 2, &mut rng))
        });
        let sizes = list(&result["clusters"]).iter().map(|school| list(&school["members"]).len());
        assert_eq!(sizes.collect::<Vec<_>>(), [8, 8]);
        assert_eq!(result["notes"].to_string().contains("as remarks"), has_own_words);
    }
}

#[test]
fn an_outlier_changes_neither_the_schools_nor_what_they_explain() {
    let [without, with] = [12, 13].map(|experts| {
        let mut rng = random_stream(3, "test", 0);
        analyse("a,b,c", (experts, 200), |expert, _| match expert {
            12 => "true,true,true".to_owned(),
            _ => in_school(expert % 2, &mut rng),
        })
    });
    assert_eq!((&without["outliers"], &with["outliers"]), (&json!([]), &json!(["12"])));
    assert_close(number(&with["explained"]), number(&without["explained"]), 0.05);
    // The outlier makes the second school the larger.
    let (joined, alone) = (&with["clusters"][0], &without["clusters"][1]);
    assert_eq!(joined["distinctions"][0]["probability"], alone["distinctions"][0]["probability"]);
    let share_of_b = |school: &Value| number(&school["marginals"]["b"]["true"]);
    assert_close(share_of_b(joined), share_of_b(alone), 1e-3);
}

#[test]
fn a_crowd_with_five_ratings_each_has_schools_only_if_they_are_far_apart() {
    let crowd = |chance_of_yes: &dyn Fn(usize) -> f64| {
        let mut rng = random_stream(4, "test", 0);
        analyse("a", (1000, 5), |expert, _| rng.random_bool(chance_of_yes(expert)).to_string())
    };
    let alike = crowd(&|_| 0.2);
    assert_eq!((list(&alike["clusters"]).len(), &alike["outliers"]), (1, &json!([])));
    let by_degrees = crowd(&|expert| 0.2 + 0.6 * expert as f64 / 1000.0);
    assert_eq!(list(&by_degrees["clusters"]).len(), 1);
    assert!(by_degrees["findings"].to_string().contains("differ more than chance"));
    assert_eq!(list(&crowd(&|expert| [0.1, 0.9][expert % 2])["clusters"]).len(), 2);
}

#[test]
fn a_choice_near_its_threshold_is_called_close() {
    // Each expert says yes to the items below their line. As the two halves of the panel move apart,
    // one school becomes two.
    let mut calls = Vec::new();
    for gap in (8..=24).chain([80]) {
        let line = |expert: usize| 80 + 3 * (expert / 2) + gap * (expert % 2);
        let result = analyse("a", (12, 200), |expert, item| (item < line(expert)).to_string());
        calls.push((
            list(&result["clusters"]).len(),
            result["findings"].to_string().contains("close call"),
        ));
    }
    assert_eq!((calls.first(), calls.last()), (Some(&(1, false)), Some(&(2, false))), "{calls:?}");
    assert!(calls.iter().any(|&(_, is_close)| is_close), "{calls:?}");
}
