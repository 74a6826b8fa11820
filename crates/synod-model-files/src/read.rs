//! Telling the format of a model by its content.

use synod_files::{ReadError, Source, line_at};
use synod_infer::{Model, Network};

use crate::blocks;
use crate::encoding::model_text;
use crate::formats::{
    EXTENSIONS, READ_ONLY_EXTENSIONS, bif, dne, dsc, dsl, json, native, net, uai, xdsl, xmlbif,
};
use crate::scanner::{Scanner, Syntax};
use crate::token::ParseError;
use crate::xml::Element;

type Parser = fn(&str) -> Result<Network, ParseError>;

/// Reads a model in any format that Synod knows, which is told by its content.
pub fn parse_model(source: &Source) -> Result<Model, ReadError> {
    parse_if_model(source).unwrap_or_else(|| {
        let message = format!(
            "this is not a model file; give one in the format {EXTENSIONS}, or as text in \
             {READ_ONLY_EXTENSIONS}"
        );
        Err(source.error(None, message))
    })
}

/// As [`parse_model`], or `None` if `source` does not look like a model, sound or not.
pub fn parse_if_model(source: &Source) -> Option<Result<Model, ReadError>> {
    if native::is_native(source.bytes()) {
        return Some(native::decode(source.bytes()).map_err(|message| source.error(None, message)));
    }
    let text = match model_text(source)? {
        Ok(text) => text,
        Err(error) => return Some(Err(error)),
    };
    if json::is_json_model(&text) {
        let unreadable = |cause| source.error(None, format!("the model cannot be read: {cause}"));
        return Some(json::decode(&text).map_err(unreadable));
    }
    let parse = parser_for(&text)?;
    Some(match parse(&text) {
        Ok(network) => Ok(network.into()),
        Err(ParseError { offset, message }) => {
            Err(source.error(offset.map(|offset| line_at(&text, offset)), message))
        }
    })
}

fn parser_for(text: &str) -> Option<Parser> {
    if text.trim_start().starts_with('<') {
        return Some(parse_xml);
    }
    if uai::is_uai(text) {
        return Some(uai::parse);
    }
    // A table may start with one of the keywords below, but seldom has braces too.
    if !text.contains('{') {
        return None;
    }
    match first_word(text, bif::SYNTAX) {
        "network" | "variable" | "probability" => return Some(bif::parse),
        "bnet" => return Some(dne::parse),
        "net" if has_dsl_name(text) => return Some(dsl::parse),
        "belief" => return Some(dsc::parse),
        "node" if has_dsc_type(text) => return Some(dsc::parse),
        _ => {}
    }
    // NET writes its comments in another way.
    match first_word(text, net::SYNTAX) {
        "net" | "class" | "node" | "discrete" | "continuous" | "potential" => Some(net::parse),
        _ => None,
    }
}

fn first_word<'a>(text: &'a str, syntax: &'static Syntax) -> &'a str {
    Scanner::new(text, syntax).word("a keyword").map_or("", |word| word.text)
}

/// Both DSL and NET start with `net`, but only DSL gives it a name.
fn has_dsl_name(text: &str) -> bool {
    let mut scanner = Scanner::new(text, blocks::SYNTAX);
    scanner.eat("net") && scanner.word("a name").is_ok_and(|name| !name.text.starts_with('%'))
}

/// Both DSC and NET may start with `node`, but only DSC has `discrete [n]`.
fn has_dsc_type(text: &str) -> bool {
    text.split("discrete").skip(1).any(|rest| rest.trim_start().starts_with('['))
}

fn parse_xml(text: &str) -> Result<Network, ParseError> {
    let root = Element::parse(text)?;
    match root.name.as_str() {
        "smile" => xdsl::parse(&root),
        "bif" => xmlbif::parse(&root),
        other => {
            let message = format!("a <{other}> document is not a model; give XDSL or XMLBIF");
            Err(ParseError::at(root.offset, message))
        }
    }
}
