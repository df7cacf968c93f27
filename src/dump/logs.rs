//! A folder of logs: `NAMESPACE/POD/CONTAINER.log`, and `CONTAINER.previous.log`.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;

use crate::logs::LogId;
use crate::logs::lines::{Lines, Reader};

/// A dump can give a pod any name, and none may lead out of the folder.
fn path_of(folder: &Path, id: &LogId) -> io::Result<PathBuf> {
    let is_plain = |name: &&String| !name.starts_with('.') && !name.contains(['/', '\\', ':']);
    if ![&id.namespace, &id.pod, &id.container].iter().all(is_plain) {
        return Err(io::Error::new(ErrorKind::InvalidFilename, "its name cannot be a file's"));
    }
    let file = format!("{}{}.log", id.container, if id.previous { ".previous" } else { "" });
    Ok(folder.join(&id.namespace).join(&id.pod).join(file))
}

pub fn read<R: Reader>(folder: &Path, id: &LogId) -> Result<R, String> {
    let mut lines = Lines::<R>::default();
    let file = path_of(folder, id).and_then(File::open);
    match file.and_then(|file| io::copy(&mut DecodeReaderBytes::new(file), &mut lines)) {
        Ok(_) => Ok(lines.finish().0),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(format!("there is no such file in {}", folder.display()))
        }
        Err(error) => Err(error.to_string()),
    }
}

pub fn write(folder: &Path, id: &LogId, text: &str) -> Result<()> {
    let written = path_of(folder, id).and_then(|path| {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    });
    written.with_context(|| format!("cannot write the {id} to {}", folder.display()))
}
