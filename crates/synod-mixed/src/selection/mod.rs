//! Choosing the kind of each node, and its terms.

mod evidence;
mod groups;

use synod_data::dot;

use self::evidence::Evidence;
use self::groups::{Group, main_terms};
use crate::coding::Coding;
use crate::glm::Family;
use crate::recipe::{Recipe, Term, regression_of, variances};
use crate::rows::Rows;
use crate::table_node::FamilyCounts;

/// A regression with more parameters takes too long to fit. It loses its options first, then yields to a table.
const MOST_PARAMETERS: usize = 300;
/// Of more possible weak parents, only those are kept that stand out from chance, and no more than so many.
const MOST_WEAK_PARENTS: usize = 30;
/// With so many rows for each cell, a table has nothing to gain from a regression on the same parents.
const AMPLE_ROWS_PER_CELL: f64 = 50.0;

/// One variable, and what it may depend on.
pub(crate) struct Choice<'a> {
    pub(crate) child: usize,
    pub(crate) parents: &'a [usize],
    pub(crate) weak_parents: &'a [usize],
    pub(crate) codings: &'a [Coding],
}

/// A recipe, and an estimate of the log likelihood that it would give to new rows.
struct Candidate {
    recipe: Recipe,
    ln_held_out: f64,
}

impl Choice<'_> {
    /// The recipe that should predict best. `rows` are complete, and each counts for this `share` of its weight.
    pub(crate) fn best(&self, rows: &Rows, share: f64) -> Recipe {
        let Self { child, parents, codings, .. } = *self;
        let mut family_rows =
            Rows { columns: vec![Vec::new(); codings.len()], weights: Vec::new() };
        for &node in parents.iter().chain(self.weak_parents).chain([&child]) {
            family_rows.columns[node].clone_from(&rows.columns[node]);
        }
        family_rows.weights = rows.weights.iter().map(|w| w * share).collect();
        let rows = &family_rows;

        let mut best: Option<Candidate> = None;
        let is_category = |node: usize| codings[node].scale.is_none();
        if is_category(child)
            && parents.iter().all(|&parent| is_category(parent))
            && let Some(counts) = FamilyCounts::new(child, parents, codings, rows)
        {
            let is_ample = parents.is_empty()
                || rows.weights.iter().sum::<f64>()
                    >= AMPLE_ROWS_PER_CELL * counts.cell_count() as f64;
            if is_ample && self.weak_parents.is_empty() {
                return Recipe::Table(parents.to_vec());
            }
            let (_, ln_held_out) = counts.best_strength();
            best = Some(Candidate { recipe: Recipe::Table(parents.to_vec()), ln_held_out });
        }
        for family in self.families() {
            if let Some(regression) = self.regression(family, rows)
                && best.as_ref().is_none_or(|best| regression.ln_held_out > best.ln_held_out)
            {
                best = Some(regression);
            }
        }
        best.map_or_else(|| self.largest_table(rows), |best| best.recipe)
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
    fn regression(&self, family: Family, rows: &Rows) -> Option<Candidate> {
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
            glm.fit(&variances(terms), start)
        };
        let first_terms = |groups: &[Group]| -> Vec<Term> {
            groups.iter().flat_map(|group| group.with_variance(group.variances[0])).collect()
        };
        let plain = fit(&first_terms(&groups), None);

        let weak = Group::weak(&self.promising_weak_parents(rows), codings, family);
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

        let kept = groups.iter().zip(chosen).filter(|&(_, variance)| variance > 0.0);
        let terms: Vec<_> =
            kept.flat_map(|(group, variance)| group.with_variance(variance)).collect();
        if family == Family::Normal {
            // A number has no rival to be measured against.
            return Some(Candidate {
                recipe: Recipe::Regression { family, terms },
                ln_held_out: 0.0,
            });
        }
        if terms.is_empty() {
            return None;
        }
        near.truncate(family.parameter_count(terms.len()));
        let fitted = fit(&terms, Some(&near));
        // Akaike's estimate, which agrees with leaving one row out at a time.
        let ln_held_out = fitted.ln_likelihood - fitted.effective_parameters;
        Some(Candidate { recipe: Recipe::Regression { family, terms }, ln_held_out })
    }

    /// All the weak parents if they are few. Of many, those that correlate with what the parents leave of the
    /// child by more than the largest of as many chance correlations would.
    fn promising_weak_parents(&self, rows: &Rows) -> Vec<usize> {
        let Self { child, parents, weak_parents, codings } = *self;
        if weak_parents.len() <= MOST_WEAK_PARENTS {
            return weak_parents.to_vec();
        }
        let roots: Vec<_> = rows.weights.iter().map(|weight| weight.sqrt()).collect();
        let columns_of = |node: usize| -> Vec<Vec<f64>> {
            let weighted = |term: &Term| {
                let (column, _) = term.centred(codings, rows);
                column.into_iter().zip(&roots).map(|(value, root)| value * root).collect()
            };
            main_terms(node, &codings[node]).iter().map(weighted).collect()
        };
        let mut explained = Vec::new();
        for column in parents.iter().flat_map(|&parent| columns_of(parent)) {
            explained.extend(unit_residual(column, &explained));
        }
        let left: Vec<_> = columns_of(child)
            .into_iter()
            .filter_map(|column| unit_residual(column, &explained))
            .collect();

        let least = 2.0 * libm::log(weak_parents.len() as f64) / rows.weights.iter().sum::<f64>();
        let mut promising = Vec::new();
        for &parent in weak_parents {
            let columns =
                columns_of(parent).into_iter().filter_map(|column| unit_residual(column, &[]));
            let squares =
                columns.flat_map(|column| left.iter().map(move |rest| dot(rest, &column).powi(2)));
            let strongest = squares.fold(0.0, f64::max);
            if strongest > least {
                promising.push((strongest, parent));
            }
        }
        promising.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        promising.into_iter().take(MOST_WEAK_PARENTS).map(|(_, parent)| parent).collect()
    }
}

/// What the orthonormal `basis` leaves of `column`, scaled to length 1. `None` if that is next to nothing.
fn unit_residual(mut column: Vec<f64>, basis: &[Vec<f64>]) -> Option<Vec<f64>> {
    for direction in basis {
        let along = dot(&column, direction);
        for (value, part) in column.iter_mut().zip(direction) {
            *value -= along * part;
        }
    }
    let length = dot(&column, &column).sqrt();
    (length > 1e-6).then(|| column.into_iter().map(|value| value / length).collect())
}
