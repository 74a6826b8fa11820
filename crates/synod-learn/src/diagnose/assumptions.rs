//! Assumptions of a method, or of the user, that the data plainly break.

use synod_constraint::{Independence, TableTest};
use synod_data::{Index, NonNormality, Table, Values};

use crate::prepare::{convert_for, in_canonical_order};
use crate::{LearnError, Note, Purpose, ScoreName, TestName};

/// The chance of any false alarm among all pairs of roots.
const FAMILYWISE_LEVEL: f64 = 0.001;

/// Names the numeric columns that are plainly not normal, if the `score` or the `test` assumes that they are.
pub(crate) fn normality_note(
    table: &Table,
    score: Option<ScoreName>,
    test: Option<TestName>,
) -> Option<Note> {
    let score =
        score.filter(|score| matches!(score, ScoreName::Bic | ScoreName::Aic | ScoreName::Bge));
    let test = test.filter(|test| matches!(test, TestName::FisherZ | TestName::Cg));
    if score.is_none() && test.is_none() {
        return None;
    }
    let (mut skewed, mut heavy_tailed, mut tied) = (Vec::new(), Vec::new(), Vec::new());
    for column in table.columns() {
        let Values::Numeric(values) = column.values() else { continue };
        let alike = match NonNormality::of(values) {
            Some(NonNormality::Skew) => &mut skewed,
            Some(NonNormality::Outliers) => &mut heavy_tailed,
            Some(NonNormality::Ties) => &mut tied,
            None => continue,
        };
        alike.push(column.name().to_owned());
    }
    let all_normal = skewed.is_empty() && heavy_tailed.is_empty() && tied.is_empty();
    (!all_normal).then_some(Note::NotNormal { score, test, skewed, heavy_tailed, tied })
}

/// Names the `roots` that clearly depend on each other, as no graph can then be right.
pub(crate) fn dependent_roots_note(
    table: &Table,
    roots: &[usize],
) -> Result<Option<Note>, LearnError> {
    if roots.len() < 2 {
        return Ok(None);
    }
    let table = Table::new(roots.iter().map(|&root| table.columns()[root].clone()).collect())?;
    let test_name = TestName::usual_for(&table);
    let table = in_canonical_order(convert_for(Purpose::Test(test_name), table, &mut Vec::new())?);
    let index = Index::new(&table);
    let mut test = TableTest::new(&index, test_name.test())?;
    let names = table.names();

    // Bonferroni's correction.
    let pair_count = roots.len() * (roots.len() - 1) / 2;
    let ln_level = libm::log(FAMILYWISE_LEVEL / pair_count as f64);
    let mut dependent = Vec::new();
    for a in 0..roots.len() {
        for b in a + 1..roots.len() {
            let ln_p = test.test(a, b, &[]).ln_p();
            if ln_p < ln_level {
                dependent.push((ln_p, [names[a].to_owned(), names[b].to_owned()]));
            }
        }
    }
    dependent.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let pairs: Vec<_> = dependent.into_iter().map(|(_, pair)| pair).collect();
    Ok((!pairs.is_empty()).then_some(Note::DependentRoots(pairs)))
}
