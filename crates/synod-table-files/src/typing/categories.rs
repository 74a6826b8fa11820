//! Coding a column's labels as the states of a variable.

use synod_data::{Column, GAP, MAX_STATES, UnknownName, Variable};
use synod_files::ReadError;

use super::ColumnTyper;
use crate::labels::{Label, LabelGroup, folded, group_by_level, group_labels, merge_notes};

impl<'a> ColumnTyper<'a> {
    /// One state for each group of labels that mean the same.
    pub(super) fn categorical(&mut self) -> Result<Column, ReadError> {
        let mut groups = if self.has_levels() {
            group_by_level(&self.labels, &self.column.metadata.levels)
        } else {
            group_labels(&self.labels)
        };
        self.notes.extend(merge_notes(self.name, &groups));
        // "Not applicable" is the last state, whether the file spells it out or leaves the cell empty.
        if let Some(not_applicable) = self.study.not_applicable(self.name) {
            let lower_case = not_applicable.to_lowercase();
            let spelt_out = groups.iter().position(|group| group.name.to_lowercase() == lower_case);
            let labels = match spelt_out {
                Some(group) => groups.remove(group).labels,
                None => Vec::new(),
            };
            groups.push(LabelGroup { name: not_applicable.to_owned(), labels });
        }
        let variable = self.variable(groups.iter().map(|group| group.name.as_str()))?;
        let mut code_of_text = vec![GAP; self.column.texts.len()];
        for (code, group) in (0..=u8::MAX).zip(&groups) {
            for label in &group.labels {
                code_of_text[label.text_index] = code;
            }
        }
        Ok(self.coded(variable, &code_of_text))
    }

    /// One state for each number, ascending. Words have no order until the study or the file lists them.
    pub(super) fn ordered_numbers(&mut self) -> Result<Column, ReadError> {
        if self.has_levels() {
            return self.categorical();
        }
        self.refuse_doubtful_number()?;
        if let Some(word) = self.words().first() {
            let message = format!(
                "`{}` is no number, and the alphabet is no order for an ordinal column; in the \
                 study file, list the column's `states` from lowest to highest or, if this is a \
                 gap, list it under `missing`",
                word.text
            );
            return Err(self.error_at(word, message));
        }
        let count = self.distinct_numbers.len();
        if count > MAX_STATES {
            let message = format!(
                "`{}` has {count} different numbers, and an ordinal column takes at most \
                 {MAX_STATES}; give it `type = \"continuous\"` or `bins`",
                self.name
            );
            return Err(self.sheet.error(None, message));
        }
        self.categorical()
    }

    /// The column in the `states` that the study lists, and "not applicable" if it has skip logic.
    pub(super) fn in_declared_states(&self, states: &[String]) -> Result<Column, ReadError> {
        let mut states: Vec<_> = states.iter().map(String::as_str).collect();
        if let Some(not_applicable) = self.study.not_applicable(self.name)
            && !states.contains(&not_applicable)
        {
            states.push(not_applicable);
        }
        self.in_states_of(&self.variable(states.into_iter())?)
    }

    /// The column in the states or bins of `variable`.
    pub(super) fn in_states_of(&self, variable: &Variable) -> Result<Column, ReadError> {
        if !variable.cuts().is_empty() {
            self.refuse_doubtful_number()?;
        }
        let mut code_of_text = vec![GAP; self.column.texts.len()];
        for label in &self.labels {
            code_of_text[label.text_index] =
                code_of(variable, label).map_err(|unknown| self.error_at(label, unknown))?;
        }
        Ok(self.coded(variable.clone(), &code_of_text))
    }

    /// The labels that are neither numbers nor "not applicable".
    pub(super) fn words(&self) -> Vec<&Label<'a>> {
        let not_applicable = self.study.not_applicable(self.name).map(folded);
        let mut words = Vec::from_iter(self.labels.iter().filter(|label| label.number.is_none()));
        if let Some(state) = not_applicable {
            words.retain(|word| folded(word.text) != state);
        }
        words
    }

    fn variable<'s>(&self, states: impl Iterator<Item = &'s str>) -> Result<Variable, ReadError> {
        Variable::new(self.name, states).map_err(|cause| self.sheet.error(None, cause))
    }

    fn coded(&self, variable: Variable, code_of_text: &[u8]) -> Column {
        let codes = self.column.by_row(code_of_text);
        Column::categorical(variable, codes).expect("the codes are the variable's")
    }
}

/// The state that is written as `label`, or else the state or bin of its number, or else the only state
/// that is [`folded`] alike.
pub(super) fn code_of(variable: &Variable, label: &Label<'_>) -> Result<u8, UnknownName> {
    if let Some(code) = variable.states().iter().position(|state| state == label.text) {
        return Ok(code as u8);
    }
    if let Some(number) = label.number
        && !variable.cuts().is_empty()
    {
        return Ok(variable.bin(number));
    }
    let code = variable.code(&label.spelling());
    code.or_else(|unknown| code_of_similar_state(variable, label).ok_or(unknown))
}

fn code_of_similar_state(variable: &Variable, label: &Label<'_>) -> Option<u8> {
    let wanted = folded(label.text);
    let states = (0..=u8::MAX).zip(variable.states());
    let mut similar = states.filter(|(_, state)| folded(state) == wanted);
    match (similar.next(), similar.next()) {
        (Some((code, _)), None) => Some(code),
        _ => None,
    }
}
