//! Ordering and looking up the names that users give.

use std::cmp::Ordering;
use std::fmt;

/// Orders names as people do: `x2` before `x10`. Only equal texts compare equal.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

/// A stretch of digits or of other bytes. The derived order puts numbers first, by value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Run<'a> {
    /// Without leading zeros, so that a longer number is a larger one.
    Number {
        length: usize,
        digits: &'a [u8],
    },
    Text(&'a [u8]),
}

fn runs(text: &str) -> impl Iterator<Item = Run<'_>> {
    text.as_bytes().chunk_by(|x, y| x.is_ascii_digit() == y.is_ascii_digit()).map(|run| {
        if !run[0].is_ascii_digit() {
            return Run::Text(run);
        }
        let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
        Run::Number { length: run.len() - zeros, digits: &run[zeros..] }
    })
}

/// The place of `name` among `known`. `kind` says what is sought, such as "column".
pub fn position_of<'a>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, UnknownName> {
    known
        .clone()
        .position(|candidate| candidate == name)
        .ok_or_else(|| UnknownName::new(kind, name, known))
}

/// A name that is not among the known ones. Its message suggests the nearest and lists the rest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownName {
    kind: String,
    name: String,
    known: Vec<String>,
}

impl UnknownName {
    pub(crate) fn new<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self {
            kind: kind.to_owned(),
            name: name.to_owned(),
            known: known.map(str::to_owned).collect(),
        }
    }

    /// The known name that is most similar, if any is similar enough to be what was meant.
    fn nearest(&self) -> Option<&str> {
        const MIN_SIMILARITY: f64 = 0.8;
        let name = self.name.to_lowercase();
        let mut nearest = None;
        let mut best_similarity = MIN_SIMILARITY;
        for known in &self.known {
            let similarity = strsim::jaro_winkler(&name, &known.to_lowercase());
            if similarity > MIN_SIMILARITY && similarity >= best_similarity {
                nearest = Some(known.as_str());
                best_similarity = similarity;
            }
        }
        nearest
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_LISTED: usize = 25;
        write!(f, "`{}` is not a {}", self.name, self.kind)?;
        if let Some(nearest) = self.nearest() {
            write!(f, " (did you mean `{nearest}`?)")?;
        }
        let listed = &self.known[..self.known.len().min(MAX_LISTED)];
        match self.known.len() - listed.len() {
            _ if listed.is_empty() => Ok(()),
            0 => write!(f, "; choose from: {}", listed.join(", ")),
            more => write!(f, "; choose from: {} and {more} more", listed.join(", ")),
        }
    }
}

/// A name that occurs more than once, if any does.
pub(crate) fn first_repeat<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = foldhash::HashSet::default();
    names.into_iter().find(|&name| !seen.insert(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_inside_names_sort_by_value() {
        let mut names = ["x10", "x2", "10", "x02", "9", "x", "y1"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["9", "10", "x", "x02", "x2", "x10", "y1"]);
    }

    #[test]
    fn a_misspelling_gets_a_suggestion() {
        let error =
            position_of("column", "anotator", ["annotator", "neuron"].into_iter()).unwrap_err();
        assert_eq!(
            error.to_string(),
            "`anotator` is not a column (did you mean `annotator`?); choose from: annotator, neuron"
        );
    }
}
