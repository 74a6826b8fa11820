//! A panel's findings in plain words.

use synod_words::{comparison, counted, name_with_state, percent};

use crate::result::{PanelResult, SchoolDistinction, SchoolEvidence};

/// The findings name each school whose stability is below this.
const ENOUGH_STABILITY: f64 = 0.75;

/// What sets a `school` apart.
pub(super) fn distinction(school: &str, distinction: &SchoolDistinction) -> String {
    let SchoolDistinction { variable, state, probability_of_all, .. } = distinction;
    let mut conditions: Vec<_> =
        distinction.given.iter().map(|(name, state)| clause(name, state)).collect();
    // The school's network shows "not applicable" as a state, so the sentence gives that share too.
    let mut of_all = String::new();
    if let Some(share) = *probability_of_all {
        conditions.push(format!("{variable} applies"));
        if percent(share) != percent(distinction.probability) {
            of_all = format!(" ({} counting \"not applicable\")", percent(share));
        }
    }
    let subject = if conditions.is_empty() {
        format!("School {school}")
    } else {
        format!("Where {}, school {school}", conditions.join(" and "))
    };
    let answer = comparison(variable, state).unwrap_or_else(|| format!("{state} for {variable}"));
    format!(
        "{subject} answers {answer} {} of the time{of_all}, and the others {}.",
        percent(distinction.probability),
        percent(distinction.others)
    )
}

/// `rim is flared`, or `width < 12`.
pub(super) fn clause(variable: &str, state: &str) -> String {
    name_with_state(variable, " is ", state)
}

/// Whether the experts make one school without having been shown to be alike.
pub(super) fn could_be_divided(result: &PanelResult) -> bool {
    let best = result.evidence.iter().find(|evidence| evidence.best);
    let is_open = |best: &SchoolEvidence| {
        best.schools == 1 && !(best.excess.is_some() && best.rest_is_chance)
    };
    result.experts > 1 && result.settings.clusters.is_none() && best.is_some_and(is_open)
}

/// How many schools there are, and how sure that is.
pub(super) fn findings(result: &PanelResult) -> Vec<String> {
    let mut sentences = vec![format!(
        "{} among {}, on {}.",
        counted(result.clusters.len(), "school"),
        counted(result.experts, "expert"),
        counted(result.variables.len(), "attribute")
    )];
    if result.experts > 1
        && let Some(best) = result.evidence.iter().find(|evidence| evidence.best)
    {
        sentences.push(match result.settings.clusters {
            // A given number counts an expert who is alone as a school.
            Some(given) if given != best.schools || given != best.groups => on_given_number(best),
            _ if best.schools == 1 => on_one_school(best),
            _ => on_several_schools(result, best),
        });
    }
    if !result.rival_counts.is_empty() {
        let counts: Vec<_> = result.rival_counts.iter().map(usize::to_string).collect();
        sentences.push(format!(
            "The number of schools is a close call: the evidence for {} is nearly as good.",
            counts.join(" or ")
        ));
    }

    let mut unstable = Vec::new();
    for cluster in &result.clusters {
        if cluster.stability.is_some_and(|stability| stability < ENOUGH_STABILITY) {
            unstable.push(cluster.id.as_str());
        }
    }
    if !unstable.is_empty() {
        sentences.push(format!(
            "With other items, the members of school {} might well differ.",
            unstable.join(", ")
        ));
    }
    sentences
}

fn on_given_number(best: &SchoolEvidence) -> String {
    let alone = match best.groups - best.schools {
        0 => String::new(),
        count => format!(", with {} set apart", counted(count, "expert")),
    };
    format!("That number was given; the evidence favours {}{alone}.", best.schools)
}

fn on_one_school(best: &SchoolEvidence) -> String {
    if best.excess.is_some() && best.rest_is_chance {
        let exception = if best.groups > 1 { ", outliers aside" } else { "" };
        format!("The experts differ no more than chance would make them{exception}.")
    } else if best.excess.is_some() {
        "The experts differ more than chance would make them, but by degrees or each in their own way, and not \
         as distinct schools."
            .to_owned()
    } else {
        "The experts do not fall into distinct schools.".to_owned()
    }
}

fn on_several_schools(result: &PanelResult, best: &SchoolEvidence) -> String {
    let explained = percent(result.explained.unwrap_or(best.explained));
    let aside = if result.outliers.is_empty() { "" } else { " (outliers aside)" };
    if !best.distinct {
        return format!(
            "The schools explain {explained} of the differences between experts{aside}. They \
             shade into each other, so a few more or fewer would serve too."
        );
    }
    let rest = match best.excess {
        None => "",
        Some(_) if best.rest_is_chance => ", and the rest is chance",
        Some(_) => "; within them, experts still have habits of their own",
    };
    format!(
        "The schools are distinct, and explain {explained} of the differences between \
         experts{aside}{rest}."
    )
}
