//! Labels, and the room that they need.

use unicode_width::UnicodeWidthChar;

use crate::markup::{Tag, coordinates, tag};

pub(crate) const FONT_SIZE: f64 = 12.0;
pub(crate) const LINE_HEIGHT: f64 = 15.0;

/// An estimate in pixels. The reader's font is not known, so this errs on the wide side.
pub(crate) fn text_width(text: &str) -> f64 {
    let ems = |character: char| match character {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' | ' ' => 0.31,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' => 0.4,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.95,
        '<' | '>' | '=' | '+' | '&' | '#' | '~' | '^' => 0.78,
        _ if character.is_ascii_uppercase() => 0.74,
        _ if character.is_ascii() => 0.61,
        _ => match character.width() {
            Some(0) => 0.0,
            Some(2..) => 1.3,
            _ if character.is_lowercase() => 0.72,
            _ => 1.0,
        },
    };
    FONT_SIZE * text.chars().map(ems).sum::<f64>()
}

pub(crate) fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    texts.into_iter().map(|text| text_width(text.as_ref())).fold(0.0, f64::max)
}

/// Breaks at spaces into lines that are no wider than `room`, unless one word is.
pub(crate) fn wrap(text: &str, room: f64) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        match lines.last_mut() {
            Some(last)
                if last.is_empty() || text_width(last) + text_width(word.trim_end()) <= room =>
            {
                last.push_str(word)
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The part of a label that lies at its `x`.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// One line whose middle is at height `y`.
pub(crate) fn label(text: impl AsRef<str>, x: f64, y: f64, anchor: Anchor) -> Tag {
    let baseline = y + 0.35 * FONT_SIZE;
    let element = tag("text").lengths(["x", "y"], [x, baseline]).text(text);
    match anchor {
        Anchor::Start => element,
        Anchor::Middle => element.set("text-anchor", "middle"),
        Anchor::End => element.set("text-anchor", "end"),
    }
}

/// Lines whose middle is at height `y`.
pub(crate) fn labels(
    lines: &[String],
    x: f64,
    y: f64,
    anchor: Anchor,
) -> impl Iterator<Item = Tag> {
    let first = y - LINE_HEIGHT * (lines.len() as f64 - 1.0) / 2.0;
    lines
        .iter()
        .enumerate()
        .map(move |(number, line)| label(line, x, first + LINE_HEIGHT * number as f64, anchor))
}

/// A line that reads upwards.
pub(crate) fn vertical_label(text: &str, x: f64, y: f64, anchor: Anchor) -> Tag {
    label(text, x, y, anchor).set("transform", format!("rotate(-90 {})", coordinates((x, y))))
}
