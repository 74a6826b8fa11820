//! `model.synod`, the only place that uses bincode.
//!
//! A file is the magic number, the format version (u32), the payload's length (u64) and CRC-32
//! (u32), all little-endian, then the payload. The `Stored` types **are** version 1: a new layout
//! gets new types and a new version, and these stay to read old files.

use serde::{Deserialize, Serialize};
use synod_files::check_version;
use synod_infer::{Cpt, Model, ModelError, Network};

use crate::{stored_model, stored_variable};

const MAGIC: &[u8; 8] = b"SYNOD\0\r\n";
const VERSION: u32 = 1;
const MOST_PAYLOAD_BYTES: usize = 1 << 31;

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
    /// For each variable, its parents and its probabilities.
    tables: Vec<(Vec<usize>, Vec<f64>)>,
}

/// Also true of a file cut off inside the magic number, so that it is reported as cut off.
pub(crate) fn is_native(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || !bytes.is_empty() && MAGIC.starts_with(bytes)
}

pub(crate) fn encode(model: &Model) -> Vec<u8> {
    let variables = model.networks()[0].variables().iter().map(|variable| StoredVariable {
        name: variable.name(),
        states: variable.states().iter().map(String::as_str).collect(),
        cuts: variable.cuts().to_vec(),
    });
    let networks =
        model.networks().iter().zip(model.weights()).map(|(network, &weight)| StoredNetwork {
            weight,
            tables: network
                .tables()
                .iter()
                .map(|table| (table.parents().to_vec(), table.probabilities().to_vec()))
                .collect(),
        });
    let stored = StoredModel {
        written_by: env!("CARGO_PKG_VERSION"),
        selector: model.selector().map(|selector| model.variables()[selector].name()),
        variables: variables.collect(),
        networks: networks.collect(),
    };
    let payload = bincode::serde::encode_to_vec(&stored, bincode::config::standard())
        .expect("plain data always encodes");
    let (length, checksum) =
        ((payload.len() as u64).to_le_bytes(), crc32fast::hash(&payload).to_le_bytes());
    [MAGIC, &VERSION.to_le_bytes()[..], &length, &checksum, &payload].concat()
}

pub(crate) fn decode(mut bytes: &[u8]) -> Result<Model, String> {
    const CUT_OFF: &str =
        "the model file is cut off; copy it again, or repeat the run that wrote it";
    const DAMAGED: &str =
        "the model file is damaged; copy it again, or repeat the run that wrote it";
    fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], &'static str> {
        let (head, rest) = bytes.split_first_chunk().ok_or(CUT_OFF)?;
        *bytes = rest;
        Ok(*head)
    }
    take::<{ MAGIC.len() }>(&mut bytes)?;
    let version = u32::from_le_bytes(take(&mut bytes)?);
    check_version("the model", version, VERSION)?;
    let (length, checksum) =
        (u64::from_le_bytes(take(&mut bytes)?), u32::from_le_bytes(take(&mut bytes)?));
    if (bytes.len() as u64) < length {
        return Err(CUT_OFF.to_owned());
    }
    if version == 0 || bytes.len() as u64 > length || crc32fast::hash(bytes) != checksum {
        return Err(DAMAGED.to_owned());
    }
    let config = bincode::config::standard().with_limit::<MOST_PAYLOAD_BYTES>();
    let (stored, _) = bincode::serde::borrow_decode_from_slice::<StoredModel<'_>, _>(bytes, config)
        .map_err(|_| DAMAGED)?;
    if stored.variables.is_empty() {
        return Err(DAMAGED.to_owned());
    }
    restore(stored).map_err(|cause| format!("the model file is damaged: {cause}"))
}

fn restore(stored: StoredModel<'_>) -> Result<Model, ModelError> {
    let variable = |own: StoredVariable<'_>| stored_variable(own.name, own.states, own.cuts);
    let variables = stored.variables.into_iter().map(variable).collect::<Result<Vec<_>, _>>()?;
    let component = |stored: StoredNetwork| {
        let tables = stored
            .tables
            .into_iter()
            .map(|(parents, probabilities)| Cpt::new(parents, probabilities));
        Ok((stored.weight, Network::new(variables.clone(), tables.collect())?))
    };
    stored_model(
        stored.selector,
        stored.networks.into_iter().map(component).collect::<Result<_, ModelError>>()?,
    )
}
