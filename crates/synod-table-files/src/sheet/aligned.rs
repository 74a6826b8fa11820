//! Tables whose cells are parted by runs of spaces, as R and many instruments write them.

use super::delimited::{from_line, preview_of};
use crate::numbers::any_number;

const MOST_TITLE_LINES: usize = 10;
/// One space parts cells, or else it takes two, so that a cell may hold several words.
const LEAST_RUNS: [usize; 2] = [1, 2];
/// Phrases seldom all have the same number of words if that is more than this.
const MOST_WORDS_IN_PHRASE: usize = 3;

/// `text` with a tab between its cells, if spaces part it into a table from `header_line` on, or else
/// below any title.
pub(super) fn with_tabs(text: &str, header_line: Option<usize>) -> Option<String> {
    let first_lines = header_line.map_or(1..=MOST_TITLE_LINES + 1, |line| line..=line);
    for line in first_lines {
        let table = from_line(text, line);
        let title = &text[..text.len() - table.len()];
        let preview = preview_of(table);
        // A single column of phrases would look like a title above a table of words.
        let is_plausible = || title.is_empty() || header_line.is_some() || has_numbers(preview);
        if preview.contains(' ')
            && is_plausible()
            && let Some(tabbed) = table_with_tabs(table)
        {
            return Some(title.to_owned() + &tabbed);
        }
    }
    None
}

/// Whether a neat table is so narrow and so plain that its rows may be phrases, such as `B neg`.
pub(super) fn table_may_be_phrases(preview: &str) -> bool {
    let header = preview.trim_start().lines().next().unwrap_or_default();
    header.split_whitespace().count() <= MOST_WORDS_IN_PHRASE
        && !preview.contains('"')
        && !preview.contains("  ")
        && !preview.split_whitespace().any(|word| any_number(word).is_some())
}

/// Whether lines that make no neat table are still meant as one, and not as phrases: they have many
/// numbers, quoted cells side by side, or many words that are equally many below any title.
pub(super) fn is_rough_table(preview: &str) -> bool {
    let widths: Vec<_> = preview.trim().lines().map(|line| line.split(' ').count()).collect();
    let body = &widths[MOST_TITLE_LINES.min(widths.len() / 2)..];
    let is_wide = body.iter().all(|&width| width > MOST_WORDS_IN_PHRASE && width == body[0]);
    has_numbers(preview) || preview.contains("\" \"") || is_wide
}

/// Whether there is more than one number to a line.
fn has_numbers(preview: &str) -> bool {
    let numbers = preview.split_whitespace().filter_map(any_number).count();
    numbers > preview.lines().count()
}

fn table_with_tabs(text: &str) -> Option<String> {
    let preview = preview_of(text);
    if has_other_separator(preview) {
        return None;
    }
    match LEAST_RUNS.into_iter().find(|&run| is_table(&spaces_to_tabs(preview, run))) {
        Some(least_run) => Some(spaces_to_tabs(text, least_run)),
        // Two spaces may also stand around an empty cell.
        None if !text.contains('"') && is_table(&preview.replace(' ', "\t")) => {
            Some(text.replace(' ', "\t"))
        }
        None => None,
    }
}

/// Looks outside quotes. A comma between digits is part of a number.
fn has_other_separator(preview: &str) -> bool {
    let is_separator = |[before, byte, after]: &[u8; 3]| match byte {
        b',' => !(before.is_ascii_digit() && after.is_ascii_digit()),
        _ => b";\t|".contains(byte),
    };
    let mut unquoted = preview.split('"').step_by(2);
    unquoted.any(|part| format!("\"{part}\"").as_bytes().array_windows().any(is_separator))
}

/// Whether all rows are as long as the header or, with row names, all one cell longer.
fn is_table(tabbed: &str) -> bool {
    let lines = tabbed.split(['\n', '\r']).filter(|line| !line.is_empty());
    let widths: Vec<_> = lines.map(|line| line.split('\t').count()).collect();
    let [header, first, others @ ..] = &widths[..] else { return false };
    *header > 1
        && (*header..=header + 1).contains(first)
        && others.iter().all(|width| width == first)
}

/// Replaces each run of at least `least_run` spaces that is not in quotes, and trims the lines.
fn spaces_to_tabs(text: &str, least_run: usize) -> String {
    let mut tabbed = String::with_capacity(text.len());
    let mut run = 0;
    let mut is_quoted = false;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if is_quoted {
            // R writes a quote within quotes as `\"`, and CSV as `""`.
            if matches!(character, '\\' | '"') && characters.next_if_eq(&'"').is_some() {
                tabbed.push_str("\"\"");
            } else {
                is_quoted = character != '"';
                tabbed.push(character);
            }
        } else if character == ' ' {
            run += 1;
        } else {
            let starts_line = tabbed.is_empty() || tabbed.ends_with(['\n', '\r']);
            let is_inside_line = !starts_line && !matches!(character, '\n' | '\r');
            if is_inside_line && run > 0 {
                tabbed.push(if run >= least_run { '\t' } else { ' ' });
            }
            is_quoted = character == '"' && (starts_line || run >= least_run);
            run = 0;
            tabbed.push(character);
        }
    }
    tabbed
}
