//! Describing the agreement on the items, and each item's consensus.

use indexmap::IndexMap;
use synod_experts::{AttributeVerdicts, ItemSplit, Verdict, item_verdicts};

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
    let verdicts = item_verdicts(ratings, &panel.consensus.schools, panel.target);

    for (node, attribute) in verdicts.attributes.iter().enumerate() {
        let agreement = agreement(ratings, &panel.consensus.schools, node, attribute);
        described.agreement.insert(panel.variable_name(node), agreement);
    }
    for (item, name) in ratings.items().iter().enumerate() {
        let consensus = consensus_on(panel, item, &verdicts.attributes);
        described.consensus.push(ItemConsensus { item: name.clone(), consensus });
    }
    for split in verdicts.splits.iter().take(SPLITTING_ITEMS_LISTED) {
        described.splitting.push(splitting_item(panel, &ratings.items()[split.item], split));
    }
    described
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
