//! Labels, and the room that they need.

use unicode_width::UnicodeWidthChar;

use crate::markup::{Tag, tag};

pub(crate) const FONT_SIZE: f64 = 12.0;
pub(crate) const LINE: f64 = 15.0;

/// The reader's font is not known, so this errs on the wide side.
pub(crate) fn width(text: &str) -> f64 {
    let ems = |character: char| match character {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' | ' ' => 0.31,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' => 0.4,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.95,
        '<' | '>' | '=' | '+' | '&' | '#' | '~' | '^' => 0.78,
        _ if character.is_ascii_uppercase() => 0.74,
        _ if character.is_ascii() => 0.61,
        _ => [0.0, if character.is_lowercase() { 0.72 } else { 1.0 }, 1.3]
            [character.width().unwrap_or(1).min(2)],
    };
    FONT_SIZE * text.chars().map(ems).sum::<f64>()
}

pub(crate) fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref())).fold(0.0, f64::max)
}

/// Breaks at spaces into lines that are no wider than `room`, unless one word is.
pub(crate) fn wrap(text: &str, room: f64) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        match lines.last_mut() {
            Some(last) if last.is_empty() || width(last) + width(word.trim_end()) <= room => {
                last.push_str(word)
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// One line whose middle is at height `y`.
pub(crate) fn label(text: impl AsRef<str>, x: f64, y: f64, anchor: Anchor) -> Tag {
    let anchor = [None, Some("middle"), Some("end")][anchor as usize];
    tag("text")
        .lengths(["x", "y"], [x, y + 0.35 * FONT_SIZE])
        .set_some("text-anchor", anchor)
        .text(text)
}

/// Lines whose middle is at height `y`.
pub(crate) fn labels(
    lines: &[String],
    x: f64,
    y: f64,
    anchor: Anchor,
) -> impl Iterator<Item = Tag> {
    let first = y - LINE * (lines.len() as f64 - 1.0) / 2.0;
    lines
        .iter()
        .enumerate()
        .map(move |(number, line)| label(line, x, first + LINE * number as f64, anchor))
}

/// A line that reads upwards.
pub(crate) fn upright(text: &str, x: f64, y: f64, anchor: Anchor) -> Tag {
    label(text, x, y, anchor)
        .set("transform", format!("rotate(-90 {})", crate::markup::coordinates((x, y))))
}
