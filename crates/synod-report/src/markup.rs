//! Elements of SVG and HTML. All text is escaped as it is added.

use std::fmt::{self, Display, Write};

use synod_words::{TextUse, escape_markup};

/// An element. Its attributes and its body are held as finished markup.
#[derive(Clone, Debug)]
pub(crate) struct Tag {
    name: &'static str,
    attributes: String,
    body: String,
}

pub(crate) fn tag(name: &'static str) -> Tag {
    Tag { name, attributes: String::new(), body: String::new() }
}

/// A length to a tenth of a pixel.
pub(crate) fn rounded(length: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (10.0 * length).round() / 10.0 + 0.0
}

impl Tag {
    pub(crate) fn set(mut self, name: &'static str, value: impl Display) -> Self {
        let value = escape_markup(&value.to_string(), TextUse::Shown);
        self.attributes.extend([" ", name, "=\"", &value, "\""]);
        self
    }

    pub(crate) fn set_if(self, condition: bool, name: &'static str, value: impl Display) -> Self {
        if condition { self.set(name, value) } else { self }
    }

    /// Sets attributes to lengths, each rounded.
    pub(crate) fn lengths<const N: usize>(
        mut self,
        names: [&'static str; N],
        values: [f64; N],
    ) -> Self {
        for (name, value) in names.into_iter().zip(values) {
            self = self.set(name, rounded(value));
        }
        self
    }

    pub(crate) fn text(mut self, text: impl AsRef<str>) -> Self {
        self.body.push_str(&escape_markup(text.as_ref(), TextUse::Shown));
        self
    }

    /// Adds this crate's style sheet or script, unescaped.
    pub(crate) fn code(mut self, code: &'static str) -> Self {
        self.body.push_str(code);
        self
    }

    pub(crate) fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub(crate) fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        for child in children {
            write!(self.body, "{child}").expect("a string takes any text");
        }
        self
    }

    /// Adds the text that is shown while the pointer rests on a shape.
    pub(crate) fn tooltip(self, text: impl AsRef<str>) -> Self {
        self.child(tag("title").text(text))
    }
}

impl Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, attributes, body } = self;
        let line_break =
            if matches!(*name, "g" | "svg" | "tr" | "p" | "figure" | "h2") { "\n" } else { "" };
        match *name {
            "rect" | "path" | "circle" | "input" | "meta" | "wbr" if body.is_empty() => {
                write!(f, "<{name}{attributes}/>")
            }
            _ => write!(f, "<{name}{attributes}>{body}</{name}>{line_break}"),
        }
    }
}

pub(crate) fn rect(x: f64, y: f64, width: f64, height: f64, fill: &str) -> Tag {
    tag("rect").lengths(["x", "y", "width", "height"], [x, y, width, height]).set("fill", fill)
}

pub(crate) fn coordinates((x, y): (f64, f64)) -> String {
    format!("{} {}", rounded(x), rounded(y))
}

/// The SVG path data of straight lines through `points`.
pub(crate) fn path_through(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    format!("M{}", points.into_iter().map(coordinates).collect::<Vec<_>>().join("L"))
}

pub(crate) fn line(points: impl IntoIterator<Item = (f64, f64)>, colour: &str) -> Tag {
    tag("path").set("d", path_through(points)).set("fill", "none").set("stroke", colour)
}
