//! The second part of the interview: which features are judged together, and their odds.

use synod_analysis::meaning;
use synod_prior::{Case, Level, Stage};

use super::answers;
use super::dialogue::{Dialogue, Stop};
use super::draft::Draft;

/// More odds than this in one stage are more than anyone can give.
const MOST_QUESTIONS: usize = 500;

/// Asks for one stage after another, until every feature of the `draft` is judged.
pub(super) fn ask_stages(
    dialogue: &mut Dialogue<'_>,
    draft: &Draft<'_>,
) -> Result<Vec<Stage>, Stop> {
    let mut stages = Vec::new();
    let mut judged = Vec::new();
    while judged.len() < draft.features.len() {
        let stage = ask_stage(dialogue, draft, &judged)?;
        judged.extend(&stage.features);
        stages.push(stage);
    }
    Ok(stages)
}

/// `judged` has the features of the earlier stages.
fn ask_stage(
    dialogue: &mut Dialogue<'_>,
    draft: &Draft<'_>,
    judged: &[usize],
) -> Result<Stage, Stop> {
    let features = ask_features_to_judge(dialogue, draft, judged)?;
    let conditions = ask_conditions(dialogue, draft, judged)?;
    let interactions = ask_interactions(dialogue, draft, &features)?;

    // Level 0 of a feature is the baseline that odds compare with, so no term has it.
    let mut terms = Vec::new();
    for &feature in &features {
        terms.extend(combinations(draft, &[feature], 1));
    }
    for group in &interactions {
        terms.extend(combinations(draft, group, 1));
    }
    let situations = combinations(draft, &conditions, 0);
    if terms.len() * situations.len() > MOST_QUESTIONS {
        return Err(dialogue.refuse(format!(
            "that would take over {MOST_QUESTIONS} questions; choose fewer, or type back"
        )));
    }

    let mut cases = Vec::new();
    for when in situations {
        let mut odds = Vec::new();
        for term in &terms {
            let answer = dialogue.ask(draft.odds_question(&when, term), answers::odds)?;
            odds.push((term.clone(), answer));
        }
        cases.push(Case { when, odds });
    }
    Ok(Stage { features, cases })
}

/// Which of the features that are not yet `judged` belong to this stage.
fn ask_features_to_judge(
    dialogue: &mut Dialogue<'_>,
    draft: &Draft<'_>,
    judged: &[usize],
) -> Result<Vec<usize>, Stop> {
    let mut features: Vec<_> =
        (0..draft.features.len()).filter(|feature| !judged.contains(feature)).collect();
    if features.len() > 1 {
        let prompt = "Which of these will you judge now? Keep for later any whose odds depend on \
                      the others. (numbers, or Enter for all)";
        let chosen = ask_groups(dialogue, draft, &features, prompt)?.concat();
        if !chosen.is_empty() {
            features.retain(|feature| chosen.contains(feature));
        }
    }
    Ok(features)
}

/// Which of the `judged` features the odds of this stage depend on.
fn ask_conditions(
    dialogue: &mut Dialogue<'_>,
    draft: &Draft<'_>,
    judged: &[usize],
) -> Result<Vec<usize>, Stop> {
    if judged.is_empty() {
        return Ok(Vec::new());
    }
    let prompt = "Which of these would change your odds, if you knew the truth about them? \
                  (numbers, or Enter for none)";
    let chosen = ask_groups(dialogue, draft, judged, prompt)?.concat();
    Ok(judged.iter().copied().filter(|feature| chosen.contains(feature)).collect())
}

/// The groups of `features` that are not independent, the smallest first.
fn ask_interactions(
    dialogue: &mut Dialogue<'_>,
    draft: &Draft<'_>,
    features: &[usize],
) -> Result<Vec<Vec<usize>>, Stop> {
    if features.len() < 2 {
        return Ok(Vec::new());
    }
    let prompt = "Do some of these go together, or shun each other? (groups such as 1 2; 2 3, or \
                  Enter for none)";
    let mut groups = ask_groups(dialogue, draft, features, prompt)?;
    groups.retain(|group| group.len() > 1);
    groups.sort_by_key(|group| (group.len(), group.clone()));
    groups.dedup();
    Ok(groups)
}

/// Lists the `offered` features by number, and reads groups of them with semicolons between the groups.
fn ask_groups(
    dialogue: &mut Dialogue<'_>,
    draft: &Draft<'_>,
    offered: &[usize],
    prompt: &str,
) -> Result<Vec<Vec<usize>>, Stop> {
    let mut list = String::new();
    for &feature in offered {
        let meaning = meaning(draft.feature(feature), &draft.variables);
        list += &format!("{:>3}  {meaning}\n", feature + 1);
    }
    dialogue.ask(list + prompt, |text| {
        text.split(';').map(|group| answers::statements(group, offered)).collect()
    })
}

/// Each combination of the levels of `features` from `lowest_level` up, the last varying fastest. The list
/// is cut off as soon as it is too long to be asked about.
fn combinations(draft: &Draft<'_>, features: &[usize], lowest_level: u8) -> Vec<Vec<Level>> {
    let mut combinations = vec![Vec::new()];
    for &feature in features {
        let level_count = draft.feature(feature).levels().len() as u8;
        let mut extended = Vec::new();
        for combination in &combinations {
            for level in lowest_level..level_count {
                extended.push([combination.as_slice(), &[(feature, level)]].concat());
            }
        }
        extended.truncate(MOST_QUESTIONS + 1);
        combinations = extended;
    }
    combinations
}
