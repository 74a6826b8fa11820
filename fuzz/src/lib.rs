//! What the fuzzer runs. Any input may be refused, but none may panic.

use std::path::Path;

use synod_io::{
    BeliefFile, Dialect, NamedGraph, RatingColumns, ReadError, Shard, Sheet, Source, Study,
    encode_model, forbid_arcs, parse_model, read_ratings,
};

const MODEL_FILES: [&str; 7] =
    ["m.synod", "m.json", "m.bif", "m.net", "m.dsc", "m.xdsl", "m.xmlbif"];
const SMALL_TABLE: &str = "a,b,c,d\nx,1,0.5,u\ny,2,1.5,\nx,1,2.5,v\n";

/// Every model format. A model that is read must also survive being written.
pub fn model(bytes: &[u8]) -> Result<(), ReadError> {
    let source = Source::new("input", bytes)?;
    let model = parse_model(&source)?;
    let name = MODEL_FILES[bytes.len() % MODEL_FILES.len()];
    if let Ok((written, _)) = encode_model(&model, Path::new(name)) {
        let again = parse_model(&Source::new(name, written)?).expect("Synod reads what it writes");
        assert_eq!(again.variables().len(), model.variables().len());
    }
    Ok(())
}

/// Every graph format, also as a list of arcs. A graph that is read must also survive being written.
pub fn graph(bytes: &[u8]) -> Result<(), ReadError> {
    let source = Source::new("input", bytes)?;
    let graph = NamedGraph::parse(&source)?;
    let path = Path::new("g.txt");
    let _ = graph.encode(path);
    let _ = graph.encode_for_bnlearn(path);
    if let Ok((written, _)) = graph.encode_for_dagitty(path)
        && let Ok(again) = NamedGraph::parse(&Source::new("g.txt", written)?)
    {
        assert_eq!(again.names.len(), graph.names.len());
    }
    let study = forbid_arcs(Study::default(), &source)?;
    let sheet = Sheet::parse(&Source::new("table", SMALL_TABLE)?, &Dialect::default())?;
    study.constraints(&sheet.table(&study)?.table, None)?;
    Ok(())
}

/// The payload of a `model.synod`, under a header whose checksum is right.
pub fn native(payload: &[u8]) -> Result<(), ReadError> {
    let magic_and_version = b"SYNOD\0\r\n\x01\0\0\0";
    let length = (payload.len() as u64).to_le_bytes();
    let checksum = crc32fast::hash(payload).to_le_bytes();
    model(&[&magic_and_version[..], &length, &checksum, payload].concat())
}

/// Tables and ratings.
pub fn table(bytes: &[u8]) -> Result<(), ReadError> {
    let sheet = Sheet::parse(&Source::new("input", bytes)?, &Dialect::default())?;
    let _ = sheet.table(&Study::default());
    let columns = RatingColumns::new(sheet.headers().next().unwrap_or_default(), None);
    read_ratings(&sheet, &Study::default(), &columns, 1)?;
    Ok(())
}

/// The files of statistical packages. `fixtures/packages` has seeds of every format.
pub fn package(bytes: &[u8]) -> Result<(), ReadError> {
    let table = synod_package_files::read(&Source::new("input", bytes)?, None)?;
    let rows = table.columns[0].codes.len();
    assert!(table.columns.iter().all(|column| column.cells().count() == rows));
    Ok(())
}

/// Study files, Tetrad's knowledge files, belief files and shards.
pub fn settings(bytes: &[u8]) -> Result<(), ReadError> {
    let source = Source::new("input", bytes)?;
    let _ = Shard::parse(&source);
    if let Ok(beliefs) = BeliefFile::parse(&source) {
        let _ = beliefs.resolve(&["a", "b", "c", "d"], None);
    }
    let study = Study::parse(&source)?;
    let sheet = Sheet::parse(&Source::new("table", SMALL_TABLE)?, &Dialect::default())?;
    let table = sheet.table(&study)?.table;
    let constraints = study.constraints(&table, None)?;
    study.orientations(&table, &constraints)?;
    Ok(())
}
