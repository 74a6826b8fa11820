//! The schools of a multinet once one answer is known.

use synod_infer::{Model, QueryError};

/// One school, given an answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConditionedSchool {
    /// The posterior probability of the school.
    pub probability: f64,
    /// The distribution of each attribute within it; empty if the school rules the answer out.
    pub marginals: Vec<Vec<f64>>,
}

/// Each school of `model`, given an `answer`: a variable and its state.
///
/// # Panics
/// Unless `model` is a multinet.
pub fn schools_given(
    model: &Model,
    answer: (usize, u8),
) -> Result<Vec<ConditionedSchool>, QueryError> {
    let selector = model.selector().expect("the model is a multinet");
    let attributes = Vec::from_iter(0..selector);
    let mut schools = Vec::new();
    for school in 0..model.weights().len() {
        match model.marginals(&attributes, &[answer, (selector, school as u8)]) {
            Ok(found) => schools.push(ConditionedSchool {
                probability: libm::exp(found.ln_evidence),
                marginals: found.value,
            }),
            Err(QueryError::ImpossibleEvidence(_)) => schools.push(ConditionedSchool::default()),
            Err(cause) => return Err(cause),
        }
    }
    let total: f64 = schools.iter().map(|school| school.probability).sum();
    for school in &mut schools {
        school.probability /= total.max(f64::MIN_POSITIVE);
    }
    Ok(schools)
}
