//! The options of everything that works by tests of independence.

use serde::{Deserialize, Serialize};
use synod_constraint::{Learner, LocalMethod, Strictness, TableTest, Test};
use synod_data::{Index, Table};
use synod_graph::Constraints;
use synod_words::Setting;

use crate::{LearnError, NeighborMethod, Note, TestName};

/// How independence is tested while learning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestingOptions {
    /// The test. By default `additive`, or `g2-adf` if all columns are categories.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<TestName>,
    /// The level of each test; 0.05 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha: Option<f64>,
    /// The largest subset tried as a separating set; 3 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_conditioning: Option<usize>,
    /// A conditional test of categories is skipped with fewer rows for each cell; 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_rows_per_cell: Option<f64>,
}

/// [`TestingOptions`] that were checked, with their defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Testing {
    pub(crate) name: TestName,
    strictness: Strictness,
    rows_per_cell: f64,
    /// Whether the rows were drawn with replacement.
    pub(crate) resampled: bool,
}

impl TestingOptions {
    pub(crate) fn resolve(self, usual: TestName) -> Result<Testing, LearnError> {
        let mut strictness = Strictness::default();
        strictness.alpha = self.alpha.unwrap_or(strictness.alpha);
        strictness.max_conditioning = self.max_conditioning.unwrap_or(3);
        check_alpha(strictness.alpha)?;
        let rows_per_cell = self.min_rows_per_cell.unwrap_or(1.0);
        if !(0.0..=1e6).contains(&rows_per_cell) {
            let wanted = "a number from 0 to 1000000";
            return Err(LearnError::out_of_range(Setting::MinRowsPerCell, rows_per_cell, wanted));
        }
        let name = self.test.unwrap_or(usual);
        Ok(Testing { name, strictness, rows_per_cell, resampled: false })
    }
}

pub(crate) fn check_alpha(alpha: f64) -> Result<(), LearnError> {
    if alpha > 0.0 && alpha < 1.0 {
        return Ok(());
    }
    Err(LearnError::out_of_range(Setting::Alpha, alpha, "a number between 0 and 1, such as 0.05"))
}

impl Testing {
    /// The options as a result records them.
    pub(crate) fn settings(self) -> TestingOptions {
        TestingOptions {
            test: Some(self.name),
            alpha: Some(self.strictness.alpha),
            max_conditioning: Some(self.strictness.max_conditioning),
            min_rows_per_cell: Some(self.rows_per_cell),
        }
    }

    pub(crate) fn learner<'a>(
        self,
        index: &'a Index,
        constraints: &'a Constraints,
    ) -> Result<Learner<'a, TableTest<'a>>, LearnError> {
        let test = TableTest::new(index, self.name.test())?
            .with_power_rule(self.rows_per_cell)
            .with_resampled_rows(self.resampled);
        Ok(Learner::new(test, constraints, self.strictness))
    }

    /// Says that the limit on separating sets was met, in so many `resamples` if there were any.
    pub(crate) fn limit_note(self, resamples: Option<usize>) -> Note {
        Note::ConditioningLimit { limit: self.strictness.max_conditioning, resamples }
    }
}

impl TestName {
    pub(crate) fn usual_for(table: &Table) -> Self {
        if table.has_numbers() { Self::Additive } else { Self::G2Adf }
    }

    pub(crate) fn test(self) -> Test {
        match self {
            Self::G2 => Test::G2,
            Self::G2Adf => Test::G2Adjusted,
            Self::X2 => Test::X2,
            Self::X2Adf => Test::X2Adjusted,
            Self::FisherZ => Test::FisherZ,
            Self::Cg => Test::ConditionalGaussian,
            Self::Additive => Test::Additive,
        }
    }
}

impl NeighborMethod {
    pub(crate) fn local_method(self) -> LocalMethod {
        match self {
            Self::Hpc => LocalMethod::Hpc,
            Self::HpcFdr => LocalMethod::HpcFdr,
            Self::InterIapc => LocalMethod::InterIapc,
            Self::Mmpc => LocalMethod::Mmpc,
            Self::Getpc => LocalMethod::GetPc,
            Self::Hiton => LocalMethod::Hiton,
        }
    }
}
