//! Fuzzes [`synod_fuzz::graph`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = synod_fuzz::graph(bytes);
});
