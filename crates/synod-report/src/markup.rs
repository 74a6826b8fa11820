//! Elements of SVG and HTML. Text gets in only by being escaped.

use std::fmt::{self, Display, Write};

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
    (10.0 * length).round() / 10.0 + 0.0
}

fn escape(text: &str, into: &mut String) {
    for character in text.chars() {
        match character {
            '&' => into.push_str("&amp;"),
            '<' => into.push_str("&lt;"),
            '>' => into.push_str("&gt;"),
            '"' => into.push_str("&quot;"),
            '\n' | '\r' | '\t' => into.push(' '),
            // XML cannot hold these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => into.push('\u{fffd}'),
            other => into.push(other),
        }
    }
}

impl Tag {
    pub(crate) fn set(mut self, name: &'static str, value: impl Display) -> Self {
        self.attributes.extend([" ", name, "=\""]);
        escape(&value.to_string(), &mut self.attributes);
        self.attributes.push('"');
        self
    }

    pub(crate) fn set_some(self, name: &'static str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |tag, value| tag.set(name, value))
    }

    pub(crate) fn lengths<const N: usize>(
        self,
        names: [&'static str; N],
        values: [f64; N],
    ) -> Self {
        names.into_iter().zip(values).fold(self, |tag, (name, value)| tag.set(name, rounded(value)))
    }

    pub(crate) fn text(mut self, text: impl AsRef<str>) -> Self {
        escape(text.as_ref(), &mut self.body);
        self
    }

    /// The crate's own style sheet or script.
    pub(crate) fn code(mut self, code: &'static str) -> Self {
        self.body.push_str(code);
        self
    }

    pub(crate) fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub(crate) fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        children
            .into_iter()
            .for_each(|child| write!(self.body, "{child}").expect("a string takes any text"));
        self
    }

    /// What a pointer resting on a shape shows.
    pub(crate) fn tip(self, text: impl AsRef<str>) -> Self {
        self.child(tag("title").text(text))
    }
}

impl Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, attributes, body } = self;
        let end =
            if matches!(*name, "g" | "svg" | "tr" | "p" | "figure" | "h2") { "\n" } else { "" };
        match *name {
            "rect" | "path" | "circle" | "input" | "meta" if body.is_empty() => {
                write!(f, "<{name}{attributes}/>")
            }
            _ => write!(f, "<{name}{attributes}>{body}</{name}>{end}"),
        }
    }
}

pub(crate) fn rect(x: f64, y: f64, width: f64, height: f64, fill: &str) -> Tag {
    tag("rect").lengths(["x", "y", "width", "height"], [x, y, width, height]).set("fill", fill)
}

pub(crate) fn coordinates((x, y): (f64, f64)) -> String {
    format!("{} {}", rounded(x), rounded(y))
}

/// The data of a path through `points`.
pub(crate) fn through(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    format!("M{}", points.into_iter().map(coordinates).collect::<Vec<_>>().join("L"))
}

pub(crate) fn line(points: impl IntoIterator<Item = (f64, f64)>, colour: &str) -> Tag {
    tag("path").set("d", through(points)).set("fill", "none").set("stroke", colour)
}
