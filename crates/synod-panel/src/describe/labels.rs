//! Labelling the items, and naming the labels and the raters' reliabilities.

use std::collections::HashMap;

use synod_analysis::Error;
use synod_data::Monitor;
use synod_raters::{Confusion, Labelling, Screening, label_items};

use super::analysed::AnalysedPanel;
use crate::result::{ItemLabel, RaterConfusion, RaterLeaning, RaterReliability};
use crate::screened::ScreenedRatings;
use crate::warning::PanelWarning;

#[derive(Default)]
pub(crate) struct DescribedLabels {
    pub(super) labels: Vec<ItemLabel>,
    pub(super) raters: Vec<RaterReliability>,
    pub(super) warnings: Vec<PanelWarning>,
}

/// Empty unless there are items that several raters saw.
pub(crate) fn describe_labels(
    panel: &AnalysedPanel<'_>,
    ratings: &ScreenedRatings,
    monitor: Monitor<'_>,
) -> Result<DescribedLabels, Error> {
    let Some(screening) = &ratings.screening else { return Ok(DescribedLabels::default()) };
    let (names, items) = (ratings.all.experts(), ratings.all.items());
    let labelling =
        label_items(&ratings.all, &schools_with_a_say(panel, names, screening), monitor)?;

    let mut labels = Vec::new();
    for (item, name) in items.iter().enumerate() {
        for (node, of_attribute) in labelling.labels.iter().enumerate() {
            labels.extend(of_attribute[item].as_ref().map(|label| ItemLabel {
                item: name.clone(),
                attribute: panel.variable_name(node),
                label: panel.state_name(node, label.state),
                probability: label.probability,
                tied_with:
                    label.tied_with.iter().map(|&state| panel.state_name(node, state)).collect(),
            }));
        }
    }
    let mut raters = Vec::new();
    for (rater, reliability) in labelling.raters.iter().enumerate() {
        let [low, high] = reliability.interval;
        raters.push(RaterReliability {
            name: names[rater].clone(),
            items: reliability.items,
            accuracy: reliability.accuracy,
            low,
            high,
            unreliable: screening.is_unreliable[rater],
            confusions: reliability
                .confusions
                .iter()
                .map(|confusion| named(panel, confusion))
                .collect(),
            leaning: labelling.leanings[rater].map(|leaning| RaterLeaning {
                attribute: panel.variable_name(leaning.attribute),
                answer: panel.state_name(leaning.attribute, leaning.answer),
                share: leaning.share,
                others: leaning.others,
            }),
        });
    }
    let warnings = warnings(panel, ratings, &labelling, &raters);
    Ok(DescribedLabels { labels, raters, warnings })
}

/// The school of each of the raters with these `names`; none for one who is no better than chance.
fn schools_with_a_say(
    panel: &AnalysedPanel<'_>,
    names: &[String],
    screening: &Screening,
) -> Vec<Option<usize>> {
    let mut school_of = HashMap::new();
    for (number, school) in panel.consensus.schools.iter().enumerate() {
        school_of.extend(school.members.iter().map(|&member| (&panel.experts[member], number)));
    }
    let raters = names.iter().zip(&screening.is_unreliable);
    raters
        .map(|(name, is_unreliable)| school_of.get(name).copied().filter(|_| !is_unreliable))
        .collect()
}

fn named(panel: &AnalysedPanel<'_>, confusion: &Confusion) -> RaterConfusion {
    RaterConfusion {
        attribute: panel.variable_name(confusion.attribute),
        truth: panel.state_name(confusion.attribute, confusion.truth),
        answer: panel.state_name(confusion.attribute, confusion.answer),
        share: confusion.share,
    }
}

fn warnings(
    panel: &AnalysedPanel<'_>,
    ratings: &ScreenedRatings,
    labelling: &Labelling,
    raters: &[RaterReliability],
) -> Vec<PanelWarning> {
    let mut warnings = Vec::new();
    if ratings.screening.as_ref().is_some_and(|screening| !screening.has_signal) {
        warnings.push(PanelWarning::NoClearAgreement);
    }
    let unreliable = raters.iter().filter(|rater| rater.unreliable);
    let names: Vec<_> = unreliable.map(|rater| rater.name.clone()).collect();
    if !names.is_empty() {
        warnings.push(PanelWarning::Unreliable {
            raters: names,
            in_no_school: ratings.leaves_any_out(),
        });
    }
    for camps in &labelling.camps {
        let names =
            |camp: &Vec<usize>| camp.iter().map(|&rater| raters[rater].name.clone()).collect();
        warnings.push(PanelWarning::Camps(camps.iter().map(names).collect()));
    }
    if !labelling.unconverged.is_empty() {
        let attributes = labelling.unconverged.iter().map(|&node| panel.variable_name(node));
        warnings.push(PanelWarning::LabelsUnconverged(attributes.collect()));
    }
    warnings
}
