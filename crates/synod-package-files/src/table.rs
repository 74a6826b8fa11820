//! Turning what a reader found into text cells and notes, by the same rules for every format.

use encoding_rs::Encoding;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use synod_words::{counted, listed};

use crate::budget::check_columns;
use crate::column::RawColumn;
use crate::decoder::Decoder;
use crate::fault::{Fault, Result};
use crate::labels::{self, Labelling};
use crate::stored::{StoredColumn, StoredTable};
use crate::value::{Value, number_text};

#[derive(Default)]
pub(crate) struct RawTable {
    pub(crate) columns: Vec<RawColumn>,
    /// The encoding that the file declares.
    pub(crate) encoding: Option<&'static Encoding>,
    /// The names of columns whose cells are not single numbers, dates or texts.
    pub(crate) left_out: Vec<String>,
    pub(crate) notes: Vec<String>,
}

impl RawTable {
    pub(crate) fn finish(self) -> Result<StoredTable> {
        check_columns(self.columns.len())?;
        let rows = self.columns[0].codes.len();
        if self.columns.iter().any(|column| column.codes.len() != rows) {
            return Err(Fault::damaged("its columns differ in length"));
        }
        let texts = self.columns.iter().flat_map(RawColumn::encoded_texts);
        let decoder = Decoder::new(self.encoding, texts);

        let mut remarks = Remarks { left_out: self.left_out, ..Remarks::default() };
        let mut columns = Vec::new();
        for column in self.columns {
            columns.push(finish_column(column, &decoder, &mut remarks));
        }
        let mut notes = self.notes;
        notes.extend(decoder.note());
        notes.extend(remarks.notes());
        Ok(StoredTable { columns, notes })
    }
}

fn finish_column(mut column: RawColumn, decoder: &Decoder, remarks: &mut Remarks) -> StoredColumn {
    let name = decoder.decode(&column.name);
    let description = decoder.decode(&column.description).trim().to_owned();
    let numbers = || column.values.iter().filter_map(Value::as_number);
    column.clock = column.clock.filter(|clock| numbers().all(|count| clock.can_show(count)));

    let mut texts = value_texts(&column, decoder);
    let labelling = labels::apply(&column, &mut texts, decoder);
    let is_labelled = matches!(labelling, Labelling::Applied { .. });
    remarks.add(&name, labelling, column.declared_gaps);

    let levels = if is_labelled { in_order_of_values(&column, &texts) } else { Vec::new() };
    let are_numbers = column.present().all(|value| value.as_number().is_some());
    let holds_numbers =
        are_numbers && column.present().next().is_some() && !is_labelled && column.clock.is_none();

    // Distinct values can read the same, as do two moments within one millisecond.
    let mut distinct = IndexSet::<String, RandomState>::default();
    let new_codes: Vec<_> = texts.into_iter().map(|text| distinct.insert_full(text).0).collect();
    for code in &mut column.codes {
        *code = new_codes[*code as usize] as u32;
    }
    StoredColumn {
        name,
        description: (!description.is_empty()).then_some(description),
        texts: distinct.into_iter().collect(),
        codes: column.codes,
        levels,
        is_ordered: column.is_ordered && is_labelled,
        holds_numbers,
    }
}

/// The text of each distinct value, before labels.
fn value_texts(column: &RawColumn, decoder: &Decoder) -> Vec<String> {
    // Many writers store a date as its midnight.
    let shows_time = column.clock.is_some_and(|clock| {
        !column.values.iter().filter_map(Value::as_number).all(|count| clock.is_midnight(count))
    });
    let date = |value: &Value| column.clock?.text(value.as_number()?, shows_time);
    let plain = |value: &Value| match value {
        Value::Gap => String::new(),
        Value::Number(bits) => number_text(f64::from_bits(*bits)),
        Value::Long(integer) => integer.to_string(),
        Value::Text(bytes) => decoder.decode(bytes),
    };
    column.values.iter().map(|value| date(value).unwrap_or_else(|| plain(value))).collect()
}

fn in_order_of_values(column: &RawColumn, texts: &[String]) -> Vec<String> {
    let mut pairs: Vec<_> = column.values.iter().zip(texts).collect();
    pairs.retain(|(_, text)| !text.is_empty());
    pairs.sort_by(|(a, _), (b, _)| a.compare(b));
    let levels: IndexSet<_, RandomState> = pairs.into_iter().map(|(_, text)| text).collect();
    levels.into_iter().cloned().collect()
}

/// The columns that each note is about. A survey has hundreds, so they share one note of each kind.
#[derive(Default)]
struct Remarks {
    left_out: Vec<String>,
    declared_gaps: usize,
    with_declared_gaps: Vec<String>,
    with_sparse_labels: Vec<String>,
    sparse_example: Option<String>,
    with_unlabelled: Vec<String>,
    with_shared_labels: Vec<String>,
}

impl Remarks {
    fn add(&mut self, name: &str, labelling: Labelling, declared_gaps: usize) {
        if declared_gaps > 0 {
            self.declared_gaps += declared_gaps;
            self.with_declared_gaps.push(name.to_owned());
        }
        match labelling {
            Labelling::Absent => {}
            Labelling::Sparse { value, label } => {
                self.with_sparse_labels.push(name.to_owned());
                self.sparse_example.get_or_insert(format!("{value} in `{name}` is `{label}`"));
            }
            Labelling::Applied { has_unlabelled, has_shared_labels } => {
                self.with_unlabelled.extend(has_unlabelled.then(|| name.to_owned()));
                self.with_shared_labels.extend(has_shared_labels.then(|| name.to_owned()));
            }
        }
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.left_out.is_empty() {
            let names = listed(&self.left_out);
            notes.push(format!(
                "left out {names}, whose cells are not single numbers, dates or texts"
            ));
        }
        if self.declared_gaps > 0 {
            let cells = counted(self.declared_gaps, "cell");
            let names = listed(&self.with_declared_gaps);
            notes.push(format!(
                "values that the file declares missing are gaps: {cells} of {names}"
            ));
        }
        if let Some(example) = &self.sparse_example {
            notes.push(format!(
                "few values of {} have labels, so the values were kept ({example}); if one stands for \
                 no answer, declare it missing",
                listed(&self.with_sparse_labels)
            ));
        }
        if !self.with_unlabelled.is_empty() {
            let names = listed(&self.with_unlabelled);
            notes.push(format!(
                "some values of {names} have no label, and are named by their codes"
            ));
        }
        if !self.with_shared_labels.is_empty() {
            let names = listed(&self.with_shared_labels);
            notes.push(format!(
                "values of {names} that share a label are kept apart by their codes"
            ));
        }
        notes
    }
}
