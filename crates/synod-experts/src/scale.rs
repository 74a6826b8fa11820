//! The level of measurement of an attribute, which decides how far apart two answers are.

/// The scale on which an attribute was answered.
#[derive(Clone, Debug)]
pub enum Scale {
    /// Answers are the same or they differ.
    Nominal,
    /// The states rise in the order in which the variable lists them, "not applicable" aside.
    Ordinal,
    /// The number in each row, as it was before any binning. It is finite wherever the row has an answer.
    Interval(Vec<f64>),
}

impl Scale {
    /// The scale of these rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Interval(numbers) => {
                Self::Interval(rows.iter().map(|&row| numbers[row]).collect())
            }
            other => other.clone(),
        }
    }
}
