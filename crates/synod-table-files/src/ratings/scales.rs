//! The scale on which each attribute was answered, which binning would hide.

use synod_data::{Column, Table};
use synod_experts::Scale;
use synod_files::ReadError;
use synod_words::listed;

use crate::sheet::Sheet;
use crate::study::{DeclaredType, Study};
use crate::typing::{ColumnTyper, MAX_NUMERIC_STATES};

/// The scale of each column of `answers`, which has the rows of `sheet`. Adds to `notes` where an order
/// was guessed.
pub(super) fn read_scales(
    sheet: &Sheet,
    study: &Study,
    answers: &Table,
    notes: &mut Vec<String>,
) -> Result<Vec<Scale>, ReadError> {
    let mut scales = Vec::new();
    let mut guessed_ordinal = Vec::new();
    for column in answers.columns() {
        let scale = scale_of(column, sheet, study)?;
        if matches!(scale, Scale::Ordinal)
            && !study.is_ordinal(&sheet.columns[sheet.position(column.name())?])
        {
            guessed_ordinal.push(column.name());
        }
        scales.push(scale);
    }
    if !guessed_ordinal.is_empty() {
        notes.push(format!(
            "agreement takes the numbers in {} as an ordinal scale; if they only stand for names, \
             give `type = \"categorical\"` in a study file",
            listed(guessed_ordinal)
        ));
    }
    Ok(scales)
}

fn scale_of(column: &Column, sheet: &Sheet, study: &Study) -> Result<Scale, ReadError> {
    let name = column.name();
    if study.is_ordinal(&sheet.columns[sheet.position(name)?]) {
        return Ok(Scale::Ordinal);
    }
    let declared = study.declared_type(name);
    if matches!(declared, DeclaredType::Categorical | DeclaredType::States(_)) {
        return Ok(Scale::Nominal);
    }
    let typer = ColumnTyper::new(sheet, sheet.position(name)?, study);
    let Some(numbers) = typer.numbers_where_applicable() else { return Ok(Scale::Nominal) };

    let (variable, _) = column.categories().map_err(|cause| sheet.error(None, cause))?;
    let is_measured = !matches!(declared, DeclaredType::Undeclared) || !variable.cuts().is_empty();
    // Under skip logic, numbers stay states however many they are.
    let points = variable.state_count() - usize::from(study.not_applicable(name).is_some());
    Ok(if is_measured || points > MAX_NUMERIC_STATES {
        Scale::Interval(numbers)
    } else if points > 2 {
        Scale::Ordinal
    } else {
        Scale::Nominal
    })
}
