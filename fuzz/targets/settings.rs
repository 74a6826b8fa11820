//! Fuzzes [`synod_fuzz::settings`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = synod_fuzz::settings(bytes);
});
