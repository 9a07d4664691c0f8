//! Files that are replaced whole or not at all.

use std::io::{self, Write};
use std::path::Path;

/// Writes `text` beside `path` and renames it into place, so that no crash leaves half a file.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// erfc_generator::write_atomically(&folder.path().join("table.json"), "{}")?;
/// assert_eq!(std::fs::read_to_string(folder.path().join("table.json"))?, "{}");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}
