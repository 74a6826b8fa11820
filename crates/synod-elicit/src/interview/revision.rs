//! The last part of the interview: the expert sees what the answers amount to, and may change them.

use synod_analysis::{Grid, row};
use synod_learn::Prior;
use synod_prior::FeaturePrior;

use super::answers;
use super::dialogue::{Dialogue, Question, Stop};
use super::draft::Draft;
use crate::review::{ReviewResult, name_drawn_graphs, review_features};

/// A review shows so many DAGs drawn from the prior.
const DRAWN_GRAPHS: usize = 2;

/// Whether a question that shows a review is worked out.
#[derive(Clone, Copy)]
pub(super) enum Reviews {
    Shown,
    /// The question is left blank. A review takes time, and no answer's meaning depends on it.
    Skipped,
}

/// What the expert wants after a review.
enum Revision {
    ChangeOdds(OddsPosition),
    Soften,
    Done,
}

/// Where the odds of one answer are in the stages of a draft.
#[derive(Clone, Copy)]
struct OddsPosition {
    stage: usize,
    case: usize,
    term: usize,
}

/// Reviews and revises the `draft` until the expert is done. Returns the text of the belief file.
pub(super) fn revise_until_done(
    dialogue: &mut Dialogue<'_>,
    draft: &mut Draft<'_>,
    reviews: Reviews,
) -> Result<String, Stop> {
    let positions = odds_positions(draft);
    loop {
        let question = || match reviews {
            Reviews::Shown => review_question(draft, &positions),
            Reviews::Skipped => Question::default(),
        };
        match dialogue.ask_lazily(question, |text| read_revision(text, &positions))? {
            Revision::ChangeOdds(position) => change_odds(dialogue, draft, position)?,
            Revision::Soften => {
                let prompt = "People tend to overstate odds. To what power should yours be raised? \
                              (1 keeps them; 0.5 turns 9 into 3)";
                draft.temper = dialogue.ask(prompt, answers::temper)?;
            }
            Revision::Done => {
                let file = draft.belief_file().map_err(|cause| dialogue.refuse(cause))?;
                // The interview cannot end on beliefs that give no prior.
                draft.prior().map_err(|cause| dialogue.refuse(cause))?;
                return Ok(file);
            }
        }
    }
}

/// The positions of all odds, in the order in which they were asked for.
fn odds_positions(draft: &Draft<'_>) -> Vec<OddsPosition> {
    let mut positions = Vec::new();
    for (stage_index, stage) in draft.stages.iter().enumerate() {
        for (case_index, case) in stage.cases.iter().enumerate() {
            for term in 0..case.odds.len() {
                positions.push(OddsPosition { stage: stage_index, case: case_index, term });
            }
        }
    }
    positions
}

fn read_revision(text: &str, positions: &[OddsPosition]) -> Result<Revision, String> {
    match text.to_lowercase().as_str() {
        "done" => Ok(Revision::Done),
        "soften" => Ok(Revision::Soften),
        _ => match answers::position(text).and_then(|answer| positions.get(answer)) {
            Some(&position) => Ok(Revision::ChangeOdds(position)),
            None => {
                Err(format!("give a number from 1 to {}, or say soften or done", positions.len()))
            }
        },
    }
}

fn change_odds(
    dialogue: &mut Dialogue<'_>,
    draft: &mut Draft<'_>,
    position: OddsPosition,
) -> Result<(), Stop> {
    let case = &draft.stages[position.stage].cases[position.case];
    let (term, _) = &case.odds[position.term];
    let answer = dialogue.ask(draft.odds_question(&case.when, term), answers::odds)?;
    let (_, odds) = &mut draft.stages[position.stage].cases[position.case].odds[position.term];
    *odds = answer;
    Ok(())
}

/// Shows the consequences of the answers and the answers themselves, and asks what to change.
fn review_question(draft: &Draft<'_>, positions: &[OddsPosition]) -> Question {
    let mut beliefs = None;
    let consequences = match draft.prior() {
        Ok(prior) => {
            beliefs = draft.belief_file().ok();
            let review = quick_review(prior, &draft.variable_names());
            format!("This is what your answers amount to.\n\n{review}")
        }
        Err(cause) => format!("Your answers cannot all hold: {cause}.\n"),
    };
    let answers = answer_grid(draft, positions);
    let text = format!(
        "{consequences}\n{answers}\nType the number of an answer to change it, soften to weaken all \
         odds, or done."
    );
    Question { text, beliefs }
}

/// A review without the sizes of the classes, which take long to count.
fn quick_review(prior: FeaturePrior, names: &[&str]) -> ReviewResult {
    let mut review = review_features(&prior);
    let dags = prior.draw(DRAWN_GRAPHS);
    review.samples = name_drawn_graphs(&dags, &Prior::Features(prior), names);
    review
}

/// All odds that were given, numbered from 1.
fn answer_grid(draft: &Draft<'_>, positions: &[OddsPosition]) -> Grid {
    let mut rows = Vec::new();
    for (number, position) in (1..).zip(positions) {
        let case = &draft.stages[position.stage].cases[position.case];
        let (term, odds) = &case.odds[position.term];
        // Single precision hides the rounding in odds that were given as a percentage.
        rows.push(row![number, *odds as f32, draft.in_words(term), draft.in_words(&case.when)]);
    }
    Grid::new(["answer", "odds", "that", "supposing that"], rows).without_empty_columns()
}
