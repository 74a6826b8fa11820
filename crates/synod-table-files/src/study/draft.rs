//! Writing down how a table was read, as a study file to start from.

use synod_data::{Column, Values};
use toml::{Table, Value};

use super::{DeclaredType, Study};
use crate::reading::Reading;
use crate::sheet::Sheet;
use crate::toml_file::one_or_many;
use crate::typing::Decision;

impl Study {
    /// This study in TOML, together with all that was guessed when `sheet` was read with it.
    #[doc(hidden)]
    pub fn draft(&self, sheet: &Sheet, reading: &Reading) -> String {
        // The text was parsed once already.
        let mut stated: Table = self.text.parse().unwrap_or_default();
        let stated_variables = stated.remove("variables");
        stated.remove("ignore");

        let mut lines = Vec::from_iter(sheet.how_saved().as_deref().map(comment));
        lines.extend(sheet.note_on_given_options().as_deref().map(comment));
        let missing = stated.remove("missing").unwrap_or_else(|| Value::from(vec!["NA"]));
        lines.push(format!("missing = {missing}"));
        lines.extend(ignore_lines(sheet, reading));
        for column in &sheet.columns {
            let name = column.name.as_str();
            let mut entry = stated_entry(stated_variables.as_ref(), name);
            let decision = reading.decision(name);
            if let (Ok(position), Some(decision)) = (reading.table.position(name), decision) {
                self.add_guesses(&mut entry, &reading.table.columns()[position], decision);
            }
            if entry.is_empty() {
                continue;
            }
            lines.push(format!("\n[variables.{}]", toml_key(name)));
            lines.extend(column.metadata.description.as_deref().map(comment));
            lines.extend(entry_lines(entry));
            lines.extend(decision.and_then(suspected_codes_line));
        }
        if !stated.is_empty() {
            lines.push(format!("\n{}", stated.to_string().trim_end()));
        }
        lines.join("\n") + "\n"
    }

    fn add_guesses(&self, entry: &mut Table, column: &Column, decision: &Decision) {
        let name = column.name();
        if !decision.gap_words.is_empty() {
            let stated = entry.get("missing").map_or(&[][..], one_or_many);
            let found = decision.gap_words.iter().map(|word| Value::from(word.as_str()));
            let all: Vec<_> = stated.iter().cloned().chain(found).collect();
            entry.insert("missing".to_owned(), all.into());
        }
        if !matches!(self.declared_type(name), DeclaredType::Undeclared) {
            return;
        }
        let kind = match column.values() {
            Values::Numeric(_) => "continuous",
            Values::Categorical(variable, _) => {
                // To list an answer `NA` would make answers of the gaps that are written so.
                let is_also_gap = |state: &String| self.is_missing_value(name, state, None);
                if column.gap_count() == 0 || !variable.states().iter().any(is_also_gap) {
                    entry.insert("states".to_owned(), variable.states().to_vec().into());
                }
                if column.is_ordinal() { "ordinal" } else { "categorical" }
            }
        };
        entry.insert("type".to_owned(), kind.into());
    }
}

fn ignore_lines(sheet: &Sheet, reading: &Reading) -> Vec<String> {
    let mut lines = Vec::new();
    for name in sheet.headers().filter(|name| reading.table.position(name).is_err()) {
        let left_out = reading.decision(name).and_then(|decision| decision.left_out);
        let reason = left_out.map_or(String::new(), |cause| format!(" # {}", cause.reason()));
        lines.push(format!("    {},{reason}", Value::from(name)));
    }
    if !lines.is_empty() {
        lines.insert(0, "ignore = [".to_owned());
        lines.push("]".to_owned());
    }
    lines
}

/// What the user wrote under `[variables.name]`.
fn stated_entry(variables: Option<&Value>, name: &str) -> Table {
    let mut entries = variables.and_then(Value::as_table).into_iter().flatten();
    let entry = entries.find(|(key, _)| key.trim() == name);
    entry.and_then(|(_, entry)| entry.as_table()).cloned().unwrap_or_default()
}

/// The type comes first.
fn entry_lines(entry: Table) -> impl Iterator<Item = String> {
    let mut pairs = Vec::from_iter(entry);
    pairs.sort_by_key(|(key, _)| key != "type");
    pairs.into_iter().map(|(key, value)| format!("{key} = {value}"))
}

fn suspected_codes_line(decision: &Decision) -> Option<String> {
    let words = decision.gap_words.iter().map(|word| Value::from(word.as_str()).to_string());
    let all: Vec<_> = words.chain(decision.suspected_codes.iter().cloned()).collect();
    let line = format!("# missing = [{}] # if these are codes for a gap", all.join(", "));
    (!decision.suspected_codes.is_empty()).then_some(line)
}

fn comment(text: &str) -> String {
    format!("# {}", text.replace(char::is_control, " "))
}

/// `name`, in quotes if a key of TOML needs them.
pub(crate) fn toml_key(name: &str) -> String {
    let entry = Table::from_iter([(name.to_owned(), Value::from(0))]).to_string();
    entry.trim_end().trim_end_matches(" = 0").to_owned()
}
