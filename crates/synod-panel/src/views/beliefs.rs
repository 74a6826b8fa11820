//! The probabilities that a report shows when its reader clicks on an answer.

use rayon::prelude::*;
use synod_analysis::Error;
use synod_data::Monitor;
use synod_experts::schools_given;
use synod_report::Belief;

use crate::result::PanelResult;

/// The most probabilities that a report holds for its clicks, at about four bytes each.
const MOST_PROBABILITIES: usize = 1_000_000;

/// For each state of each attribute, what every school believes given it. If that is too much, only the
/// states of the target get beliefs, and `notes` says so.
pub(super) fn beliefs_given_each_answer(
    result: &PanelResult,
    notes: &mut Vec<String>,
    monitor: Monitor<'_>,
) -> Result<Vec<Vec<Belief>>, Error> {
    let attributes = &result.model.variables()[..result.variables.len()];
    let mut answers = Vec::new();
    for (node, variable) in attributes.iter().enumerate() {
        answers.extend((0..variable.state_count()).map(|state| (node, state as u8)));
    }
    let all_fit = answers.len() * answers.len() * result.clusters.len() <= MOST_PROBABILITIES;
    if !all_fit {
        let note = "the form has so many states that only the target's can be clicked; \
                    `synod query` takes any";
        notes.push(note.to_owned());
    }

    let tick = monitor.ticker("answering for the report", answers.len());
    let beliefs_given = |&(node, state): &(usize, u8)| -> Result<Vec<Belief>, Error> {
        tick()?;
        let is_target = result.settings.target.as_ref() == Some(&result.variables[node]);
        let mut beliefs = Vec::new();
        if all_fit || is_target {
            for school in schools_given(&result.model, (node, state))? {
                let states = school.marginals.concat();
                beliefs.push(Belief { weight: school.probability, states });
            }
        }
        Ok(beliefs)
    };
    answers.par_iter().map(beliefs_given).collect()
}
