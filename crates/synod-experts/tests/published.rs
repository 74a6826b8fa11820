//! Skip logic and the published method, on panels small enough to work by hand.

use synod_data::{Monitor, Table};
use synod_experts::{
    PanelError, PublishedOptions, Ratings, Representative, SkipLogic, SkipRule, profiles,
    published_consensus,
};
use synod_graph::{Constraints, Knowledge};
use synod_testkit::{assert_all_close, table_of};

/// `b` is asked only when `a` is 1, and is `-` otherwise.
fn ratings(a: &str, b: &str, raters: &str) -> Result<Ratings, PanelError> {
    let table: Table = table_of(&[("a", a), ("b", b)]);
    let rule = SkipRule { gates: vec![(0, vec![1])], not_applicable: 0 };
    let skip_logic = SkipLogic::new(table.variables()?, vec![None, Some(rule)])?;
    Ratings::new(&table, &raters.split(' ').collect::<Vec<_>>(), &[], skip_logic)
}

#[test]
fn a_gap_where_nothing_was_asked_means_not_applicable() {
    let ratings = ratings("001.1", "-..xy", "p p p p p").unwrap();
    let mut answers = ratings.table().codes().unwrap()[1].to_vec();
    answers.sort_unstable();
    assert_eq!(answers, [0, 0, 1, 2, synod_data::GAP]);
}

#[test]
fn a_breach_names_its_row_and_its_rule() {
    for (b, expected) in
        [("-xx", "applies only when a is 1, and here a is 0"), ("---", "it applies because a is 1")]
    {
        let error = ratings("001", b, "p p p").unwrap_err();
        assert!(
            matches!(error, PanelError::BrokenSkipLogic { row: 1 | 2, .. })
                && error.to_string().contains(expected),
            "{error}"
        );
    }
}

#[test]
fn a_joint_is_smoothed_then_restricted() {
    let ratings = ratings("00001111", "----xxxy", "p p p p p p p p").unwrap();
    let mut knowledge = Knowledge::default();
    knowledge.roots = vec![0];
    let constraints = Constraints::new(&["a", "b"], &knowledge).unwrap();
    let consensus = published_consensus(
        &ratings,
        1,
        &constraints,
        &PublishedOptions::default(),
        Monitor::default(),
    )
    .unwrap();
    assert_eq!(consensus.outcomes.codes().unwrap(), [[0, 1, 1], [0, 1, 2]]);
    // With a -> b the cells are in the ratio (4 + 1) : (3 + 1) : (1 + 1).
    assert!(consensus.networks[0].dag().has_arc(0, 1));
    assert_all_close(
        consensus.joints[0].probabilities(),
        &[5.0 / 11.0, 4.0 / 11.0, 2.0 / 11.0],
        1e-12,
    );
}

#[test]
fn every_representative_keeps_two_schools_apart() {
    let raters = ["p", "q", "r"].map(|name| [name; 20].join(" ")).join(" ");
    let a = format!("00{}", "1".repeat(18)).repeat(3);
    let b = ["x", "y", "x"].map(|answer| format!("--{}", answer.repeat(18))).concat();
    let ratings = ratings(&a, &b, &raters).unwrap();
    for representative in
        [Representative::Proportional, Representative::Centre, Representative::Ratings]
    {
        let mut options = PublishedOptions::default();
        options.representative = representative;
        let consensus =
            published_consensus(&ratings, 2, &Constraints::none(2), &options, Monitor::default())
                .unwrap();
        assert_eq!(consensus.schools[0].members, [0, 2]);
        assert_all_close(consensus.model.weights(), &[2.0 / 3.0, 1.0 / 3.0], 1e-15);
        assert!(consensus.model.marginals(&[2], &[(1, 2)]).unwrap().value[0][1] > 0.85);
        // That a is 1 follows from the form, so it defines neither x nor y.
        let profiles = profiles(&consensus.model, 1, ratings.skip_logic()).unwrap();
        assert!(profiles.len() == 2 && profiles.iter().all(|profile| profile.traits.is_empty()));
    }
}
