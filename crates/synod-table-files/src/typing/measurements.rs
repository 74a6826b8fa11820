//! Finding the numbers in `19 mg`, `65%`, `$7,628` and `<5`.

use std::collections::BTreeMap;

use synod_words::listed;

use super::guess::{MAX_NUMERIC_STATES, are_measurements};
use super::{ColumnTyper, Fault, ascending};
use crate::dates::days_since_1970;
use crate::decimal_mark::Ambiguous;
use crate::gap_words::is_gap_word;
use crate::quantities::{Beyond, Quantity, folded_unit};

/// With more different endings, the texts are codes or addresses, and not quantities in mixed units.
const MAX_MIXED_UNITS: usize = 5;

/// A label that holds a number.
struct Measured<'a> {
    /// Its place among the typer's labels.
    label: usize,
    quantity: Quantity<'a>,
    /// `None` if it could be a fraction or thousands.
    number: Option<f64>,
}

impl<'a> ColumnTyper<'a> {
    /// Gives such labels their numbers. Where these are few, the labels stay as they are written, and
    /// the numbers only put them in order.
    pub(super) fn read_quantities(&mut self) {
        if !self.words().iter().any(|word| Quantity::split(word.text).is_some()) {
            return;
        }
        let measured = self.measured();
        let rows: usize = measured.iter().map(|found| self.labels[found.label].row_count).sum();
        let mut unread = self.words();
        unread.retain(|word| Quantity::split(word.text).is_none() && !is_gap_word(word.text));
        let unread_rows: usize = unread.iter().map(|word| word.row_count).sum();

        let numbers = ascending(measured.iter().filter_map(|found| found.number));
        let is_unclear = measured.iter().any(|found| found.number.is_none());
        let looks_numeric =
            are_measurements(&numbers, rows) || (is_unclear && measured.len() > MAX_NUMERIC_STATES);
        let is_numeric = self.wants_numbers()
            || (self.may_guess_numbers() && looks_numeric && rows > unread_rows);
        let is_all_read = unread.is_empty();

        let units = self.first_of_each_unit(&measured);
        if units.len() > 1 {
            if is_numeric {
                self.refuse_mixed_units(&units);
            }
        } else if is_numeric {
            let written = units.first().map(|found| found.quantity);
            self.take_as_measurements(&measured, written);
        } else if is_all_read && measured.iter().any(|found| found.quantity.beyond.is_none()) {
            self.take_as_ranked_labels(&measured);
        }
    }

    /// Dates are numbers only on request.
    pub(super) fn read_dates(&mut self) {
        let mut has_dates = false;
        for label in self.labels.iter_mut().filter(|label| label.number.is_none()) {
            label.number = days_since_1970(label.text);
            has_dates |= label.number.is_some();
        }
        if has_dates {
            self.notes.push(format!("the dates in `{}` were read as days since 1970", self.name));
        }
    }

    fn measured(&mut self) -> Vec<Measured<'a>> {
        let mut quantities = Vec::new();
        for (place, label) in self.labels.iter().enumerate() {
            if let Some(quantity) = Quantity::split(label.text)
                && !self.is_named_state(label.text)
            {
                quantities.push((place, quantity));
            }
        }
        let digits = quantities.iter().map(|(_, quantity)| quantity.digits);
        let currency = quantities.iter().filter_map(|(_, quantity)| quantity.currency()).min();
        self.decimal_mark = self.sheet.decimal_mark.for_quantities(digits, currency);

        let mut measured = Vec::new();
        for (label, quantity) in quantities {
            let sign = if quantity.is_negative { -1.0 } else { 1.0 };
            let number = match (self.labels[label].number, self.decimal_mark.parse(quantity.digits))
            {
                (Some(plain), _) => Some(plain),
                (None, Ok(Some(size))) => Some(sign * size + 0.0),
                (None, Ok(None)) => continue,
                (None, Err(Ambiguous)) => None,
            };
            measured.push(Measured { label, quantity, number });
        }
        measured
    }

    /// For each unit, the label that sorts first. To have no unit counts as one, except for a zero
    /// or a limit.
    fn first_of_each_unit<'m>(&self, measured: &'m [Measured<'a>]) -> Vec<&'m Measured<'a>> {
        let mut first_by_unit = BTreeMap::new();
        for found in measured {
            let unit = folded_unit(&found.quantity.unit());
            let needs_none = found.number == Some(0.0) || found.quantity.beyond.is_some();
            if unit.is_empty() && needs_none {
                continue;
            }
            let first = first_by_unit.entry(unit).or_insert(found);
            if self.labels[found.label].text < self.labels[first.label].text {
                *first = found;
            }
        }
        first_by_unit.into_values().collect()
    }

    fn refuse_mixed_units(&mut self, units: &[&Measured<'a>]) {
        let Some(odd) = units.iter().rfind(|found| found.quantity.has_sure_unit()) else { return };
        if units.len() > MAX_MIXED_UNITS {
            return;
        }
        let message = format!(
            "the units are mixed, as in {}; convert the values to one unit or, in a study file, \
             give the column `type = \"categorical\"`",
            listed(units.iter().map(|found| self.labels[found.label].text))
        );
        self.fault = Some(Fault { text_index: self.labels[odd.label].text_index, message });
    }

    fn take_as_measurements(&mut self, measured: &[Measured<'a>], written: Option<Quantity<'a>>) {
        self.fault = None;
        for found in measured {
            let label = &mut self.labels[found.label];
            label.number = found.number;
            if found.number.is_none() && self.fault.is_none() {
                self.fault = Some(Fault::ambiguous(label.text_index, label.text));
            }
        }
        self.unit = written.filter(|quantity| !quantity.unit().is_empty());
        if let Some(quantity) = self.unit {
            self.notes.push(format!(
                "`{}` was read as numbers in `{}`",
                self.name,
                quantity.unit()
            ));
        }
        self.place_beyond_limits(measured);
    }

    /// A value under a limit gets half of the limit, as is the custom in laboratories, and one over a
    /// limit one more in the last digit. Either lies beyond all that were measured, except that no
    /// value falls below zero in a column without negative ones.
    fn place_beyond_limits(&mut self, measured: &[Measured<'a>]) {
        let exact = measured.iter().filter(|found| found.quantity.beyond.is_none());
        let exact = ascending(exact.filter_map(|found| found.number));
        let decimals = self.most_decimals();
        let step: f64 = format!("1e-{decimals}").parse().unwrap_or(1.0);
        let rounded = |number: f64| format!("{number:.decimals$}").parse().unwrap_or(number);

        let lowest_positive = exact.iter().copied().find(|&number| number > 0.0);

        let mut readings = Vec::new();
        let mut exception = "";
        for found in measured {
            let (Some(side), Some(limit)) = (found.quantity.beyond, found.number) else { continue };
            let lowest = exact.first().map_or(limit, |lowest| lowest.min(limit));
            let highest = exact.last().map_or(limit, |highest| highest.max(limit));
            let number = match side {
                Beyond::Below if lowest > 0.0 => lowest / 2.0,
                Beyond::Below if lowest == 0.0 && limit > 0.0 => {
                    exception = " but 0";
                    lowest_positive.map_or(limit, |lowest| lowest.min(limit)) / 2.0
                }
                Beyond::Below => rounded(lowest - step),
                Beyond::Above => rounded(highest + step),
            };
            let label = &mut self.labels[found.label];
            label.number = Some(number);
            label.keeps_text = true;
            readings.push(format!("`{}` as {number}", label.text));
        }
        if !readings.is_empty() {
            readings.sort();
            self.notes.push(format!(
                "in `{}`, values past a limit were put beyond all measured ones{exception}: {}",
                self.name,
                readings.join(", ")
            ));
        }
    }

    fn take_as_ranked_labels(&mut self, measured: &[Measured<'a>]) {
        if measured.iter().any(|found| found.number.is_none()) {
            return;
        }
        self.is_ranked = true;
        for found in measured {
            let label = &mut self.labels[found.label];
            label.keeps_text = label.number.is_none();
            label.number = match found.quantity.beyond {
                Some(Beyond::Below) => found.number.map(f64::next_down),
                Some(Beyond::Above) => found.number.map(f64::next_up),
                None => found.number,
            };
        }
    }
}
