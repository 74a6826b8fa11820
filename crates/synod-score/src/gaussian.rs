//! Scores of families with a numeric member.

use std::f64::consts::PI;

use synod_data::{Counter, Moments};

use crate::Score;
use crate::discrete::{Discrete, configuration_count};

/// The score of a family on the rows where it is complete and `present`, if given, is not missing.
///
/// A categorical child of numeric parents is scored as the ratio of two joint densities (Andrews,
/// Ramsey and Cooper, 2018). So arcs may run either way, and equivalent graphs score alike.
pub(crate) fn family(
    score: Score,
    discrete: &mut Discrete,
    counter: &mut Counter<'_>,
    child: usize,
    parents: &[usize],
    present: Option<usize>,
) -> f64 {
    let index = counter.index();
    let (mut numeric, mut split_by): (Vec<_>, Vec<_>) =
        parents.iter().partition(|&&parent| index.is_numeric(parent));
    let predictors = numeric.len();
    split_by.extend(present);
    let configurations = |split_by: &[usize]| configuration_count(index, split_by.iter().copied());
    if index.is_numeric(child) {
        numeric.push(child);
        let moments = counter.moments(&split_by, &numeric);
        return match score {
            Score::Bge => bge(moments, predictors),
            Score::Bic | Score::Aic => {
                penalised(score, &moments, predictors, configurations(&split_by))
            }
            Score::K2 | Score::Bdeu { .. } | Score::Qnml | Score::Adaptive | Score::Additive => {
                unreachable!("these scores take no moments of numbers")
            }
        };
    }
    // A numeric parent counts as one state here, and only drops the rows in which it is missing.
    let categorical = discrete.family(counter, child, &[&numeric[..], &split_by].concat());
    let parent_configurations = configurations(&split_by);
    split_by.push(child);
    let given_child = counter.moments(&split_by, &numeric);
    let ignoring_child = given_child.coarser();
    let gain = |place| {
        penalised(score, &given_child, place, configurations(&split_by))
            - penalised(score, &ignoring_child, place, parent_configurations)
    };
    categorical + (0..predictors).map(gain).sum::<f64>()
}

/// BIC or AIC of the variable at `place` given those before it.
fn penalised(score: Score, moments: &Moments, place: usize, configurations: f64) -> f64 {
    let fit = moments.regress(place, place);
    let penalty = if score == Score::Aic { 1.0 } else { 0.5 * libm::log(fit.rows().max(1.0)) };
    fit.ln_likelihood().unwrap_or_else(|| fit.pooled_ln_likelihood())
        - penalty * configurations * fit.cell_parameters()
}

/// BGe (Kuipers, Moffa and Heckerman, 2014) with bnlearn's prior: an equivalent sample size of 1 at
/// the sample mean, and two more degrees of freedom than there are variables.
fn bge(mut moments: Moments, predictors: usize) -> f64 {
    // The diagonal of the prior's scale matrix.
    let ridge = 0.5;
    moments.add_ridge(ridge);
    let fit = moments.regress(predictors, predictors);
    let rows = fit.rows();
    let parents = predictors as f64;
    if rows == 0.0 {
        return 0.0;
    }
    let degrees_of_freedom = parents + 3.0;
    let parents_ln_determinant: f64 =
        (0..predictors).map(|place| moments.regress(place, place).ln_squares()).sum();
    let ln_gamma_ratio =
        libm::lgamma(0.5 * (rows + degrees_of_freedom)) - libm::lgamma(0.5 * degrees_of_freedom);
    let constants = (degrees_of_freedom + parents) * libm::log(ridge)
        - rows * libm::log(PI)
        - libm::log(rows + 1.0);
    let determinants = (rows + degrees_of_freedom) * fit.ln_squares() + parents_ln_determinant;
    ln_gamma_ratio + 0.5 * constants - 0.5 * determinants
}
