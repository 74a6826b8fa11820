//! Fuzzes [`synod_fuzz::model`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = synod_fuzz::model(bytes);
});
