//! The commonest answer on each item, and the items on which the schools disagree.

use crate::{Agreement, ItemAnswers, Ratings, School};

/// Less information than this, in bits, is rounding error.
const LEAST_INFORMATION: f64 = 1e-9;

/// The commonest answer to one attribute on one item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The commonest state; the first of them in a tie.
    pub state: usize,
    /// Its share of the answers.
    pub share: f64,
    /// The number of answers.
    pub answers: u32,
    /// Whether another state is as common.
    pub is_tie: bool,
}

impl Verdict {
    /// From the count of each state; `None` if nobody answered.
    fn of(counts: &[u32]) -> Option<Self> {
        let most = counts.iter().copied().max()?;
        if most == 0 {
            return None;
        }
        let answers: u32 = counts.iter().sum();
        let state = counts.iter().position(|&count| count == most)?;
        Some(Self {
            state,
            share: f64::from(most) / f64::from(answers),
            answers,
            is_tie: counts[state + 1..].contains(&most),
        })
    }
}

/// What the experts answered to one attribute, over all items.
#[derive(Clone, Debug)]
pub struct AttributeVerdicts {
    /// The agreement in the whole panel.
    pub agreement: Agreement,
    /// The agreement within each school.
    pub agreement_by_school: Vec<Agreement>,
    /// The verdict of the whole panel on each item.
    pub by_item: Vec<Option<Verdict>>,
}

/// An item on which the verdicts of the schools differ.
#[derive(Clone, Debug)]
pub struct ItemSplit {
    /// The item.
    pub item: usize,
    /// The attribute on which they differ most.
    pub variable: usize,
    /// What an answer tells of its rater's school, in bits.
    pub information: f64,
    /// The verdict of each school.
    pub by_school: Vec<Option<Verdict>>,
}

/// What [`item_verdicts`] finds.
#[derive(Clone, Debug)]
pub struct Verdicts {
    /// For each attribute.
    pub attributes: Vec<AttributeVerdicts>,
    /// The items that split the schools, the most informative first.
    pub splits: Vec<ItemSplit>,
}

/// The verdicts on all items. With a `target`, only the answers to it can make an item split the schools.
pub fn item_verdicts(ratings: &Ratings, schools: &[School], target: Option<usize>) -> Verdicts {
    let items = ratings.items().len();
    let mut attributes = Vec::new();
    let mut strongest_splits = vec![None; items];
    for variable in 0..ratings.skip_logic().variables().len() {
        let answers = ItemAnswers::new(ratings, schools, variable);
        attributes.push(AttributeVerdicts {
            agreement: answers.agreement(None),
            agreement_by_school: (0..schools.len())
                .map(|school| answers.agreement(Some(school)))
                .collect(),
            by_item: (0..items).map(|item| Verdict::of(answers.on(item, None))).collect(),
        });
        if target.is_none_or(|target| target == variable) {
            keep_stronger_splits(&mut strongest_splits, &answers, variable, schools.len());
        }
    }
    let mut splits: Vec<ItemSplit> = strongest_splits.into_iter().flatten().collect();
    splits.sort_by(|a, b| b.information.total_cmp(&a.information));
    Verdicts { attributes, splits }
}

/// Replaces the split of each item on which the `answers` to `variable` split the schools more.
fn keep_stronger_splits(
    strongest_splits: &mut [Option<ItemSplit>],
    answers: &ItemAnswers,
    variable: usize,
    schools: usize,
) {
    for (item, strongest) in strongest_splits.iter_mut().enumerate() {
        let information = answers.split(item);
        let to_beat = strongest.as_ref().map_or(LEAST_INFORMATION, |split| split.information);
        if information > to_beat {
            let by_school: Vec<_> =
                (0..schools).map(|school| Verdict::of(answers.on(item, Some(school)))).collect();
            if disagree(&by_school) {
                *strongest = Some(ItemSplit { item, variable, information, by_school });
            }
        }
    }
}

fn disagree(verdicts: &[Option<Verdict>]) -> bool {
    let mut states = verdicts.iter().flatten().map(|verdict| verdict.state);
    let first = states.next();
    states.any(|state| Some(state) != first)
}
