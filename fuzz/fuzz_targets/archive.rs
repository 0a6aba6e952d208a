#![no_main]

use std::io::{Cursor, Write};
use std::path::{Component, Path};

use flate2::Compression;
use flate2::write::GzEncoder;
use udonasm::project::{Files, Memory};

// The bytes are also tried gzipped, since a change to a package itself rarely gets past its checksum.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut package = GzEncoder::new(Vec::new(), Compression::none());
    package.write_all(bytes).unwrap();
    for bytes in [bytes, &package.finish().unwrap()] {
        let Ok(archive) = Memory::unpack(Cursor::new(bytes)) else { continue };
        for path in archive.list(Path::new("")).into_iter().flatten() {
            let is_inside = path.components().all(|it| matches!(it, Component::Normal(_)));
            assert!(is_inside && !path.to_string_lossy().contains('\\'), "{path:?}");
        }
    }
});
