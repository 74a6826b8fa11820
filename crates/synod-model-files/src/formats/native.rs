//! `model.synod`, the only place that uses bincode.
//!
//! A file is the magic number, the format version (u32), the payload's length (u64) and CRC-32
//! (u32), all little-endian, then the payload. The `Stored` types define version 1, and in version 2
//! an [`Extension`] follows them. A new layout needs new types and a new version, and these must stay to read
//! old files.

use serde::{Deserialize, Serialize};
use synod_files::check_version;
use synod_infer::{Cpt, Model, ModelError, Network};

use crate::extension::Extension;
use crate::stored::{selector_name, stored_model, stored_variable};

const MAGIC: &[u8; 8] = b"SYNOD\0\r\n";
const VERSION: u32 = 2;
const MAX_PAYLOAD_BYTES: usize = 1 << 31;

const CUT_OFF: &str = "the model file is cut off; copy it again, or repeat the run that wrote it";
const DAMAGED: &str = "the model file is damaged; copy it again, or repeat the run that wrote it";

#[derive(Serialize, Deserialize)]
struct StoredModel<'a> {
    written_by: &'a str,
    selector: Option<&'a str>,
    variables: Vec<StoredVariable<'a>>,
    networks: Vec<StoredNetwork>,
}

#[derive(Serialize, Deserialize)]
struct StoredVariable<'a> {
    name: &'a str,
    states: Vec<&'a str>,
    cuts: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    weight: f64,
    /// One for each variable.
    tables: Vec<StoredTable>,
}

#[derive(Serialize, Deserialize)]
struct StoredTable {
    parents: Vec<usize>,
    probabilities: Vec<f64>,
}

/// Also true of a file cut off inside the magic number, so that it is reported as cut off.
pub(crate) fn is_native(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || (!bytes.is_empty() && MAGIC.starts_with(bytes))
}

pub(crate) fn encode(model: &Model) -> Vec<u8> {
    let variables = model.networks()[0].variables().iter().map(|variable| StoredVariable {
        name: variable.name(),
        states: variable.states().iter().map(String::as_str).collect(),
        cuts: variable.cuts().to_vec(),
    });
    let networks = model.networks().iter().zip(model.weights());
    let stored = StoredModel {
        written_by: env!("CARGO_PKG_VERSION"),
        selector: selector_name(model),
        variables: variables.collect(),
        networks: networks.map(|(network, &weight)| store_network(network, weight)).collect(),
    };
    let mut payload = encoded(&stored);
    let mut version: u32 = 1;
    if let Some(extension) = Extension::of(model) {
        payload.extend(encoded(&extension));
        version = 2;
    }
    let length = (payload.len() as u64).to_le_bytes();
    let checksum = crc32fast::hash(&payload).to_le_bytes();
    [MAGIC, &version.to_le_bytes()[..], &length, &checksum, &payload].concat()
}

fn encoded(stored: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(stored, bincode::config::standard())
        .expect("plain data always encodes")
}

fn store_network(network: &Network, weight: f64) -> StoredNetwork {
    let tables = network.tables().iter().map(|table| StoredTable {
        parents: table.parents().to_vec(),
        probabilities: table.probabilities().to_vec(),
    });
    StoredNetwork { weight, tables: tables.collect() }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Model, String> {
    let (version, payload) = checked_payload(bytes)?;
    let config = bincode::config::standard().with_limit::<MAX_PAYLOAD_BYTES>();
    let (stored, length): (StoredModel<'_>, _) =
        bincode::serde::borrow_decode_from_slice(payload, config).map_err(|_| DAMAGED)?;
    if stored.variables.is_empty() {
        return Err(DAMAGED.to_owned());
    }
    let mut extension = Extension::default();
    if version >= 2 {
        (extension, _) = bincode::serde::borrow_decode_from_slice(&payload[length..], config)
            .map_err(|_| DAMAGED)?;
    }
    let model = restore(stored).and_then(|model| extension.add_to(model));
    model.map_err(|cause| format!("the model file is damaged: {cause}"))
}

/// The version, and what follows the header if it has the length and the checksum that the header states.
fn checked_payload(mut rest: &[u8]) -> Result<(u32, &[u8]), String> {
    take::<{ MAGIC.len() }>(&mut rest)?;
    let version = u32::from_le_bytes(take(&mut rest)?);
    check_version("the model", version, VERSION)?;
    let length = u64::from_le_bytes(take(&mut rest)?);
    let checksum = u32::from_le_bytes(take(&mut rest)?);
    if (rest.len() as u64) < length {
        return Err(CUT_OFF.to_owned());
    }
    if version == 0 || rest.len() as u64 > length || crc32fast::hash(rest) != checksum {
        return Err(DAMAGED.to_owned());
    }
    Ok((version, rest))
}

/// Takes the first `N` bytes off the front.
fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], &'static str> {
    let (head, rest) = bytes.split_first_chunk().ok_or(CUT_OFF)?;
    *bytes = rest;
    Ok(*head)
}

fn restore(stored: StoredModel<'_>) -> Result<Model, ModelError> {
    let mut variables = Vec::new();
    for StoredVariable { name, states, cuts } in stored.variables {
        variables.push(stored_variable(name, states, cuts)?);
    }
    let mut networks = Vec::new();
    for StoredNetwork { weight, tables } in stored.networks {
        let tables = tables.into_iter().map(|table| Cpt::new(table.parents, table.probabilities));
        networks.push((weight, Network::new(variables.clone(), tables.collect())?));
    }
    stored_model(stored.selector, networks)
}
