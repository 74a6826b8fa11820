//! Random numbers that depend on the seed alone.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

/// The random numbers for one `job` of one `purpose`, whichever thread runs it and when.
///
/// The first 24 bytes of `purpose` keep different uses of one seed apart.
pub fn random_stream(seed: u64, purpose: &str, job: usize) -> ChaCha8Rng {
    let mut key = [0; 32];
    let bytes = seed.to_le_bytes().into_iter().chain(purpose.bytes());
    for (key_byte, byte) in key.iter_mut().zip(bytes) {
        *key_byte = byte;
    }
    let mut rng = ChaCha8Rng::from_seed(key);
    rng.set_stream(job as u64);
    rng
}
