//! A panel's report, section by section.

use synod_analysis::citations::LOPEZ_CRUZ;
use synod_analysis::{Error, finish_report, graph_of, quote_inputs};
use synod_data::{MAX_STATES, Monitor};
use synod_report::{Belief, Page, Report};
use synod_words::counted;

use super::agreement::{self, Intervals};
use super::beliefs::beliefs_given_each_answer;
use super::methods::methods;
use super::summary::SIMULATED;
use super::{figures, repeats, tables};
use crate::result::PanelResult;

/// The opening gives the strongest distinction of at most so many schools.
const SCHOOLS_IN_OPENING: usize = 6;

pub(super) fn report(result: &PanelResult, monitor: Monitor<'_>) -> Result<Page, Error> {
    let mut notes = result.notes.clone();
    let beliefs = beliefs_given_each_answer(result, &mut notes, monitor)?;

    let mut report = Report::new("Schools of thought and their consensus", &opening(result));
    add_schools(&mut report, result, &beliefs);
    add_experts(&mut report, result);
    super::labels::add_to_report(&mut report, result);
    add_networks(&mut report, result);
    add_consensus(&mut report, result);
    quote_inputs(&mut report, &result.study, None);
    Ok(finish_report(report, &notes, &methods(result), &result.settings, &[LOPEZ_CRUZ]))
}

fn opening(result: &PanelResult) -> Vec<String> {
    let mut sentences = Vec::new();
    if result.simulated {
        sentences.push(SIMULATED.to_owned());
    }
    sentences.extend_from_slice(&result.findings);
    for school in result.clusters.iter().take(SCHOOLS_IN_OPENING) {
        if let Some(strongest) = school.distinctions.first() {
            sentences.push(strongest.sentence.clone());
        }
    }
    sentences
}

fn add_schools(report: &mut Report, result: &PanelResult, beliefs: &[Vec<Belief>]) {
    report.section("The schools");
    let mut caption =
        format!("The members of each school, which the model calls {}.", result.selector);
    if result.clusters[0].stability.is_some() {
        caption += " Stability, from 0 to 1, is how well that survives resampling the items.";
    }
    report.table(&caption, tables::schools(result, usize::MAX).rows());

    let mut networks = Vec::new();
    for (school, network) in result.clusters.iter().zip(result.model.networks()) {
        let name = format!("school-{}", school.id);
        let size = counted(school.members.len(), "expert");
        let caption = format!("The network of school {} ({size}).", school.id);
        let marginals = school.marginals.values().map(|states| states.values().copied().collect());
        networks.push((name, caption, school.weight, graph_of(network, marginals)));
    }
    report.mixture(&networks, beliefs);
    // An earlier run into the same folder may have had more schools, whose figures must not stay.
    for unused in result.clusters.len() + 1..=MAX_STATES {
        report.figure(&format!("school-{unused}"), "", None);
    }

    report.figure(
        "distinctions",
        "What separates the schools: the answers that each gives more often than the others.",
        figures::distinctions(result),
    );
}

fn add_experts(report: &mut Report, result: &PanelResult) {
    report.section("The experts");
    for (name, vertical) in [("map", 1), ("map-third", 2)] {
        let caption = format!(
            "The experts on principal components 1 and {} of their joint distributions.",
            vertical + 1
        );
        report.figure(name, &caption, figures::expert_map(result, vertical));
    }
    report.figure(
        "loadings",
        "What the components mean: the answers that weigh most in them.",
        figures::loadings(result),
    );
    report.figure(
        "divergences",
        "How far each two experts are apart. The schools are outlined.",
        figures::expert_pairs(result, "Jensen–Shannon divergence, bits", &result.divergences),
    );
    report.figure(
        "stability",
        "How often resamples of the items put two experts in one school.",
        figures::expert_pairs(result, "Share of the resamples", &result.together),
    );
    report.figure(
        "evidence",
        "The evidence for the number of schools. One that has a single expert is tried, but \
         not counted.",
        figures::evidence(result),
    );
    report.table(
        "Separation is what the last school explains, over the strongest difference left. Excess \
         is that difference beyond chance, in standard deviations.",
        tables::evidence(result).rows(),
    );
    report.table(repeats::CAPTION, repeats::rounded(result, usize::MAX).rows());
}

fn add_networks(report: &mut Report, result: &PanelResult) {
    report.section("The experts' networks");
    report.figure(
        "edge-frequencies",
        "How many experts' networks join each two attributes, in either direction.",
        figures::edge_frequencies(result),
    );
}

fn add_consensus(report: &mut Report, result: &PanelResult) {
    report.section("The consensus");
    let with_intervals = if result.intervals.is_empty() { "" } else { ", with 95% intervals" };
    if let Some(target) = &result.target {
        let mut definitions = Vec::new();
        if result.variables.len() > 1 {
            definitions.extend(target.states.values().map(|definition| &definition.sentence));
        }
        report.list(definitions);
        let caption = format!(
            "The probability of each answer given {}, in the model of the whole panel\
             {with_intervals}.",
            target.variable
        );
        report.table(&caption, tables::answers_by_target(result, target).rows());
    }
    report.figure(
        "conditionals",
        "The probability of each answer, given each state of the target.",
        figures::conditionals(result),
    );
    report.table(
        &format!("The probability of each answer{with_intervals}."),
        tables::answers_by_school(result).rows(),
    );
    report.table(
        "Agreement on the items at each attribute's level, with 95% intervals, and within each \
         school. 1 is perfect and 0 is chance. AC1 and AC2 are Gwet's, and ICC is the intraclass \
         correlation.",
        agreement::table(result, Intervals::OfAll).rows(),
    );
    let undefined = agreement::why_undefined(result);
    if !undefined.is_empty() {
        report.list(undefined);
    }
    report.table(
        "The items on which the schools differ most, with each school's commonest answer.",
        tables::splitting_items(result).rows(),
    );
    report.table(
        "Facts about the experts, each tested against the schools by shuffling.",
        tables::covariates(result).rows(),
    );
}
