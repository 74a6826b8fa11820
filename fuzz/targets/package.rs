//! Fuzzes [`synod_fuzz::package`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = synod_fuzz::package(bytes);
});
