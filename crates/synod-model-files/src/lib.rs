//! Reading and writing discrete Bayesian networks.
//!
//! [`parse_model`] turns a [`Source`] into a [`Model`], and [`encode_model`] turns a model into bytes.
//! The formats are BIF, XDSL, Hugin's NET, XMLBIF, DSC, and Synod's `.synod` and JSON.
//!
//! This crate and `synod-infer` are all that a program needs to read a model and query it. Neither
//! builds any code for tables or for learning structure.
//!
//! ```
//! use synod_model_files::{Source, parse_model};
//!
//! let bif = "
//!     variable rain { type discrete [2] { no, yes }; }
//!     variable wet { type discrete [2] { no, yes }; }
//!     probability (rain) { table 0.8, 0.2; }
//!     probability (wet | rain) { (no) 0.75, 0.25; (yes) 0, 1; }
//! ";
//! // `Source::open` reads a file.
//! let model = parse_model(&Source::new("lawn.bif", bif)?)?;
//!
//! let rain = model.position("rain")?;
//! let wet = model.position("wet")?;
//! let evidence = [(wet, model.variables()[wet].code("yes")?)];
//! let answer = model.marginals(&[rain], &evidence)?;
//! assert!((answer.value[0][1] - 0.5).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod formats;
mod identifiers;
mod noisy_max;
mod scanner;
mod xml;

use std::path::Path;

use synod_data::{DataError, Variable};
pub use synod_files::{ReadError, Source, WriteError};
use synod_files::{format_of, gzip_if_named_so, line_at};
use synod_graph::Layout;
pub use synod_infer::Model;
use synod_infer::{ModelError, Network};
use synod_words::Setting;

use self::draft::Fault;
use self::formats::{bif, dsc, json, native, net, xdsl, xmlbif};
#[doc(hidden)]
pub use self::identifiers::plain_names;
use self::identifiers::plain_variables;
use self::scanner::Scanner;
use self::xml::Element;

const FORMATS: &str = ".synod, .json, .bif, .xdsl, .net, .xmlbif or .dsc";

type Parser = fn(&str) -> Result<Network, Fault>;

/// Reads a model in any format that Synod knows, which is told by its content.
pub fn parse_model(source: &Source) -> Result<Model, ReadError> {
    let refusal = || {
        source.error(None, format!("this is not a model file; give one in the format {FORMATS}"))
    };
    parse_if_model(source).ok_or_else(refusal)?
}

/// As [`parse_model`], or `None` if `source` does not look like a model, sound or not.
pub fn parse_if_model(source: &Source) -> Option<Result<Model, ReadError>> {
    if native::is_native(source.bytes()) {
        return Some(native::decode(source.bytes()).map_err(|message| source.error(None, message)));
    }
    let text = source.text_with_line_feeds().ok()?;
    if json::is_json_model(&text) {
        return Some(
            json::decode(&text)
                .map_err(|cause| source.error(None, format!("the model cannot be read: {cause}"))),
        );
    }
    let placed = |fault: Fault| {
        source.error(fault.offset.map(|offset| line_at(&text, offset)), fault.message)
    };
    Some(parser(&text)?(&text).map(Model::from).map_err(placed))
}

/// A variable as Synod's own formats store it.
#[doc(hidden)]
pub fn stored_variable(
    name: impl Into<String>,
    states: Vec<impl Into<String>>,
    cuts: Vec<f64>,
) -> Result<Variable, DataError> {
    if cuts.is_empty() { Variable::new(name, states) } else { Variable::binned(name, cuts) }
}

fn stored_model(
    selector: Option<&str>,
    mut components: Vec<(f64, Network)>,
) -> Result<Model, ModelError> {
    match selector {
        None if components.len() == 1 => Ok(components.remove(0).1.into()),
        selector => Model::multinet(selector.unwrap_or("cluster"), components),
    }
}

fn parser(text: &str) -> Option<Parser> {
    let first = |syntax| Scanner::new(text, syntax).word("").map_or("", |word| word.text);
    let has_dsc_type =
        || text.split("discrete").skip(1).any(|rest| rest.trim_start().starts_with('['));
    Some(match (first(scanner::BIF), first(scanner::NET)) {
        _ if text.trim_start().starts_with('<') => parse_xml,
        _ if !text.contains('{') => return None,
        ("network" | "variable" | "probability", _) => bif::parse,
        ("belief", _) => dsc::parse,
        ("node", _) if has_dsc_type() => dsc::parse,
        (_, "net" | "class" | "node" | "discrete" | "continuous" | "potential") => net::parse,
        _ => return None,
    })
}

fn parse_xml(text: &str) -> Result<Network, Fault> {
    let root = Element::parse(text)?;
    match root.name.as_str() {
        "smile" => xdsl::parse(&root),
        "bif" => xmlbif::parse(&root),
        other => Err(Fault::at(
            root.offset,
            format!("a <{other}> document is not a model; give XDSL or XMLBIF"),
        )),
    }
}

/// The bytes of `model` in the format that the extension of `path` names, gzipped if `.gz` follows. Also
/// returns a note for each thing that the format cannot hold as it is.
pub fn encode_model(model: &Model, path: &Path) -> Result<(Vec<u8>, Vec<String>), WriteError> {
    let format = format_of(path);
    let encode: fn(&Network, &[Variable]) -> String = match format.as_str() {
        "synod" => return Ok((gzip_if_named_so(native::encode(model), path)?, Vec::new())),
        "json" => return Ok((gzip_if_named_so(json::encode(model), path)?, Vec::new())),
        "bif" => |network, _| bif::encode(network),
        "net" => |network, _| net::encode(network),
        "dsc" => |network, _| dsc::encode(network),
        "xdsl" => xdsl::encode,
        "xml" | "xmlbif" | "bifxml" => |network, _| xmlbif::encode(network),
        _ => {
            return Err(WriteError::new(
                path,
                format!("the name of a model file must end in {FORMATS}"),
            ));
        }
    };
    let network = model.flattened().map_err(|cause| {
        WriteError::new(
            path,
            format!(
                "the multinet is too large as one network ({cause}); convert it with {}",
                Setting::PerCluster
            ),
        )
    })?;
    let is_free_text = format.contains("xml")
        && network
            .variables()
            .iter()
            .flat_map(|own| own.states().iter().map(String::as_str).chain([own.name()]))
            .all(|text| text.trim_ascii() == text && !text.contains(char::is_control));
    let (variables, mut notes) = if is_free_text {
        (network.variables().to_vec(), Vec::new())
    } else {
        plain_variables(network.variables(), &format)
    };
    let binned = network.variables().iter().filter(|variable| !variable.cuts().is_empty());
    notes.extend(binned.map(|variable| {
        format!(
            "this format cannot hold the bins of `{}`, so it will take states and not numbers",
            variable.name()
        )
    }));
    notes.extend(model.selector().map(|selector| format!("the multinet became one network with the node `{}`; `convert` with {} writes one for each school", model.variables()[selector].name(), Setting::PerCluster)));
    let renamed =
        Network::new(variables, network.tables().to_vec()).expect("only names have changed");
    Ok((gzip_if_named_so(encode(&renamed, network.variables()), path)?, notes))
}

fn parents_of(network: &Network, node: usize) -> Vec<&Variable> {
    network.tables()[node].parents().iter().map(|&parent| &network.variables()[parent]).collect()
}

/// ` | A, B`, or nothing without parents.
fn bar(parents: &[&Variable], between: &str) -> String {
    let names = parents.iter().map(|parent| parent.name()).collect::<Vec<_>>().join(between);
    if parents.is_empty() { names } else { format!(" | {names}") }
}

fn numbers(values: &[f64], between: &str) -> String {
    values.iter().map(|p| format!("{p:?}")).collect::<Vec<_>>().join(between)
}

fn quoted(states: &[String], between: &str) -> String {
    states.iter().map(|state| format!("\"{state}\"")).collect::<Vec<_>>().join(between)
}

/// The left, top, right and bottom of each node in a drawing, in pixels.
fn positions(network: &Network) -> Vec<[i64; 4]> {
    let widths: Vec<_> = network
        .variables()
        .iter()
        .map(|variable| (30.0 + 7.0 * variable.name().len() as f64).max(80.0))
        .collect();
    let layout = Layout::new(&widths, &network.dag().arcs().collect::<Vec<_>>());
    let place = |(&(layer, x), width): (&(usize, f64), f64)| {
        [
            (20.0 + x - width / 2.0) as i64,
            20 + 100 * layer as i64,
            (20.0 + x + width / 2.0) as i64,
            60 + 100 * layer as i64,
        ]
    };
    layout.nodes.iter().zip(widths).map(place).collect()
}
