//! Describing the agreement on the items, and each item's consensus.

use indexmap::IndexMap;
use synod_experts::{AttributeVerdicts, ItemSplit, Ratings, Verdict, item_verdicts};

use super::agreement::agreement;
use super::analysed::{AnalysedPanel, cluster_id};
use crate::result::{AttributeAgreement, ItemConsensus, ItemVerdict, SplittingItem};

const SPLITTING_ITEMS_LISTED: usize = 20;

/// The parts of a result that need to know which item each rating is of.
#[derive(Default)]
pub(super) struct DescribedItems {
    pub(super) agreement: IndexMap<String, AttributeAgreement>,
    pub(super) consensus: Vec<ItemConsensus>,
    pub(super) splitting: Vec<SplittingItem>,
}

pub(super) fn describe_items(panel: &AnalysedPanel<'_>) -> DescribedItems {
    let mut described = DescribedItems::default();
    let Some(ratings) = panel.ratings.filter(|ratings| !ratings.items().is_empty()) else {
        return described;
    };
    let schools = panel.consensus.schools_without_outliers();
    let verdicts = item_verdicts(ratings, &schools, panel.target);

    for (node, attribute) in verdicts.attributes.iter().enumerate() {
        let agreement = agreement(ratings, &schools, node, attribute);
        described.agreement.insert(panel.variable_name(node), agreement);
    }
    match panel.with_unreliable {
        Some(all) => count_everyone(&mut described, panel, all),
        None => described.consensus = consensus_by_item(panel, ratings, &verdicts.attributes),
    }
    for split in verdicts.splits.iter().take(SPLITTING_ITEMS_LISTED) {
        described.splitting.push(splitting_item(panel, &ratings.items()[split.item], split));
    }
    described
}

/// The votes and the agreement of the whole panel are those of `all` raters, as any other tool would give them.
fn count_everyone(described: &mut DescribedItems, panel: &AnalysedPanel<'_>, all: &Ratings) {
    let mut as_one_school = [panel.consensus.schools[0].clone()];
    as_one_school[0].members = (0..all.experts().len()).collect();
    let attributes = item_verdicts(all, &as_one_school, None).attributes;
    for (node, attribute) in attributes.iter().enumerate() {
        described.agreement[node].overall = agreement(all, &as_one_school, node, attribute).overall;
    }
    described.consensus = consensus_by_item(panel, all, &attributes);
}

fn consensus_by_item(
    panel: &AnalysedPanel<'_>,
    ratings: &Ratings,
    attributes: &[AttributeVerdicts],
) -> Vec<ItemConsensus> {
    let of_item = |(item, name): (usize, &String)| ItemConsensus {
        item: name.clone(),
        consensus: consensus_on(panel, item, attributes),
    };
    ratings.items().iter().enumerate().map(of_item).collect()
}

fn consensus_on(
    panel: &AnalysedPanel<'_>,
    item: usize,
    attributes: &[AttributeVerdicts],
) -> IndexMap<String, ItemVerdict> {
    let mut consensus = IndexMap::new();
    for (node, attribute) in attributes.iter().enumerate() {
        if let Some(verdict) = &attribute.by_item[item] {
            consensus.insert(panel.variable_name(node), named_verdict(panel, node, verdict));
        }
    }
    consensus
}

fn splitting_item(panel: &AnalysedPanel<'_>, name: &str, split: &ItemSplit) -> SplittingItem {
    let mut by_cluster = IndexMap::new();
    for (school, verdict) in split.by_school.iter().enumerate() {
        if let Some(verdict) = verdict {
            by_cluster.insert(cluster_id(school), named_verdict(panel, split.variable, verdict));
        }
    }
    SplittingItem {
        item: name.to_owned(),
        variable: panel.variable_name(split.variable),
        split: split.information,
        by_cluster,
    }
}

fn named_verdict(panel: &AnalysedPanel<'_>, node: usize, verdict: &Verdict) -> ItemVerdict {
    ItemVerdict {
        label: panel.state_name(node, verdict.state),
        share: verdict.share,
        answers: verdict.answers,
        tie: verdict.is_tie,
    }
}
