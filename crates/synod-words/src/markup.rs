//! Keeping users' text as text in XML, SVG and HTML.

/// What becomes of an escaped text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextUse {
    /// A reader sees it on one line, so breaks and tabs become spaces.
    Shown,
    /// Another program reads it back, so line feeds and tabs stay.
    Stored,
}

/// `text` for an element, or for an attribute in double quotes. What XML cannot hold becomes U+FFFD.
pub fn escape_markup(text: &str, usage: TextUse) -> String {
    let is_stored = usage == TextUse::Stored;
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' if is_stored => escaped.push_str("&apos;"),
            '\n' | '\t' if is_stored => escaped.push(character),
            '\n' | '\t' | '\r' if !is_stored => escaped.push(' '),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push('\u{fffd}'),
            _ if is_stored && character.is_control() => escaped.push('\u{fffd}'),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_what_xml_cannot_hold_are_replaced() {
        let text = "<a b=\"c\">&'\n\u{1}\u{ffff}é";
        let start = "&lt;a b=&quot;c&quot;&gt;&amp;";
        assert_eq!(escape_markup(text, TextUse::Shown), format!("{start}' \u{fffd}\u{fffd}é"));
        assert_eq!(
            escape_markup(text, TextUse::Stored),
            format!("{start}&apos;\n\u{fffd}\u{fffd}é")
        );
    }
}
