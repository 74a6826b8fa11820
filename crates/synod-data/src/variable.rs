//! Categorical variables.

use crate::names::first_repeat;
use crate::{DataError, MAX_STATES, UnknownName};

/// A name with its states. The states come from the schema, so a sample may lack some.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    name: String,
    states: Vec<String>,
    cuts: Vec<f64>,
}

impl Variable {
    /// A variable with the given states, in that order.
    pub fn new(
        name: impl Into<String>,
        states: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self, DataError> {
        let name = name.into();
        let states: Vec<String> = states.into_iter().map(Into::into).collect();
        if !(1..=MAX_STATES).contains(&states.len()) {
            return Err(DataError::StateCount { variable: name, states: states.len() });
        }
        if let Some(state) = first_repeat(states.iter().map(String::as_str)) {
            return Err(DataError::DuplicateState { variable: name, state: state.to_owned() });
        }
        Ok(Self { name, states, cuts: Vec::new() })
    }

    /// A variable whose states are ranges of a number. A value equal to a cut lies above it.
    pub fn binned(name: impl Into<String>, cuts: Vec<f64>) -> Result<Self, DataError> {
        let are_finite = cuts.iter().all(|cut| cut.is_finite());
        if cuts.is_empty() || !are_finite || !cuts.is_sorted_by(|a, b| a < b) {
            return Err(DataError::BadCuts(name.into()));
        }
        let mut states = vec![format!("<{}", cuts[0])];
        for pair in cuts.windows(2) {
            states.push(format!("{} to <{}", pair[0], pair[1]));
        }
        states.push(format!(">={}", cuts[cuts.len() - 1]));
        let variable = Self::new(name, states)?;
        Ok(Self { cuts, ..variable })
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The states; a code is a position in this list.
    pub fn states(&self) -> &[String] {
        &self.states
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// The limits between the bins; empty unless the variable is [binned](Variable::binned).
    pub fn cuts(&self) -> &[f64] {
        &self.cuts
    }

    /// The code of the state that `label` means.
    ///
    /// Failing an exact match, that is the bin of a number, or else the one state that differs
    /// only in case or is the same number (`1.0` for `1`).
    pub fn code(&self, label: &str) -> Result<u8, UnknownName> {
        if let Some(code) = self.states.iter().position(|state| state == label) {
            return Ok(code as u8);
        }
        let number = label.parse::<f64>().ok().filter(|number| number.is_finite());
        if let Some(number) = number
            && !self.cuts.is_empty()
        {
            return Ok(self.bin(number));
        }
        let lowercase = label.to_lowercase();
        let matches_loosely = |state: &str| {
            state.to_lowercase() == lowercase || (number.is_some() && state.parse().ok() == number)
        };
        let mut matches =
            (0..self.states.len()).filter(|&code| matches_loosely(&self.states[code]));
        match (matches.next(), matches.next()) {
            (Some(code), None) => Ok(code as u8),
            _ => {
                let kind = format!("state of `{}`", self.name);
                Err(UnknownName::new(&kind, label, self.states.iter().map(String::as_str)))
            }
        }
    }

    /// The code of the bin that holds `value`.
    pub fn bin(&self, value: f64) -> u8 {
        self.cuts.partition_point(|&cut| cut <= value) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_finds_its_bin() {
        let bmi = Variable::binned("bmi", vec![25.0, 30.0]).unwrap();
        assert_eq!(bmi.states(), ["<25", "25 to <30", ">=30"]);
        assert_eq!(
            ["24.9", "25", "30", ">=30"].map(|label| bmi.code(label).unwrap()),
            [0, 1, 2, 2]
        );
        assert!(bmi.code("NaN").is_err());
        assert!(Variable::binned("bmi", vec![30.0, 25.0]).is_err());
    }

    #[test]
    fn a_loose_match_must_be_unique() {
        let variable = Variable::new("gene", ["AA", "Aa", "other", "1"]).unwrap();
        assert_eq!(["Aa", "OTHER", "1.0"].map(|label| variable.code(label).unwrap()), [1, 2, 3]);
        assert!(variable.code("aa").unwrap_err().to_string().ends_with("AA, Aa, other, 1"));
    }
}
