//! The files that R writes with `saveRDS` and `save`.
//!
//! The crate `rds2rust` reads neither workspaces nor bzip2.

mod altrep;
mod frame;
mod object;
mod parser;

use std::borrow::Cow;

use bzip2::bufread::MultiBzDecoder;
use lzma_rust2::XzReader;

use crate::budget::{Budget, unpack};
use crate::choose::choose;
use crate::fault::{Fault, Result};
use crate::format::{XZ_MAGIC, is_bzip2};
use crate::table::RawTable;

use object::{Data, Object};

pub(crate) fn read(bytes: &[u8], wanted: Option<&str>) -> Result<RawTable> {
    let unpacked = unpacked(bytes)?;
    let workspace = unpacked.strip_prefix(b"RDX2\n").or(unpacked.strip_prefix(b"RDX3\n"));
    let Some(stream) = workspace.unwrap_or(&unpacked).strip_prefix(b"X\n") else {
        return Err(not_from_r(&unpacked));
    };
    let mut budget = Budget::for_file(unpacked.len());
    let root = parser::parse(stream, &mut budget)?;
    if root.is_data_frame() {
        return frame::read(&root, &mut budget);
    }

    let (names, frames): (Vec<_>, Vec<_>) = data_frames(&root).into_iter().unzip();
    if frames.is_empty() {
        let message = "it holds no data frame; in R, make one with `as.data.frame` and save that";
        return Err(Fault::Refused(message.to_owned()));
    }
    let (position, note) = choose(&names, wanted)?;
    let mut table = frame::read(frames[position], &mut budget)?;
    table.notes.extend(note);
    Ok(table)
}

/// Gzip, which R uses unless told otherwise, was unpacked when the file was opened.
fn unpacked(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let mut unpacked = Vec::new();
    if is_bzip2(bytes) {
        unpack(MultiBzDecoder::new(bytes), bytes.len(), &mut unpacked)?;
    } else if bytes.starts_with(XZ_MAGIC) {
        unpack(XzReader::new(bytes, true), bytes.len(), &mut unpacked)?;
    } else {
        return Ok(Cow::Borrowed(bytes));
    }
    Ok(Cow::Owned(unpacked))
}

fn not_from_r(bytes: &[u8]) -> Fault {
    if bytes.len() < b"RDX3\nX\n".len() {
        return Fault::CutOff;
    }
    let message = "it holds no R data in the usual form; in R, save it with the defaults of `saveRDS`, \
                   or if it is a table of text, unpack it and name it `.csv`";
    Fault::Refused(message.to_owned())
}

/// The data frames in a workspace or a list. Those without a name go by their position.
fn data_frames<'a, 'b>(root: &'b Object<'a>) -> Vec<(String, &'b Object<'a>)> {
    let mut members = Vec::new();
    match &root.data {
        Data::Pairs(pairs) => {
            for pair in pairs {
                members.push((String::from_utf8_lossy(&pair.name).into_owned(), &pair.value));
            }
        }
        Data::List(items) => {
            let names = root.texts_of("names");
            for (position, item) in items.iter().enumerate() {
                let name = match names.get(position).filter(|name| !name.is_empty()) {
                    Some(name) => String::from_utf8_lossy(name).into_owned(),
                    None => (position + 1).to_string(),
                };
                members.push((name, item));
            }
        }
        _ => {}
    }
    members.retain(|(_, member)| member.is_data_frame());
    members
}
