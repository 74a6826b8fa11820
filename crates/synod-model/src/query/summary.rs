//! An answer as the terminal shows it.

use std::fmt;

use indexmap::IndexMap;
use synod_analysis::{Grid, row};
use synod_learn::Marginals;
use synod_words::{name_with_state, probability, to_digits_of};

use super::result::{JointRow, NumericAnswer, QueryResult};

impl fmt::Display for QueryResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_evidence(f)?;
        if let Some(posterior) = &self.posterior {
            let categories = marginals_grid(posterior, &self.numeric);
            if self.numeric.is_empty() {
                write!(f, "{categories}")?;
            } else {
                write!(f, "{}", numbers_grid(&self.numeric))?;
                categories.write_after_a_line(f)?;
            }
        }
        if let Some(joint) = &self.joint {
            write!(f, "{}", joint_grid(joint))?;
        }
        if let (Some(map), Some(p)) = (&self.map, self.map_probability) {
            writeln!(f, "The most probable combination, with probability {}:\n", probability(p))?;
            let rows = map.iter().map(|(name, state)| row![name, state]);
            write!(f, "{}", Grid::new(["variable", "state"], rows))?;
        }
        if let (Some(error), Some(draws)) = (self.standard_error, self.draws) {
            let error = probability(error);
            writeln!(
                f,
                "\nSampled from {draws} draws; no probability has a standard error above {error}."
            )?;
        }
        Ok(())
    }
}

impl QueryResult {
    fn write_evidence(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.interventions.is_empty() {
            let settings = assignments(&self.interventions, &self.intervention_numbers);
            writeln!(f, "Setting {}\n", settings.join(", "))?;
        }
        let mut parts = assignments(&self.given, &self.given_numbers);
        parts.extend(self.likelihoods.keys().map(|name| format!("a likelihood of {name}")));
        if parts.is_empty() {
            return Ok(());
        }
        write!(f, "Given {}", parts.join(", "))?;
        // The probability of a number's bin would be taken for that of the number.
        if self.given_numbers.is_empty() && self.intervention_numbers.is_empty() {
            write!(f, " (ln probability {:.4})", self.ln_evidence)?;
        }
        writeln!(f, "\n")
    }
}

/// Each variable with its number, or else its state.
fn assignments(states: &IndexMap<String, String>, numbers: &IndexMap<String, f64>) -> Vec<String> {
    let assignment = |(name, state): (&String, &String)| match numbers.get(name) {
        Some(number) => format!("{name}={number}"),
        None => name_with_state(name, "=", state),
    };
    states.iter().map(assignment).collect()
}

fn numbers_grid(numbers: &IndexMap<String, NumericAnswer>) -> Grid {
    let rows = numbers.iter().map(|(name, answer)| {
        let [mean, sd, median, low, high] =
            [answer.mean, answer.sd, answer.median, answer.low, answer.high]
                .map(|value| to_digits_of(value, answer.sd, 3));
        let error = answer.standard_error.map(|error| to_digits_of(error, error, 1));
        row![name, mean, sd, median, format!("{low} to {high}"), error.unwrap_or_default()]
    });
    Grid::new(["variable", "mean", "sd", "median", "95% interval", "error of the mean"], rows)
        .without_empty_columns()
}

/// A row for each state of each variable but the `numbers`. Only a variable's first row has its name.
fn marginals_grid(marginals: &Marginals, numbers: &IndexMap<String, NumericAnswer>) -> Grid {
    let mut rows = Vec::new();
    for (name, marginal) in marginals.iter().filter(|&(name, _)| !numbers.contains_key(name)) {
        for (position, (state, &p)) in marginal.iter().enumerate() {
            let label = if position == 0 { name } else { "" };
            rows.push(row![label, state, probability(p)]);
        }
    }
    Grid::new(["variable", "state", "probability"], rows)
}

fn joint_grid(joint: &[JointRow]) -> Grid {
    let mut header = Vec::new();
    if let Some(first) = joint.first() {
        header.extend(first.states.keys().map(String::as_str));
    }
    header.push("probability");
    let mut rows = Vec::new();
    for JointRow { states, p } in joint {
        let mut cells: Vec<_> = states.values().cloned().collect();
        cells.push(probability(*p));
        rows.push(cells);
    }
    Grid::new(header, rows)
}
