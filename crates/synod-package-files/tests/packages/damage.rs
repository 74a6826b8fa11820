//! Every fixture, cut off and with bytes changed.

use crate::{fixtures, parse, source};

const TRIALS: usize = 150;

/// Positions spread over `length` bytes by a large prime, the same in each run.
fn positions(length: usize) -> impl Iterator<Item = usize> {
    (1..=TRIALS).map(move |trial| trial * 1_000_003 % length)
}

#[test]
fn a_cut_off_file_never_passes_for_a_shorter_table() {
    for name in fixtures("") {
        let source = source(&name);
        let whole = parse(&name, source.bytes());
        for length in positions(source.bytes().len()) {
            // These formats count no rows, so a cut can look like the end.
            if name.ends_with("arff") || (name.ends_with("xpt") && length % 80 == 0) {
                continue;
            }
            let cut = parse(&name, &source.bytes()[..length]);
            let is_noted = |note: &String| note.contains("does not hold them");
            let is_told = cut.as_ref().map_or(true, |table| table.notes.iter().any(is_noted));
            assert!(is_told || cut == whole, "{name} cut to {length} bytes");
        }
    }
}

#[test]
fn a_changed_byte_gives_a_message_or_a_consistent_table() {
    for name in fixtures("") {
        let source = source(&name);
        for (trial, position) in positions(source.bytes().len()).enumerate() {
            let mut bytes = source.bytes().to_vec();
            bytes[position] ^= [0x01, 0x7f, 0x80, 0xff][trial % 4];
            match parse(&name, bytes) {
                Err(message) => assert!(message.starts_with(&name), "{message}"),
                Ok(table) => {
                    let rows = table.columns[0].codes.len();
                    for column in &table.columns {
                        assert_eq!(column.cells().count(), rows, "{name}, byte {position}");
                        assert!(column.levels.iter().all(|level| column.texts.contains(level)));
                    }
                }
            }
        }
    }
}
