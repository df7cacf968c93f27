//! `status.compressedNodes`: base64 of the node map's JSON in gzip, zstd or brotli.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// Some 100,000 nodes. It stops a value that expands without end.
const MAX_EXPANDED_MIB: u64 = 96;
/// Within that size, millions of tiny nodes would still take gigabytes once parsed.
const MAX_OBJECTS: usize = 1_000_000;
const MAX_VALUES: usize = 5_000_000;
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

pub fn unpack(packed: &str) -> Result<String, String> {
    let failed = |cause: &dyn std::fmt::Display| format!("status.compressedNodes cannot be read: {cause}");
    // Go's decoder passes over line breaks too.
    let bytes = STANDARD.decode(packed.replace(['\r', '\n'], "")).map_err(|_| failed(&"it is not base64"))?;
    // As Argo does: brotli has no magic bytes, so it is what remains.
    let decoder: Box<dyn Read> = if bytes.starts_with(GZIP_MAGIC) {
        Box::new(flate2::read::MultiGzDecoder::new(&bytes[..]))
    } else if bytes.starts_with(ZSTD_MAGIC) {
        Box::new(ruzstd::decoding::StreamingDecoder::new(&bytes[..]).map_err(|error| failed(&error))?)
    } else {
        Box::new(brotli_decompressor::Decompressor::new(&bytes[..], 1 << 16))
    };
    let limit = MAX_EXPANDED_MIB << 20;
    let mut json = Vec::new();
    decoder.take(limit + 1).read_to_end(&mut json).map_err(|error| failed(&error))?;
    if json.len() as u64 > limit {
        return Err(failed(&format!("it expands past the limit of {MAX_EXPANDED_MIB} MiB")));
    }
    let count = |byte| memchr::memchr_iter(byte, &json).count();
    if count(b'{') > MAX_OBJECTS || count(b',') > MAX_VALUES {
        return Err(failed(&format!("it expands past the limit of {MAX_OBJECTS} objects or {MAX_VALUES} values")));
    }
    String::from_utf8(json).map_err(|_| failed(&"it is not UTF-8"))
}

/// Always gzip, which every version of Argo reads.
pub fn pack(json: &str) -> std::io::Result<String> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(json.as_bytes())?;
    Ok(STANDARD.encode(encoder.finish()?))
}
