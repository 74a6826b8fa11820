//! Without known labels: predicting hidden ratings from the others on their item, beside their vote.

use std::path::Path;

use anyhow::Result;
use synod_data::{GAP, Monitor};
use synod_experts::{Ratings, RefinedOptions, refined_consensus};
use synod_graph::Constraints;
use synod_io::{Dialect, RatingColumns, Sheet, Source, Study, read_ratings};
use synod_raters::{label_items, screen_raters};

use super::figures::Figures;

/// On each item, one rating in so many is hidden.
const STRIDE: usize = 8;

/// Ratings with the columns `rater` and `item`.
pub(super) fn read(path: &Path) -> Result<Ratings> {
    let sheet = Sheet::parse(&Source::open(path)?, &Dialect::default())?;
    let columns = RatingColumns::new("rater", Some("item".to_owned()));
    Ok(read_ratings(&sheet, &Study::default(), &columns, 1)?.0)
}

pub(super) fn run(name: &str, ratings: &Ratings, figures: &mut Figures) -> Result<()> {
    let (mut hidden, mut shown) = (Vec::new(), Vec::new());
    for item in 0..ratings.items().len() {
        let rows = ratings.rows_on(item);
        for (place, &row) in rows.iter().enumerate() {
            if rows.len() > 2 && (item + place) % STRIDE == 0 {
                hidden.push((item, row));
            } else {
                shown.push(row);
            }
        }
    }
    let training = ratings.select(&shown)?;
    let labelling = label_items(&training, &schools_of(&training)?, Monitor::default())?;

    let asked: Vec<_> = hidden.iter().map(|&(item, row)| (item, ratings.expert_of(row))).collect();
    let (mut answers, mut by_model, mut by_vote) = (0.0, 0.0, 0.0);
    for (attribute, (codes, seen)) in
        ratings.table().codes()?.into_iter().zip(training.table().codes()?).enumerate()
    {
        let not_applicable = ratings.skip_logic().rule(attribute).map(|rule| rule.not_applicable);
        let is_answer = |code: &u8| *code != GAP && Some(*code) != not_applicable;
        for (&(item, row), expected) in
            hidden.iter().zip(labelling.expected_answers(attribute, &asked))
        {
            let others: Vec<_> =
                training.rows_on(item).iter().map(|&other| seen[other]).filter(is_answer).collect();
            if is_answer(&codes[row]) && !others.is_empty() {
                answers += 1.0;
                by_model += f64::from(expected == codes[row]);
                by_vote += chance_by_vote(&others, codes[row]);
            }
        }
    }
    figures.require(
        "Hidden answers predicted rightly (by the vote)",
        "",
        format!("{:.3} ({:.3})", by_model / answers, by_vote / answers),
        "above the vote",
        by_model > by_vote,
    );
    let flagged = screen_raters(ratings).is_unreliable.into_iter().filter(|&is| is).count();
    figures.require(
        "Raters flagged as no better than chance",
        "",
        flagged.to_string(),
        "none",
        flagged == 0,
    );
    figures.end_section(&format!("{name}: the model of raters"));
    Ok(())
}

fn schools_of(ratings: &Ratings) -> Result<Vec<Option<usize>>> {
    let mut options = RefinedOptions::default();
    options.resamples = 0;
    let constraints = Constraints::none(ratings.table().columns().len());
    let consensus = refined_consensus(ratings, &constraints, &options, Monitor::default())?;
    let school_of =
        |rater| consensus.schools.iter().position(|school| school.members.contains(&rater));
    Ok((0..ratings.experts().len()).map(school_of).collect())
}

/// The chance that the plurality of the `others` is `answer`, with a tie drawn by lot.
fn chance_by_vote(others: &[u8], answer: u8) -> f64 {
    let votes = |state: u8| others.iter().filter(|&&other| other == state).count();
    let most = others.iter().map(|&state| votes(state)).max().unwrap_or(0);
    let leaders = others.iter().filter(|&&state| votes(state) == most).count() / most;
    f64::from(votes(answer) == most) / leaders as f64
}
