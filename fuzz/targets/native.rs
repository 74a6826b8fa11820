//! Fuzzes [`synod_fuzz::native`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = synod_fuzz::native(bytes);
});
