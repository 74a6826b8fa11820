//! The whole fit: each attribute alone, and then with what the others say.

use std::collections::BTreeMap;

use rayon::prelude::*;
use synod_data::{Cancelled, Monitor};
use synod_experts::Ratings;

use crate::answers::Answers;
use crate::attribute::Attribute;
use crate::camps::camps_among;
use crate::labels::{Label, Labeller};
use crate::leaning::{Leaning, leanings};
use crate::links::{Tree, posteriors};
use crate::reliability::{Reliability, reliabilities};
use crate::shares::{Rows, tempered};

/// The labels of all items, and the reliability of all raters.
#[non_exhaustive]
pub struct Labelling {
    /// For each attribute and item; `None` where it applies and nobody answered.
    pub labels: Vec<Vec<Option<Label>>>,
    /// For each rater.
    pub raters: Vec<Reliability>,
    /// For each rater, how their answers differ most from the others'.
    pub leanings: Vec<Option<Leaning>>,
    /// The attributes whose fit stopped at its limit of rounds.
    pub unconverged: Vec<usize>,
    /// For each school that is divided, the raters in each of its camps. A camp reads the items in a way of its
    /// own, and counts as a school.
    pub camps: Vec<Vec<Vec<usize>>>,
    attributes: Vec<Attribute>,
}

/// Labels the items of `ratings`, which must be known. `schools` has the number of each rater's school, from 0.
/// A rater without one has no say in the labels, and is still measured against them.
pub fn label_items(
    ratings: &Ratings,
    schools: &[Option<usize>],
    monitor: Monitor<'_>,
) -> Result<Labelling, Cancelled> {
    let (schools, camps) = with_camps(ratings, schools);
    let nodes = 0..ratings.table().columns().len();
    let tick = monitor.ticker("labelling the items", nodes.len());
    let fit = |node| tick().map(|()| Attribute::fit(Answers::new(ratings, node, &schools)));
    let mut attributes =
        nodes.clone().into_par_iter().with_max_len(1).map(fit).collect::<Result<Vec<_>, _>>()?;

    let mut tree = Tree::learn(&attributes);
    let mut priors = Vec::new();
    if !tree.is_empty() {
        monitor.report("linking the attributes", 0, None)?;
        let first = tree.priors(&attributes);
        attributes
            .par_iter_mut()
            .zip(&first)
            .with_max_len(1)
            .for_each(|(attribute, priors)| attribute.iterate(Some(priors)));
        priors = tree.priors(&attributes);
    }
    let probabilities: Vec<_> =
        nodes.clone().map(|node| calibrated(&attributes[node], priors.get(node))).collect();

    let everyone = vec![Some(0); schools.len()];
    let of_everyone: Vec<_> =
        nodes.clone().into_par_iter().map(|node| Answers::new(ratings, node, &everyone)).collect();
    let labeller = Labeller {
        skip_logic: ratings.skip_logic(),
        answers: attributes.iter().map(|attribute| &attribute.answers).collect(),
        of_everyone: &of_everyone,
        probabilities: &probabilities,
    };
    let (raters, (labels, leanings)) = rayon::join(
        || reliabilities(&of_everyone, &probabilities, schools.len()),
        || (labeller.labels(), leanings(&of_everyone, schools.len())),
    );
    Ok(Labelling {
        labels,
        raters,
        leanings,
        unconverged: nodes.filter(|&node| !attributes[node].converged).collect(),
        camps,
        attributes,
    })
}

/// Gives each camp a school of its own. Also returns the camps of each divided school.
fn with_camps(
    ratings: &Ratings,
    schools: &[Option<usize>],
) -> (Vec<Option<usize>>, Vec<Vec<Vec<usize>>>) {
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for (rater, school) in schools.iter().enumerate() {
        if let Some(school) = school {
            members.entry(*school).or_default().push(rater);
        }
    }
    let mut camps: Vec<_> = members.into_values().map(|all| camps_among(ratings, all)).collect();
    let mut schools = vec![None; schools.len()];
    for (number, camp) in camps.iter().flatten().enumerate() {
        for &rater in camp {
            schools[rater] = Some(number);
        }
    }
    camps.retain(|of_school| of_school.len() > 1);
    (schools, camps)
}

fn calibrated(attribute: &Attribute, priors: Option<&Rows>) -> Rows {
    let mut probabilities = posteriors(attribute, priors);
    for item in 0..attribute.answers.items {
        let cooled = tempered(&probabilities[item], attribute.power);
        probabilities[item].copy_from_slice(&cooled);
    }
    probabilities
}

impl Labelling {
    /// For each `(item, rater)`, the code of the state that they would most probably give to `attribute`, if it
    /// applies. Without known labels, this is how the model can be tested.
    pub fn expected_answers(&self, attribute: usize, asked: &[(usize, usize)]) -> Vec<u8> {
        let attribute = &self.attributes[attribute];
        let code = |state: usize| attribute.answers.codes.get(state).copied().unwrap_or(0);
        attribute.expected_answers(asked).into_iter().map(code).collect()
    }
}
