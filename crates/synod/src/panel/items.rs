//! Agreement on the items, and each item's consensus.

use indexmap::IndexMap;
use serde::Serialize;
use synod_experts::ItemAnswers;

use super::describe::{Describer, cluster_id};

const MOST_SPLITTING: usize = 20;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Items {
    /// For each attribute.
    pub(super) agreement: IndexMap<String, AttributeAgreement>,
    pub(super) items: Vec<Item>,
    /// The items on which the schools' commonest answers differ most.
    pub(super) splitting_items: Vec<SplittingItem>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Coefficients {
    pub(super) fleiss_kappa: Option<f64>,
    pub(super) krippendorff_alpha: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct AttributeAgreement {
    #[serde(flatten)]
    pub(super) overall: Coefficients,
    pub(super) by_cluster: IndexMap<String, Coefficients>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Item {
    pub(super) item: String,
    /// For each attribute that was answered.
    pub(super) consensus: IndexMap<String, Verdict>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Verdict {
    /// The commonest answer; the first of them in a tie.
    pub(super) label: String,
    pub(super) share: f64,
    pub(super) answers: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) tie: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct SplittingItem {
    pub(super) item: String,
    pub(super) variable: String,
    /// What an answer tells of its rater's school, in bits.
    pub(super) split: f64,
    pub(super) by_cluster: IndexMap<String, Verdict>,
}

impl Describer<'_> {
    /// With a target, only its answers can make an item a splitting one.
    pub(super) fn items(&self, target: Option<usize>) -> Items {
        let Some(ratings) = self.ratings.filter(|ratings| !ratings.items().is_empty()) else {
            return Items::default();
        };
        let schools = 0..self.consensus.schools.len();
        let mut found = Items {
            items: ratings
                .items()
                .iter()
                .map(|item| Item { item: item.clone(), consensus: IndexMap::new() })
                .collect(),
            ..Items::default()
        };
        let mut splitting = vec![None::<SplittingItem>; found.items.len()];
        for (node, variable) in self.skip_logic.variables().iter().enumerate() {
            let (answers, name) =
                (ItemAnswers::new(ratings, &self.consensus.schools, node), || {
                    variable.name().to_owned()
                });
            let coefficients = |school| {
                let own = answers.agreement(school);
                Coefficients { fleiss_kappa: own.kappa, krippendorff_alpha: own.alpha }
            };
            found.agreement.insert(
                name(),
                AttributeAgreement {
                    overall: coefficients(None),
                    by_cluster: schools
                        .clone()
                        .map(|school| (cluster_id(school), coefficients(Some(school))))
                        .collect(),
                },
            );
            for (number, (item, strongest)) in
                found.items.iter_mut().zip(&mut splitting).enumerate()
            {
                let verdict = |school| verdict(answers.on(number, school), variable.states());
                item.consensus.extend(verdict(None).map(|verdict| (name(), verdict)));
                let split = answers.split(number);
                if target.is_none_or(|target| target == node)
                    && split > strongest.as_ref().map_or(1e-9, |known| known.split)
                {
                    let by_cluster: IndexMap<_, _> = schools
                        .clone()
                        .filter_map(|school| Some((cluster_id(school), verdict(Some(school))?)))
                        .collect();
                    if by_cluster.values().any(|own| own.label != by_cluster[0].label) {
                        *strongest = Some(SplittingItem {
                            item: item.item.clone(),
                            variable: name(),
                            split,
                            by_cluster,
                        });
                    }
                }
            }
        }
        found.splitting_items = splitting.into_iter().flatten().collect();
        found.splitting_items.sort_by(|a, b| b.split.total_cmp(&a.split));
        found.splitting_items.truncate(MOST_SPLITTING);
        found
    }
}

fn verdict(counts: &[u32], states: &[String]) -> Option<Verdict> {
    let (most, answers) =
        (*counts.iter().max().filter(|&&most| most > 0)?, counts.iter().sum::<u32>());
    let mut leaders = states.iter().zip(counts).filter(|&(_, &count)| count == most);
    Some(Verdict {
        label: leaders.next()?.0.clone(),
        share: f64::from(most) / f64::from(answers),
        answers,
        tie: leaders.next().is_some(),
    })
}
