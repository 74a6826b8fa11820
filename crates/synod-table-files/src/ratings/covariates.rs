//! A table of facts about the experts.

use foldhash::HashMap;
use synod_files::ReadError;

use crate::reading::Reading;
use crate::sheet::Sheet;
use crate::study::Study;

/// Reads facts about the experts: one row for each, named in the column `expert`.
///
/// The table has one row for each of `experts`, in their order.
pub fn read_covariates(
    sheet: &Sheet,
    study: &Study,
    expert: &str,
    experts: &[String],
) -> Result<Reading, ReadError> {
    let study = study.for_columns_of(sheet).ignoring([expert]);
    let (names, _) = sheet.identifiers(expert, &study, false)?;
    let mut row_of_name = HashMap::default();
    for (row, name) in names.iter().enumerate() {
        if let Some(earlier) = row_of_name.insert(name, row) {
            let line = sheet.line(earlier);
            let message = format!("expert `{name}` is also on line {line}; keep one row");
            return Err(sheet.error(Some(row), message));
        }
    }

    let mut rows = Vec::new();
    for name in experts {
        let exact = row_of_name.get(name).copied();
        let Some(row) = exact.or_else(|| position_ignoring_case(&names, name)) else {
            let message = format!(
                "expert `{name}` has no row; add one, with empty cells for what is not known"
            );
            return Err(sheet.error(None, message));
        };
        rows.push(row);
    }
    sheet.select(&rows).table(&study)
}

fn position_ignoring_case(names: &[String], wanted: &str) -> Option<usize> {
    let wanted = wanted.to_lowercase();
    names.iter().position(|name| name.to_lowercase() == wanted)
}
