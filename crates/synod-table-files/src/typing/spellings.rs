//! Numbers whose spelling says more than their value: codes such as `250.10`, and grouped thousands.

use synod_words::Setting;

use super::ColumnTyper;
use crate::decimal_mark::{DecimalMark, may_be_lists};
use crate::labels::Label;
use crate::numbers::{is_grouped_in_thousands, other_mark};
use crate::quantities::Quantity;
use crate::study::DeclaredType;

impl<'a> ColumnTyper<'a> {
    /// `250.1` and `250.10` are two diagnoses, but one dose. They are kept apart if the study calls the
    /// column categorical, or if a leading zero shows that it holds codes.
    pub(super) fn tell_codes_from_numbers(&mut self) {
        let Some([short, long]) = self.padded_twins() else { return };
        let name = self.name;
        let has_leading_zero =
            |label: &Label<'_>| matches!(label.text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        match self.study.declared_type(name) {
            DeclaredType::Categorical => {}
            DeclaredType::Undeclared if self.labels.iter().any(has_leading_zero) => {
                self.notes.push(format!(
                    "`{name}` was read as codes, so `{short}` and `{long}` differ; if they are \
                     numbers, give it `type = \"continuous\"` in a study file"
                ));
            }
            DeclaredType::Undeclared => {
                return self.notes.push(format!(
                    "in `{name}`, `{short}` and `{long}` were read as one number; if they are two \
                     codes, give the column `type = \"categorical\"` in a study file"
                ));
            }
            _ => return,
        }
        for label in &mut self.labels {
            label.number = None;
        }
        self.distinct_numbers.clear();
    }

    /// The smallest fraction that is written both with and without zeros at an end.
    fn padded_twins(&self) -> Option<[&'a str; 2]> {
        let numeric = || self.labels.iter().filter_map(|label| Some((label.number?, label.text)));
        if numeric().count() == self.distinct_numbers.len() {
            return None;
        }
        let mut fractions: Vec<_> = numeric().filter(|(number, _)| number.fract() != 0.0).collect();
        fractions.sort_by(|(x, a), (y, b)| x.total_cmp(y).then((a.len(), a).cmp(&(b.len(), b))));
        fractions.array_windows().find_map(|&[(x, short), (y, long)]| {
            // `.5` is only another way to write `0.5`.
            let is_padded =
                short.trim_matches('0') == long.trim_matches('0') && !short.starts_with(['.', ',']);
            (x == y && is_padded).then_some([short, long])
        })
    }

    /// Says so if a point or a comma could have been read in another way.
    pub(super) fn note_marks(&mut self) {
        self.note_thousands();
        self.note_assumed_fraction();
        self.note_possible_lists();
    }

    fn note_assumed_fraction(&mut self) {
        let DecimalMark::Assumed(mark) = self.decimal_mark else { return };
        let is_unclear = |label: &&Label<'_>| {
            label.number.is_some()
                && Quantity::split(label.text)
                    .is_some_and(|quantity| is_grouped_in_thousands(quantity.digits, mark))
        };
        let unclear = self.labels.iter().filter(is_unclear);
        let Some(example) = unclear.map(|label| label.text).min() else { return };
        self.notes.push(format!(
            "in `{}`, `{example}` was read as a fraction; if it is thousands, give {}",
            self.name,
            Setting::Decimal.to(if mark == ',' { "point" } else { "comma" })
        ));
    }

    /// Surveys write the ticked options 1 and 3 as `1,3`, also in a file without decimal commas.
    fn note_possible_lists(&mut self) {
        let texts = || self.labels.iter().map(|label| label.text);
        if self.decimal_mark == DecimalMark::Inferred(',')
            && self.sheet.decimal_mark.mark() != Some(',')
            && self.may_guess_numbers()
            && may_be_lists(texts())
            && let Some(example) = texts().filter(|text| text.matches(',').count() == 1).min()
        {
            self.notes.push(format!(
                "in `{}`, `{example}` was read as a fraction; if it lists several answers, give \
                 each a column, or this one `type = \"categorical\"` in a study file",
                self.name
            ));
        }
    }

    /// Says so if `1,295` was read as thousands on the evidence of other cells.
    fn note_thousands(&mut self) {
        let DecimalMark::Settled(mark) = self.decimal_mark else { return };
        let group_mark = other_mark(mark);
        let was_unclear = |label: &&Label<'_>| {
            let digits = Quantity::split(label.text).map_or("", |quantity| quantity.digits);
            label.number.is_some_and(|number| (1e3..1e6).contains(&number.abs()))
                && !label.keeps_text
                && is_grouped_in_thousands(digits, group_mark)
        };
        let unclear = self.labels.iter().filter(was_unclear);
        let Some(example) = unclear.min_by_key(|label| label.text) else { return };
        self.notes.push(format!(
            "in `{}`, `{}` was read as {}; if it is a fraction, give {}",
            self.name,
            example.text,
            example.spelling(),
            Setting::Decimal.to(if group_mark == ',' { "comma" } else { "point" })
        ));
    }
}
