//! Random numbers that depend on the seed alone.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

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

/// A number below `count`, faster than an exactly uniform one. It is off by less than `count` parts in four
/// billion, which is far below the error of any Markov chain.
#[inline]
pub fn random_below(count: usize, rng: &mut ChaCha8Rng) -> usize {
    ((u64::from(rng.random::<u32>()) * count as u64) >> 32) as usize
}
