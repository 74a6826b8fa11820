//! The methods paragraph of a panel's report.

use synod_analysis::PoolName;
use synod_experts::PublishedOptions;
use synod_words::counted;

use super::agreement;
use crate::choices::{PanelMethod, RepeatsName, RepresentativeName};
use crate::result::PanelResult;

const CONSENSUS: &str = "\
    The schools' networks, weighted by their shares of the experts, form a consensus multinet \
    (López-Cruz et al. 2014), in which inference is exact.";

const SIGNS: &str = "\
    The signs of each state of the target were counted in the ratings, and ranked by their rate \
    times the bits by which they raise its probability.";

pub(super) fn methods(result: &PanelResult) -> Vec<String> {
    let mut sentences = vec![
        material(result),
        how_experts_were_grouped(result),
        how_schools_were_counted(result).to_owned(),
    ];
    if result.clusters.len() > 1 {
        sentences.push(CONSENSUS.to_owned());
    }
    if result.settings.method == PanelMethod::Published {
        sentences.push(what_schools_were_learned_from(result));
    } else if result.settings.pool == PoolName::Linear {
        sentences.push("The centre of a school was the arithmetic mean of its members.".to_owned());
    }
    if !result.intervals.is_empty() {
        let resamples = counted(result.settings.resamples(), "resample");
        sentences.push(format!("Stability and intervals are from {resamples} of the items."));
    }
    if !result.labels.is_empty() {
        sentences.push(super::labels::method(result));
    }
    if result.target.is_some() && result.variables.len() > 1 && has_ratings(result) {
        sentences.push(SIGNS.to_owned());
    }
    if !result.agreement.is_empty() {
        sentences.push(agreement::method(result));
    }
    if let Some(error) = result.sampling_error {
        sentences.push(format!(
            "Divergences were estimated from {}draws, with a standard error of {error:.3} bits.",
            result.settings.samples.map(|draws| format!("{draws} ")).unwrap_or_default()
        ));
    }
    sentences
}

/// What was analysed, and what was left out.
fn material(result: &PanelResult) -> String {
    let settings = &result.settings;
    let raters = counted(result.raters.len().max(result.experts), "expert");
    let mut text =
        format!("The panel had {raters} and {}", counted(result.variables.len(), "attribute"));
    if !result.items.is_empty() {
        text += &format!(", rated on {}", counted(result.items.len(), "item"));
    }
    text += ".";
    if settings.min_ratings > 1 {
        text +=
            &format!(" Experts with fewer than {} ratings were left out.", settings.min_ratings);
    }
    text += match settings.repeats {
        None => "",
        Some(RepeatsName::First) => " Of repeated ratings, the first was kept.",
        Some(RepeatsName::Last) => " Of repeated ratings, the last was kept.",
        Some(_) => " Repeated ratings were all kept.",
    };
    let flagged = result.raters.iter().filter(|rater| rater.unreliable).count();
    if flagged > 0 {
        text += &format!(
            " {} no better than chance had no say in the labels.",
            counted(flagged, "rater")
        );
    }
    text
}

fn what_schools_were_learned_from(result: &PanelResult) -> String {
    let draws = result.settings.draws.unwrap_or(PublishedOptions::default().draws);
    let source = match result.settings.representative.unwrap_or_default() {
        RepresentativeName::Proportional => format!(
            "{draws} ratings drawn from its members' networks, more from those near its centre"
        ),
        RepresentativeName::Centre => format!("{draws} ratings drawn from its centre"),
        RepresentativeName::Ratings => "its members' own ratings".to_owned(),
    };
    format!("A school's network was learned from {source}.")
}

fn has_ratings(result: &PanelResult) -> bool {
    result.by_expert.iter().any(|expert| expert.ratings.is_some())
}

fn how_experts_were_grouped(result: &PanelResult) -> String {
    if !has_ratings(result) {
        return String::from(
            "Each expert gave a Bayesian network. The experts were sorted into schools by K-means \
             on the distributions of those networks, and each school got a network of its own.",
        );
    }
    match result.settings.method {
        PanelMethod::Published => {
            let is_linear = result.settings.pool == PoolName::Linear;
            let mean = if is_linear { "arithmetic" } else { "normalised geometric" };
            format!(
                "A Bayesian network was learned for each expert by greedy thick thinning with the \
                 K2 score. The experts were sorted into schools by K-means on the Jensen–Shannon \
                 divergence between their joint distributions, with the {mean} mean as centre, \
                 and a network was learned to represent each school."
            )
        }
        PanelMethod::Refined => String::from(
            "A Bayesian network was learned for each expert by hill climbing with the BDeu score (equivalent sample size 4). \
             The experts were sorted into schools by K-means on their counts in the families of \
             those networks, scaled as in Pearson's χ². Each school's network was learned from \
             its members' ratings by tabu search.",
        ),
    }
}

fn how_schools_were_counted(result: &PanelResult) -> &'static str {
    if result.experts == 1 {
        "With one expert there is one school."
    } else if result.settings.clusters.is_some() {
        "The number of schools was given."
    } else {
        "The number of schools was chosen by comparing what each further school explains with the \
         differences that remain within the schools."
    }
}
