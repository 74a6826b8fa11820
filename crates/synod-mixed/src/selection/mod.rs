//! Choosing the kind of each node, and its terms.

mod evidence;
mod groups;
mod weak;

use self::evidence::Evidence;
use self::groups::Group;
use self::weak::promising_parents;
use crate::coding::Coding;
use crate::glm::{Accuracy, Family};
use crate::recipe::{Recipe, Term, regression_of, variances};
use crate::rows::Rows;
use crate::table_node::FamilyCounts;

/// A regression with more parameters takes too long to fit. It loses its options first, then yields to a table.
const MOST_PARAMETERS: usize = 300;
/// With so many rows for each cell, a table has nothing to gain from a regression on the same parents.
const AMPLE_ROWS_PER_CELL: f64 = 50.0;

/// One variable, and what it may depend on.
pub(crate) struct Choice<'a> {
    pub(crate) child: usize,
    pub(crate) parents: &'a [usize],
    pub(crate) weak_parents: &'a [usize],
    pub(crate) codings: &'a [Coding],
    pub(crate) accuracy: Accuracy,
}

/// The outcome of a [`Choice`], with the fits that it took, from which later ones can start.
#[derive(Clone)]
pub(crate) struct Chosen {
    pub(crate) recipe: Recipe,
    /// For a regression, its latest parameters.
    pub(crate) parameters: Option<Vec<f64>>,
    plain_fits: PlainFits,
}

/// For each family that was tried, the parameters of its regression without curves and weak parents.
type PlainFits = Vec<(Family, Vec<f64>)>;

/// A recipe, and an estimate of the log likelihood that it would give to new rows.
struct Candidate {
    recipe: Recipe,
    parameters: Option<Vec<f64>>,
    ln_held_out: f64,
}

impl Choice<'_> {
    /// The recipe that should predict best. `rows` are complete, and each counts for this `share` of its weight.
    pub(crate) fn best(&self, rows: &Rows, share: f64, earlier: Option<&Chosen>) -> Chosen {
        let Self { child, parents, codings, .. } = *self;
        let mut family_rows =
            Rows { columns: vec![Vec::new(); codings.len()], weights: Vec::new() };
        for &node in parents.iter().chain([&child]) {
            family_rows.columns[node].clone_from(&rows.columns[node]);
        }
        family_rows.weights = rows.weights.iter().map(|w| w * share).collect();
        let promising = promising_parents(self, &family_rows, &rows.columns);
        for &node in &promising {
            family_rows.columns[node].clone_from(&rows.columns[node]);
        }
        let rows = &family_rows;

        let mut plain_fits = earlier.map_or_else(Vec::new, |chosen| chosen.plain_fits.clone());
        let mut best: Option<Candidate> = None;
        let is_category = |node: usize| codings[node].scale.is_none();
        if is_category(child)
            && parents.iter().all(|&parent| is_category(parent))
            && let Some(counts) = FamilyCounts::new(child, parents, codings, rows)
        {
            let is_ample = parents.is_empty()
                || rows.weights.iter().sum::<f64>()
                    >= AMPLE_ROWS_PER_CELL * counts.cell_count() as f64;
            let recipe = Recipe::Table(parents.to_vec());
            if is_ample && self.weak_parents.is_empty() {
                return Chosen { recipe, parameters: None, plain_fits };
            }
            let (_, ln_held_out) = counts.best_strength();
            best = Some(Candidate { recipe, parameters: None, ln_held_out });
        }
        for family in self.families() {
            if let Some(regression) = self.regression(family, rows, &promising, &mut plain_fits)
                && best.as_ref().is_none_or(|best| regression.ln_held_out > best.ln_held_out)
            {
                best = Some(regression);
            }
        }
        match best {
            Some(Candidate { recipe, parameters, .. }) => Chosen { recipe, parameters, plain_fits },
            None => Chosen { recipe: self.largest_table(rows), parameters: None, plain_fits },
        }
    }

    fn families(&self) -> Vec<Family> {
        let coding = &self.codings[self.child];
        let states = coding.state_count();
        match (&coding.scale, &coding.state_scores) {
            (Some(_), _) => vec![Family::Normal],
            _ if states == 1 => Vec::new(),
            (None, Some(_)) if coding.is_ordinal => vec![Family::CumulativeLogit(states)],
            (None, Some(_)) => vec![Family::CumulativeLogit(states), Family::Multinomial(states)],
            (None, None) => vec![Family::Multinomial(states)],
        }
    }

    /// For a category with too many states for a regression: a table on as many of its parents as fit.
    fn largest_table(&self, rows: &Rows) -> Recipe {
        let mut parents = self.parents.to_vec();
        while FamilyCounts::new(self.child, &parents, self.codings, rows).is_none() {
            parents.pop();
        }
        Recipe::Table(parents)
    }

    /// `None` if a category would have too many parameters, or no terms.
    fn regression(
        &self,
        family: Family,
        rows: &Rows,
        weak_parents: &[usize],
        plain_fits: &mut PlainFits,
    ) -> Option<Candidate> {
        let Self { child, parents, codings, .. } = *self;
        let size =
            |groups: &[Group]| family.parameter_count(groups.iter().map(Group::term_count).sum());
        let mut groups: Vec<_> =
            parents.iter().map(|&parent| Group::main(parent, &codings[parent], family)).collect();
        if family != Family::Normal && size(&groups) > MOST_PARAMETERS {
            return None;
        }
        let fit = |terms: &[Term], start: Option<&[f64]>| {
            let (glm, _) = regression_of(child, family, terms, codings, rows);
            glm.fit_to(self.accuracy, &variances(terms), start)
        };
        let first_terms = |groups: &[Group]| -> Vec<Term> {
            groups.iter().flat_map(|group| group.with_variance(group.variances[0])).collect()
        };
        let earlier = plain_fits.iter().position(|&(tried, _)| tried == family);
        let start = earlier.map(|place| plain_fits.remove(place).1);
        let plain = fit(&first_terms(&groups), start.as_deref());
        plain_fits.push((family, plain.parameters.clone()));

        let weak = Group::weak(weak_parents, codings, family);
        let curves =
            parents.iter().flat_map(|&parent| Group::curves(parent, &codings[parent], family));
        for option in [weak].into_iter().chain(curves) {
            if option.term_count() > 0
                && size(&groups) + option.term_count() * family.outputs() <= MOST_PARAMETERS
            {
                groups.push(option);
            }
        }
        let mut near = plain.parameters.clone();
        near.resize(size(&groups), 0.0);
        let (whole, _) = regression_of(child, family, &first_terms(&groups), codings, rows);
        let likelihood = whole.quadratic(&near, plain.deviation);
        let chosen = Evidence::new(family, &groups, &near, likelihood).best_variances();

        let is_plain = groups.iter().map(|group| &group.variances[0]).eq(&chosen);
        let kept = groups.iter().zip(chosen).filter(|&(_, variance)| variance > 0.0);
        let terms: Vec<_> =
            kept.flat_map(|(group, variance)| group.with_variance(variance)).collect();
        if family == Family::Normal {
            // A number has no rival to be measured against.
            return Some(Candidate {
                recipe: Recipe::Regression { family, terms },
                parameters: None,
                ln_held_out: 0.0,
            });
        }
        if terms.is_empty() {
            return None;
        }
        near.truncate(family.parameter_count(terms.len()));
        let fitted = if is_plain { plain } else { fit(&terms, Some(&near)) };
        // Akaike's estimate, which agrees with leaving one row out at a time.
        let ln_held_out = fitted.ln_likelihood - fitted.effective_parameters;
        let recipe = Recipe::Regression { family, terms };
        Some(Candidate { recipe, parameters: Some(fitted.parameters), ln_held_out })
    }
}
