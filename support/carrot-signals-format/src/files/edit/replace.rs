//! Replacing one file's text, and nothing else about it.
//!
//! The atomic-write crates give their copies random names, which a later run could not finish with.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use crate::files::{
    source::read_bytes,
    unfinished::{Place, patiently},
};

impl Place {
    pub fn write_copy(&self, bytes: &[u8]) -> io::Result<()> {
        let old = fs::metadata(&self.file).ok();
        // A rename would go through regardless, and version control uses this to mark a lock.
        if old.as_ref().is_some_and(|it| it.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        self.copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        _ = fs::remove_file(&self.copy);
        let mut copy = File::create_new(&self.copy)?;
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // If this is not allowed, the file is written in place.
                _ = fchown(&copy, Some(old.uid()), Some(old.gid()));
            }
            copy.set_permissions(old.permissions())?;
        }
        if self.is_written_in_place() {
            // Finds out that it cannot be, while the save can still be called off.
            patiently(|| File::options().write(true).open(&self.file))?;
        }
        copy.write_all(bytes)?;
        copy.sync_all()?;
        sync_folder_of(&self.copy);
        Ok(())
    }

    /// Gives the file its copy's text. The copy is there until that is safely done.
    pub fn commit(&self) -> io::Result<()> {
        if self.is_written_in_place() {
            let bytes = read_bytes(&self.copy)?;
            let mut file = patiently(|| File::create(&self.file))?;
            file.write_all(&bytes)?;
            file.sync_all()?;
            patiently(|| fs::remove_file(&self.copy))?;
        } else {
            patiently(|| fs::rename(&self.copy, &self.file))?;
        }
        sync_folder_of(&self.file);
        Ok(())
    }

    /// Whether the file holds nothing but what a [`commit`](Self::commit) that died put there.
    pub fn is_half_committed(&self) -> bool {
        let texts = read_bytes(&self.copy).ok().zip(read_bytes(&self.file).ok());
        self.is_written_in_place() && texts.is_some_and(|(copy, file)| copy.starts_with(&file))
    }

    /// Whether a rename would part the file from its other names, its owner or its group.
    #[cfg(unix)]
    fn is_written_in_place(&self) -> bool {
        use std::os::unix::fs::MetadataExt;
        let both = fs::metadata(&self.file).ok().zip(fs::metadata(&self.copy).ok());
        both.is_some_and(|(file, copy)| {
            file.is_file()
                && (file.nlink() > 1 || (file.uid(), file.gid()) != (copy.uid(), copy.gid()))
        })
    }

    #[cfg(windows)]
    fn is_written_in_place(&self) -> bool {
        let information = File::open(&self.file).and_then(winapi_util::file::information);
        information.is_ok_and(|it| it.number_of_links() > 1)
    }

    #[cfg(not(any(unix, windows)))]
    fn is_written_in_place(&self) -> bool {
        false
    }
}

/// Makes a new name survive a power cut, on the systems that can open a folder.
pub(super) fn sync_folder_of(path: &Path) {
    _ = path.parent().map(|folder| File::open(folder)?.sync_all());
}

#[cfg(test)]
mod tests {
    use std::{thread, time::Duration};

    use super::*;

    /// A folder in the way fails a rename on every system, as a scanner's handle does on Windows.
    #[test]
    fn a_rename_that_fails_for_a_moment_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let place = Place { file: folder.path().join("file"), copy: folder.path().join("copy") };
        place.write_copy(b"new").unwrap();
        fs::create_dir(&place.file).unwrap();
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_millis(100));
                fs::remove_dir(&place.file).unwrap();
            });
            place.commit().unwrap();
        });
        assert_eq!(fs::read(&place.file).unwrap(), b"new");
    }
}
