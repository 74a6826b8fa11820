//! A figure on the page. Its text is never shrunk past reading: it is rearranged for a phone or scrolls there, and
//! is split into sheets for paper.

use crate::Figure;
use crate::figure::{PAPER_HEIGHT, PAPER_WIDTH, svg_element};
use crate::markup::{Tag, tag};

/// Neighbouring sheets overlap by so much, so that each label is whole on one.
const OVERLAP: f64 = 130.0;
/// A figure that needs more sheets is not printed.
const MOST_SHEETS: usize = 6;

/// The drawings of the figure called `name`, which a screen reader announces as `label`.
pub(crate) fn canvas(name: &str, label: &str, figure: &Figure) -> Tag {
    let pieces =
        if figure.pieces.is_empty() { std::slice::from_ref(figure) } else { &figure.pieces };
    let mut usual = tag("div").set("class", "usual");
    for (number, piece) in pieces.iter().enumerate() {
        usual = usual.children(piece_elements(&format!("{name}-drawing-{number}"), piece));
    }
    let narrow = figure.on_a_phone.iter().map(|piece| sized(piece.element(), piece.outer_size()));
    let narrow = tag("div").set("class", "narrow").children(narrow);
    tag("div")
        .set("class", if figure.on_a_phone.is_empty() { "canvas" } else { "canvas rearranged" })
        .set("role", "img")
        .set("aria-label", label)
        // The keyboard can then scroll it.
        .set("tabindex", 0)
        .child(usual)
        .children((!figure.on_a_phone.is_empty()).then_some(narrow))
}

/// The style sheet scales a drawing by its own width.
fn sized(svg: Tag, [width, _]: [f64; 2]) -> Tag {
    svg.set("style", format!("--width: {width}px"))
}

/// The drawing, and what stands for it on paper if it is too large.
fn piece_elements(id: &str, piece: &Figure) -> Vec<Tag> {
    let size = piece.outer_size();
    if piece.fits_on_paper() {
        return vec![sized(piece.element(), size)];
    }
    let drawing = tag("g").set("id", id).children(piece.contents());
    let on_screen = sized(svg_element(piece.corner(), size), size).set("class", "oversized");
    let on_paper = tag("div").set("class", "sheets").children(sheets(id, piece));
    vec![on_screen.child(drawing), on_paper]
}

fn sheets(id: &str, piece: &Figure) -> Vec<Tag> {
    let ([left, top], [width, height]) = (piece.corner(), piece.outer_size());
    let (columns, rows) = (spans(width, PAPER_WIDTH), spans(height, PAPER_HEIGHT));
    if !piece.can_be_split || columns.len() * rows.len() > MOST_SHEETS {
        return vec![
            tag("p").text("This figure is too large for paper. Its SVG file has it whole."),
        ];
    }
    let mut sheets = Vec::new();
    for (row, &[y, height]) in (1..).zip(&rows) {
        for (column, &[x, width]) in (1..).zip(&columns) {
            let view = sized(svg_element([left + x, top + y], [width, height]), [width, height]);
            let place = format!(
                "Part {column} of {} across and {row} of {} down. The parts overlap.",
                columns.len(),
                rows.len()
            );
            let view = view.child(tag("use").set("href", format!("#{id}")));
            sheets.push(tag("div").children([tag("p").set("class", "caption").text(place), view]));
        }
    }
    sheets
}

/// The start and the length of the fewest equal spans, none longer than `most`, that overlap and cover `length`.
fn spans(length: f64, most: f64) -> Vec<[f64; 2]> {
    let count = ((length - OVERLAP) / (most - OVERLAP)).ceil().max(1.0);
    let step = (length - OVERLAP) / count;
    (0..count as usize)
        .map(|span| [(step * span as f64).floor(), (step + OVERLAP).ceil()])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_cover_the_length_and_fit() {
        for length in [40.0, 840.0, 841.0, 1551.0, 4000.0] {
            let spans = spans(length, 840.0);
            let [start, size] = spans[spans.len() - 1];
            assert!(spans[0][0] == 0.0 && start + size >= length - 1.0 && size <= 840.0);
            assert!(spans.windows(2).all(|pair| pair[1][0] + OVERLAP - 1.0 <= pair[0][0] + size));
        }
    }
}
