//! Agreement at each attribute's own level.

use serde_json::Value;
use synod_testkit::assert_close;

use crate::{Desk, number, reversed, rows};

const RATINGS: &str = include_str!("../../../../fixtures/simulated_agreement.csv");
const REFERENCE: &str = include_str!("../../../../fixtures/agreement_values.csv");
const PANEL: &str = "panel r.csv --expert rater --item item --study s.toml --bootstrap 0";

fn desk_with(ratings: &str, study: &str) -> Desk {
    let desk = Desk::new();
    desk.write("r.csv", ratings);
    desk.write("s.toml", study);
    desk
}

fn agreement(ratings: &str, study: &str) -> Value {
    desk_with(ratings, study).json(&format!("{PANEL} --clusters 1"))["agreement"].clone()
}

#[test]
fn coefficients_and_intervals_equal_those_of_krippendorff_and_irrcac() {
    let found = agreement(RATINGS, "");
    for row in rows(REFERENCE) {
        let [attribute, level, key, value, low, high] = row[..] else { panic!("six columns") };
        let entry = &found[attribute];
        assert_eq!(entry["level"], level);
        assert_close(number(&entry[key]), value.parse().unwrap(), 1e-9);
        assert_close(number(&entry[format!("{key}_low")]), low.parse().unwrap(), 1e-6);
        assert_close(number(&entry[format!("{key}_high")]), high.parse().unwrap(), 1e-6);
    }
    let colour = &found["colour"];
    assert_close(number(&colour["fleiss_kappa"]), number(&colour["kappa"]), 1e-12);
    assert_close(number(&colour["krippendorff_alpha"]), number(&colour["alpha"]), 1e-12);
    assert!(colour["ac2"].is_null() && found["grade"]["icc"].is_null());
    assert_eq!(found, agreement(&reversed(RATINGS), ""));
}

#[test]
fn the_study_sets_the_level_and_its_bins_change_nothing() {
    let guessed = agreement(RATINGS, "");
    let study = "variables.grade.type = 'categorical'\nvariables.length.cuts = [20]\n\
                 variables.colour = { type = 'ordinal', states = ['red', 'blue', 'green'] }";
    let declared = agreement(RATINGS, study);
    assert_eq!(declared["grade"]["level"], "nominal");
    assert_close(
        number(&declared["grade"]["alpha"]),
        number(&guessed["grade"]["krippendorff_alpha"]),
        1e-12,
    );
    assert_eq!(declared["colour"]["level"], "ordinal");
    assert_eq!(declared["length"]["alpha"], guessed["length"]["alpha"]);

    let note = "takes the numbers in `grade` as an ordinal scale";
    assert!(desk_with(RATINGS, "").notes(PANEL).contains(note));
    assert!(!desk_with(RATINGS, study).notes(PANEL).contains("ordinal scale"));
}

#[test]
fn not_applicable_is_no_point_of_a_scale_even_as_a_number() {
    let mut gated = "rater,item,colour,grade,length,seen\n".to_owned();
    gated.extend(RATINGS.lines().skip(1).map(|line| format!("{line},yes\n")));
    gated.extend((0..40).map(|item| format!("blind,{item},,-9,,no\n")));
    let study = "variables.length.applies_when = { seen = 'yes' }\n\
                 variables.grade = { applies_when = { seen = 'yes' }, not_applicable = '-9' }";
    let (found, plain) = (agreement(&gated, study), agreement(RATINGS, ""));
    for attribute in ["grade", "length"] {
        for key in ["level", "alpha", "alpha_low", "kappa", "ac1", "ac2", "icc"] {
            assert_eq!(found[attribute][key], plain[attribute][key], "{attribute} {key}");
        }
    }
}

#[test]
fn a_school_agrees_as_its_members_do_alone() {
    let result = desk_with(RATINGS, "").json(&format!("{PANEL} --clusters 2"));
    let members = result["clusters"][0]["members"].to_string();
    let is_kept = |line: &&str| line.starts_with("rater") || members.contains(&line[..2]);
    let own_ratings: Vec<_> = RATINGS.lines().filter(is_kept).collect();
    let alone = agreement(&own_ratings.join("\n"), "");
    for key in ["alpha", "alpha_high", "kappa", "icc"] {
        let in_school = &result["agreement"]["length"]["by_cluster"]["1"][key];
        assert_close(number(in_school), number(&alone["length"][key]), 1e-9);
    }
}

#[test]
fn an_open_scale_and_a_rare_answer_get_no_interval_that_would_be_too_narrow() {
    let mut ratings = "rater,item,length,rare\n".to_owned();
    for item in 0..30 {
        let rare = if item < 2 { "yes" } else { "no" };
        ratings += &format!("a,{item},{item}.5,{rare}\nb,{item},{}.25,no\n", item + item % 4);
    }
    let found = agreement(&ratings, "");
    let (length, rare) = (&found["length"], &found["rare"]);
    assert!(length["ac2"].is_f64() && length["ac2_low"].is_null() && length["alpha_low"].is_f64());
    assert!(rare["alpha"].is_f64() && rare["alpha_low"].is_null() && rare["ac1_low"].is_f64());
}

#[test]
fn undefined_agreement_is_explained_and_perfect_agreement_claims_no_interval() {
    let ratings =
        "rater,item,same,lone,perfect\na,1,x,u,p\na,2,x,,q\nb,1,x,,p\nb,2,x,v,q\nb,3,x,,q\n";
    let desk = desk_with(ratings, "");
    let summary = desk.run(&format!("{PANEL} -o out"));
    for text in [summary, desk.read("out/report.html")] {
        assert!(text.contains("is undefined: all answers that can be compared are the same"));
        assert!(text.contains("is undefined: no item has answers from two experts"));
    }
    let saved = desk.read("out/agreement.csv");
    assert!(saved.contains("\nperfect,all,1,1,nominal,1,,,1,,,1,,,,,,,,\n"), "{saved}");
}
