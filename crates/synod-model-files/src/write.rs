//! Choosing the format of a model file by its name.

use std::path::Path;

use synod_data::Variable;
use synod_files::{WriteError, format_of, gzip_if_named_so};
use synod_infer::{Model, Network};
use synod_words::{Setting, listed};

use crate::formats::{EXTENSIONS, bif, dsc, json, native, net, xdsl, xmlbif};
use crate::identifiers::{NameRules, plain_variables};

enum Format {
    Native,
    Json,
    Foreign(ForeignFormat),
}

/// The format of another program. It holds one network, no bins, and not every name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ForeignFormat {
    Bif,
    Dsc,
    Net,
    Xdsl,
    XmlBif,
}

/// The bytes of `model` in the format that the extension of `path` names, gzipped if `.gz` follows. Also
/// returns a note for each thing that the format cannot hold as it is.
pub fn encode_model(model: &Model, path: &Path) -> Result<(Vec<u8>, Vec<String>), WriteError> {
    let (bytes, notes) = match Format::of(path)? {
        Format::Native => (native::encode(model), Vec::new()),
        Format::Json => (json::encode(model).into(), Vec::new()),
        Format::Foreign(format) => export(model, format, path)?,
    };
    Ok((gzip_if_named_so(bytes, path)?, notes))
}

/// Fails unless the extension of `path` names a format that models are written in.
pub fn check_model_name(path: &Path) -> Result<(), WriteError> {
    Format::of(path).map(drop)
}

impl Format {
    fn of(path: &Path) -> Result<Self, WriteError> {
        Ok(match format_of(path).as_str() {
            "synod" => Self::Native,
            "json" => Self::Json,
            "bif" => Self::Foreign(ForeignFormat::Bif),
            "dsc" => Self::Foreign(ForeignFormat::Dsc),
            "net" => Self::Foreign(ForeignFormat::Net),
            "xdsl" => Self::Foreign(ForeignFormat::Xdsl),
            "xml" | "xmlbif" | "bifxml" => Self::Foreign(ForeignFormat::XmlBif),
            _ => {
                let message = format!("the name of a model file must end in {EXTENSIONS}");
                return Err(WriteError::new(path, message));
            }
        })
    }
}

fn export(
    model: &Model,
    format: ForeignFormat,
    path: &Path,
) -> Result<(Vec<u8>, Vec<String>), WriteError> {
    let network = model.flattened().map_err(|cause| {
        let message = format!(
            "the multinet is too large as one network ({cause}); use {}",
            Setting::PerCluster
        );
        WriteError::new(path, message)
    })?;

    let (variables, mut notes) = format.renamed(network.variables());
    if model.mixed().is_some() {
        notes.push(
            "this format holds only the discrete view, and not the model's regressions".to_owned(),
        );
    }
    for binned in network.variables().iter().filter(|variable| !variable.cuts().is_empty()) {
        notes.push(format!(
            "this format cannot hold the bins of `{}`, so it will take states and not numbers",
            binned.name()
        ));
    }
    if let Some(selector) = model.selector() {
        notes.push(format!(
            "the multinet became one network with the node `{}`; {} writes one for each school",
            model.variables()[selector].name(),
            Setting::PerCluster
        ));
    }

    notes.extend(pyagrum_notes(network.variables(), format, path));

    let renamed =
        Network::new(variables, network.tables().to_vec()).expect("only names have changed");
    let text = match format {
        ForeignFormat::Bif => bif::encode(&renamed),
        ForeignFormat::Dsc => dsc::encode(&renamed),
        ForeignFormat::Net => net::encode(&renamed),
        ForeignFormat::Xdsl => xdsl::encode(&renamed, network.variables()),
        ForeignFormat::XmlBif => xmlbif::encode(&renamed),
    };
    Ok((text.into(), notes))
}

/// What would keep pyAgrum from loading the file.
fn pyagrum_notes(variables: &[Variable], format: ForeignFormat, path: &Path) -> Vec<String> {
    let mut notes = Vec::new();
    if format == ForeignFormat::XmlBif && format_of(path) != "bifxml" {
        notes.push("pyAgrum loads XMLBIF only under a name that ends in .bifxml".to_owned());
    }
    let constants = variables.iter().filter(|variable| variable.state_count() == 1);
    let constants: Vec<_> = constants.map(Variable::name).collect();
    let is_for_pyagrum = !matches!(format, ForeignFormat::Dsc | ForeignFormat::Xdsl);
    if !constants.is_empty() && is_for_pyagrum {
        notes.push(format!(
            "pyAgrum may not load a variable with only one state; for it, leave out {}",
            listed(constants)
        ));
    }
    notes
}

impl ForeignFormat {
    /// The variables with names and states that this format can hold, and notes on the changes.
    fn renamed(self, variables: &[Variable]) -> (Vec<Variable>, Vec<String>) {
        if self == Self::XmlBif && variables.iter().all(xmlbif::can_hold) {
            return (variables.to_vec(), Vec::new());
        }
        let for_names =
            NameRules { allows_integers: false, reserves_probability: self == Self::Dsc };
        let for_states = NameRules { allows_integers: self != Self::Xdsl, ..for_names };
        plain_variables(variables, for_names, for_states)
    }
}
