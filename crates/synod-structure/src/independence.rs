//! `synod test`: one test of conditional independence.

use std::fmt;

use serde::Serialize;
use synod_analysis::{CommandResult, Error, sentences};
use synod_io::{Sheet, Study};
use synod_learn::{Note, TestOptions, Tested, test_independence};
use synod_words::{counted, listed, probability};

/// The outcome of a test.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The statistic. Fisher's z has the sign of the partial correlation.
    pub statistic: f64,
    /// The degrees of freedom; for Fisher's z, the rows less the given variables less three.
    pub df: f64,
    /// The p-value.
    pub p: f64,
    /// Its natural logarithm, which is finite even where `p` is 0.
    pub ln_p: f64,
    /// The rows that are complete on the variables.
    pub rows: usize,
    /// The question, with the test filled in.
    pub settings: TestOptions,
    /// What the user should know.
    pub notes: Vec<String>,
    /// Those of the notes that are not about reading files, for a program to match.
    #[serde(skip)]
    pub warnings: Vec<Note>,
}

/// Tests whether two columns of `sheet` are independent given others.
pub fn test(sheet: &Sheet, study: &Study, options: &TestOptions) -> Result<TestResult, Error> {
    let names = options.variables()?;
    let others = sheet.headers().filter(|header| !names.contains(header));
    let reading = sheet.table_with(&study.clone().ignoring(others), &names, &[])?;
    let Tested { test, statistic, df, ln_p, rows, notes, .. } =
        test_independence(&reading.table, options)?;

    let mut settings = options.clone();
    settings.test = Some(test);
    Ok(TestResult {
        statistic,
        df,
        p: libm::exp(ln_p),
        ln_p,
        rows,
        settings,
        notes: [reading.notes, sentences(&notes)].concat(),
        warnings: notes,
    })
}

impl fmt::Display for TestResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TestOptions { x, y, given, test, .. } = &self.settings;
        write!(f, "The {} test of `{x}` against `{y}`", test.unwrap_or_default())?;
        if !given.is_empty() {
            write!(f, " given {}", listed(given))?;
        }
        writeln!(f, ", on {}:", counted(self.rows, "row"))?;
        // A p-value can be too small for a float, where its logarithm is not.
        let p = if self.p > 0.0 { probability(self.p) } else { format!("exp({:.1})", self.ln_p) };
        writeln!(f, "statistic {:.4}, df {}, p {p}", self.statistic, self.df)
    }
}

impl CommandResult for TestResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
