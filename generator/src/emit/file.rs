//! Files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// Writes `text` beside `path` and renames it into place, so that no crash leaves half a file.
/// It is [`StagedFile`] in one step.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// erfc_generator::write_atomically(&folder.path().join("table.json"), "{}")?;
/// assert_eq!(std::fs::read_to_string(folder.path().join("table.json"))?, "{}");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    StagedFile::new(path, text)?.commit()
}

/// A file's new text, on disk beside it. Dropping this leaves the file as it was, so several files
/// can all be written before any is replaced.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("table.json");
/// let staged = erfc_generator::StagedFile::new(&path, "{}")?;
/// assert!(!path.exists());
/// staged.commit()?;
/// assert!(path.exists());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct StagedFile {
    file: AtomicWriteFile,
    target: PathBuf,
}

impl StagedFile {
    /// Stages `text` for the file that `path` leads to, through any links. The file keeps its mode.
    /// One that is read-only, or is no regular file, is refused.
    pub fn new(path: &Path, text: &str) -> io::Result<Self> {
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            // Renaming over a device or a pipe would replace it.
            Ok(file) if !file.is_file() => return Err(not_a_file()),
            Ok(file) if file.permissions().readonly() => {
                let advice = "it is read-only; make it writable, or name another file";
                return Err(io::Error::new(ErrorKind::PermissionDenied, advice));
            }
            // A rename needs no right to the file itself, so that right is tried here.
            _ => drop(File::options().write(true).open(path)?),
        }
        let target = follow_links(path)?;
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(text.as_bytes())?;
        // A full disk may show only now.
        file.sync_all()?;
        Ok(Self { file, target })
    }

    /// The file that will be replaced, by its absolute path without links.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Puts the new text in place.
    pub fn commit(self) -> io::Result<()> {
        self.file.commit()
    }
}

fn not_a_file() -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, "it is not a regular file; name one")
}

/// As `canonicalize`, but the last link may lead to a file that does not exist yet. The system has
/// already refused a loop of links.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_folder) else {
        return Err(not_a_file());
    };
    let folder = folder.canonicalize().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            io::Error::new(ErrorKind::NotFound, "it is in no existing folder; create that first")
        }
        _ => error,
    })?;
    match fs::read_link(&path) {
        Ok(next) => follow_links(&folder.join(next)),
        Err(_) => Ok(folder.join(name)),
    }
}
