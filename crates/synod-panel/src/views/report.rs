//! A panel's report, section by section.

use synod_analysis::citations::LOPEZ_CRUZ;
use synod_analysis::{add_what_if, finish_report, graph_of, quote_inputs};
use synod_data::MAX_STATES;
use synod_report::{Graph, Page, Report};
use synod_words::counted;

use super::agreement::{self, Intervals};
use super::methods::methods;
use super::opening::open_report;
use super::{figures, labels, raters, repeats, tables};
use crate::result::PanelResult;

pub(super) fn report(result: &PanelResult) -> Page {
    let mut report = open_report(result);
    add_signs(&mut report, result);
    labels::add_to_report(&mut report, result);
    raters::add_to_report(&mut report, result);
    report.table(repeats::CAPTION, repeats::rounded(result, usize::MAX).rows());
    add_agreement(&mut report, result);
    add_schools(&mut report, result);
    if result.variables.len() > 1 || result.clusters.len() > 1 {
        add_what_if(&mut report, &result.model, result.settings.target.as_deref(), result.ratings);
    }
    add_consensus(&mut report, result);
    add_experts(&mut report, result);
    quote_inputs(&mut report, &result.study, None);
    finish_report(report, &result.notes, &methods(result), &result.settings, &[LOPEZ_CRUZ])
}

fn add_signs(report: &mut Report, result: &PanelResult) {
    let Some(target) = result.target.as_ref().filter(|_| result.variables.len() > 1) else {
        return;
    };
    report.section(&format!("What defines each {}", target.variable));
    report.list(target.states.values().map(|definition| &definition.sentence));
    report.table(
        "The signs of each class, the most telling first: how often each is seen with the class, and with the others.",
        tables::signs(target).rows(),
    );
}

fn add_agreement(report: &mut Report, result: &PanelResult) {
    report.section("Agreement");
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
}

fn add_schools(report: &mut Report, result: &PanelResult) {
    report.section("The schools");
    let mut caption =
        "A school is a set of experts who give each answer about as often.".to_owned();
    if result.clusters[0].stability.is_some() {
        caption += " Stability, from 0 to 1, is how well that survives resampling the items.";
    }
    report.table(&caption, tables::schools(result, usize::MAX).rows());

    report.figure(
        "distinctions",
        "What separates the schools: the answers that each gives more often than the others.",
        figures::distinctions(result),
    );

    if result.clusters.len() > 1 && result.variables.len() > 1 {
        report.paragraph("The schools' networks share one layout. An edge that some school lacks is thick and blue.");
    }
    let graphs: Vec<_> =
        result.model.networks().iter().map(|network| graph_of(network, [])).collect();
    let names = result.clusters.iter().map(|school| {
        let size = counted(school.members.len(), "expert");
        let caption = format!("Which answers depend on which in school {} ({size}).", school.id);
        [format!("school-{}", school.id), caption]
    });
    if result.variables.len() > 1 {
        report.figures_alike(names.zip(Graph::draw_alike(&graphs)));
    }
    // An earlier run into the same folder may have had more schools, whose figures must not stay.
    for unused in result.clusters.len() + 1..=MAX_STATES {
        report.figure(&format!("school-{unused}"), "", None);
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

fn add_experts(report: &mut Report, result: &PanelResult) {
    report.section("How the schools were found");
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
        figures::expert_pairs(result, "Share of the resamples", &result.together)
            .filter(|_| result.clusters.len() > 1),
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
}
