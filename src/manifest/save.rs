//! Writes a fixed file back.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::Source;

/// Replaces a file in one step, through a link if it is one, unless it has changed since `old` was read from it.
pub fn replace(path: &Path, old: &Source, new: &Source) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is not a writable file"));
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
        return Err(io::Error::other("it has other hard links, which would keep the old text"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(&new.encode())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away, and only root would otherwise take it from its owner for good.
        let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    if fs::read(&path)? != old.encode() {
        return Err(io::Error::other("it changed while it was checked"));
    }
    file.persist(&path).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.yaml");
        fs::write(&path, "edited by hand").unwrap();
        assert!(replace(&path, &Source::new("a", "as read"), &Source::new("a", "fixed")).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "edited by hand");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
