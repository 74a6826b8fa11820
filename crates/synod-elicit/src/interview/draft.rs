//! The beliefs that an interview has gathered, in words and as a prior.

use synod_analysis::Error;
use synod_analysis::statement;
use synod_io::{Study, encode_beliefs};
use synod_prior::{Beliefs, Feature, FeaturePrior, Level, Reference, Stage};

use crate::scope::table_without_rows;

/// The expert's beliefs so far, and what it takes to make a prior of them.
pub(super) struct Draft<'a> {
    pub(super) variables: Vec<String>,
    /// Each with its name.
    pub(super) features: Vec<(String, Feature)>,
    pub(super) stages: Vec<Stage>,
    /// The power to which all odds are raised.
    pub(super) temper: f64,
    pub(super) study: &'a Study,
    pub(super) seed: u64,
}

impl Draft<'_> {
    pub(super) fn feature(&self, position: usize) -> &Feature {
        let (_, feature) = &self.features[position];
        feature
    }

    pub(super) fn variable_names(&self) -> Vec<&str> {
        self.variables.iter().map(String::as_str).collect()
    }

    /// The statement that all these `levels` of features hold.
    pub(super) fn in_words(&self, levels: &[Level]) -> String {
        let mut statements = Vec::new();
        for &(feature, level) in levels {
            statements.push(statement(self.feature(feature), level, &self.variables));
        }
        statements.join(", and ")
    }

    /// Asks for the odds of `term`, a main effect or an interaction, `when` earlier features have these levels.
    pub(super) fn odds_question(&self, when: &[Level], term: &[Level]) -> String {
        let claim = self.in_words(term);
        let question = match *term {
            [(feature, _)] if self.feature(feature).bins().is_some() => {
                let first_bin = self.in_words(&[(feature, 0)]);
                format!(
                    "How many times as likely is it that {claim} as that {first_bin}? (such as 3 or \
                     1:4)"
                )
            }
            [_] => {
                format!("What are the odds that {claim}? (such as 3, 1:4, 75%, certain or never)")
            }
            _ => format!(
                "Take the case that {claim}. How many times as likely is it as your odds so far \
                 imply? (above 1 if they go together, below 1 if not)"
            ),
        };
        if when.is_empty() {
            question
        } else {
            format!("Suppose that {}.\n{question}", self.in_words(when))
        }
    }

    /// The text of the belief file.
    pub(super) fn belief_file(&self) -> Result<String, Error> {
        Ok(encode_beliefs(&self.beliefs()?, self.temper))
    }

    /// The prior under the study's constraints. It fails if the beliefs cannot all hold.
    pub(super) fn prior(&self) -> Result<FeaturePrior, Error> {
        let table = table_without_rows(&self.variable_names())?;
        let beliefs = self.beliefs()?.tempered(self.temper);
        let constraints = self.study.constraints(&table, None)?;
        FeaturePrior::for_learning(beliefs, &constraints, self.seed).map_err(Error::request)
    }

    /// With the odds as they were given, before any tempering.
    fn beliefs(&self) -> Result<Beliefs, Error> {
        let beliefs =
            Beliefs::new(self.variables.clone(), self.features.clone(), self.stages.clone());
        Ok(beliefs.map_err(Error::request)?.with_reference(Reference::Sparse))
    }
}
