//! One column of a table.

use foldhash::{HashMap, HashSet};

use crate::{DataError, Variable, natural_order};

/// The code of a missing value in a categorical column.
pub const GAP: u8 = u8::MAX;
/// With more codes, a pass for each takes longer than one pass that tallies all.
const MOST_CODES_COUNTED_IN_TURN: u8 = 8;
/// Whole vectors, and so few rows that their count fits in a byte.
const ROWS_COUNTED_IN_BYTE: usize = 224;

/// A named column of categories or of numbers, possibly with missing values (gaps).
#[derive(Clone, Debug)]
pub struct Column {
    content: Content,
    is_ordinal: bool,
}

#[derive(Clone, Debug)]
enum Content {
    Categorical(Variable, Vec<u8>),
    Numeric(String, Vec<f64>),
}

/// The content of a [`Column`].
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// The variable, and each row's state or [`GAP`].
    Categorical(&'a Variable, &'a [u8]),
    /// Each row's finite number, or NaN for a gap.
    Numeric(&'a [f64]),
}

impl Column {
    /// A column of state codes and [`GAP`]s.
    pub fn categorical(variable: Variable, codes: Vec<u8>) -> Result<Self, DataError> {
        let states = variable.state_count() as u8;
        let is_invalid = |&code: &u8| (code != GAP) & (code >= states);
        // A pass that cannot stop early takes many codes at a time.
        if codes.iter().fold(false, |has_invalid, code| has_invalid | is_invalid(code)) {
            let row = codes.iter().take_while(|code| !is_invalid(code)).count();
            return Err(DataError::BadValue { column: variable.name().to_owned(), row });
        }
        Ok(Self { content: Content::Categorical(variable, codes), is_ordinal: false })
    }

    /// A categorical column with one label for each row. An empty label is a missing value.
    ///
    /// The states are the distinct labels in [`natural_order`]. As for [`Variable::new`], there
    /// must be at least one and at most [`MAX_STATES`](crate::MAX_STATES).
    ///
    /// ```
    /// use synod_data::{Column, GAP};
    ///
    /// let rain = Column::of_labels("rain", ["yes", "no", "", "yes"])?;
    /// let (variable, codes) = rain.categories()?;
    /// assert_eq!(variable.states(), ["no", "yes"]);
    /// assert_eq!(codes, [1, 0, GAP, 1]);
    /// # Ok::<(), synod_data::DataError>(())
    /// ```
    pub fn of_labels(
        name: impl Into<String>,
        labels: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, DataError> {
        let labels: Vec<_> = labels.into_iter().collect();
        let labels = labels.iter().map(|label| label.as_ref());

        let distinct: HashSet<&str> = labels.clone().filter(|label| !label.is_empty()).collect();
        let mut states: Vec<&str> = distinct.into_iter().collect();
        states.sort_unstable_by(|a, b| natural_order(a, b));
        let variable = Variable::new(name, states.iter().copied())?;

        let code_of: HashMap<&str, u8> = states.into_iter().zip(0..GAP).collect();
        let codes = labels.map(|label| code_of.get(label).copied().unwrap_or(GAP)).collect();
        Self::categorical(variable, codes)
    }

    /// A categorical column whose states are known to rise in the order in which `variable` lists
    /// them.
    pub fn ordinal(variable: Variable, codes: Vec<u8>) -> Result<Self, DataError> {
        Ok(Self { is_ordinal: true, ..Self::categorical(variable, codes)? })
    }

    /// A column of finite numbers, with NaN for a gap.
    pub fn numeric(name: impl Into<String>, values: Vec<f64>) -> Result<Self, DataError> {
        match values.iter().position(|value| value.is_infinite()) {
            Some(row) => Err(DataError::BadValue { column: name.into(), row }),
            None => Ok(Self { content: Content::Numeric(name.into(), values), is_ordinal: false }),
        }
    }

    /// A categorical column that holds the bin of each of `values`; see [`Variable::binned`].
    pub fn binned(
        name: impl Into<String>,
        values: &[f64],
        cuts: Vec<f64>,
    ) -> Result<Self, DataError> {
        let variable = Variable::binned(name, cuts)?;
        let codes = values
            .iter()
            .map(|&value| if value.is_nan() { GAP } else { variable.bin(value) })
            .collect();
        Ok(Self { content: Content::Categorical(variable, codes), is_ordinal: false })
    }

    /// The name.
    pub fn name(&self) -> &str {
        match &self.content {
            Content::Categorical(variable, _) => variable.name(),
            Content::Numeric(name, _) => name,
        }
    }

    /// Whether the order of the states has a meaning: the column was made
    /// [ordinal](Column::ordinal), or its states are bins. The order of any other labels is an
    /// accident of their spelling.
    pub fn is_ordinal(&self) -> bool {
        self.is_ordinal || self.categories().is_ok_and(|(variable, _)| !variable.cuts().is_empty())
    }

    /// The content.
    pub fn values(&self) -> Values<'_> {
        match &self.content {
            Content::Categorical(variable, codes) => Values::Categorical(variable, codes),
            Content::Numeric(_, values) => Values::Numeric(values),
        }
    }

    /// The variable and codes, for work that needs categories.
    pub fn categories(&self) -> Result<(&Variable, &[u8]), DataError> {
        match &self.content {
            Content::Categorical(variable, codes) => Ok((variable, codes)),
            Content::Numeric(name, _) => Err(DataError::NotCategorical(name.clone())),
        }
    }

    /// The number of rows, gaps included.
    pub fn row_count(&self) -> usize {
        match &self.content {
            Content::Categorical(_, codes) => codes.len(),
            Content::Numeric(_, values) => values.len(),
        }
    }

    /// The value in `row` as a number (the code, if categorical), or `None` for a gap.
    pub fn get(&self, row: usize) -> Option<f64> {
        match &self.content {
            Content::Categorical(_, codes) => (codes[row] != GAP).then(|| f64::from(codes[row])),
            Content::Numeric(_, values) => (!values[row].is_nan()).then(|| values[row]),
        }
    }

    /// The number of missing values.
    pub fn gap_count(&self) -> usize {
        match &self.content {
            Content::Categorical(_, codes) if !codes.contains(&GAP) => 0,
            Content::Categorical(_, codes) => codes.iter().filter(|&&code| code == GAP).count(),
            Content::Numeric(_, values) => values.iter().filter(|value| value.is_nan()).count(),
        }
    }

    /// A copy of the given rows, in that order.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let content = match &self.content {
            Content::Categorical(variable, codes) => {
                Content::Categorical(variable.clone(), rows.iter().map(|&row| codes[row]).collect())
            }
            Content::Numeric(name, values) => {
                Content::Numeric(name.clone(), rows.iter().map(|&row| values[row]).collect())
            }
        };
        Self { content, is_ordinal: self.is_ordinal }
    }
}

/// How often each byte occurs among `codes`.
pub fn byte_counts(codes: &[u8]) -> [usize; 256] {
    // A pass for each of a few codes takes many rows at a time. With 1 added, a gap is one of the few.
    let highest = codes.iter().fold(0, |highest, code| code.wrapping_add(1).max(highest));
    if highest <= MOST_CODES_COUNTED_IN_TURN {
        let mut counts = [0; 256];
        for code in (0..highest).chain([GAP]) {
            let in_block =
                |block: &[u8]| block.iter().map(|&other| u8::from(other == code)).sum::<u8>();
            counts[usize::from(code)] =
                codes.chunks(ROWS_COUNTED_IN_BYTE).map(in_block).map(usize::from).sum();
        }
        return counts;
    }
    // Neighbouring rows use different tallies, so that equal codes do not wait for each other.
    let mut tallies = [[0_u32; 256]; 4];
    let (groups, rest) = codes.as_chunks::<4>();
    for group in groups {
        for (tally, &code) in tallies.iter_mut().zip(group) {
            tally[usize::from(code)] += 1;
        }
    }
    for &code in rest {
        tallies[0][usize::from(code)] += 1;
    }
    std::array::from_fn(|code| tallies.iter().map(|tally| tally[code] as usize).sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MAX_STATES;

    #[test]
    fn labels_become_states_in_natural_order() {
        let column = Column::of_labels("dose", ["d10", "d2", "", "D2", "d10"]).unwrap();
        let (variable, codes) = column.categories().unwrap();
        assert_eq!(variable.name(), "dose");
        assert_eq!(variable.states(), ["D2", "d2", "d10"]);
        assert_eq!(codes, [2, 1, GAP, 0, 2]);
    }

    #[test]
    fn few_and_many_codes_are_counted_with_their_gaps() {
        for states in [1, 8, 9, 200] {
            let code = |row: usize| if row.is_multiple_of(7) { GAP } else { (row % states) as u8 };
            let codes = Vec::from_iter((0..1001).map(code));
            let count = |code: usize| codes.iter().filter(|&&other| other == code as u8).count();
            assert_eq!(byte_counts(&codes), std::array::from_fn(count));
        }
    }

    #[test]
    fn labels_must_give_an_allowed_number_of_states() {
        let numbered = |count: usize| Column::of_labels("id", (0..count).map(|id| id.to_string()));
        let refusal = |states| DataError::StateCount { variable: "id".to_owned(), states };
        assert_eq!(numbered(MAX_STATES).unwrap().get(254), Some(254.0));
        assert_eq!(numbered(MAX_STATES + 1).unwrap_err(), refusal(MAX_STATES + 1));
        assert_eq!(Column::of_labels("id", ["", ""]).unwrap_err(), refusal(0));
    }
}
