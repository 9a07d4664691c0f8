//! No way of naming an output loses or damages a file.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A folder in which `fit` is a shell function that writes `new` and a newline.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("t"), "new\n").unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn shell(&self, script: &str) -> Output {
        let fit = r#"fit() { "$0" fit x --domain=0,1 --degree 1 --template t "$@"; }"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("umask 022; {fit}; {script}"), env!("CARGO_BIN_EXE_erfc-gen")]);
        shell.current_dir(&self.0).output().unwrap()
    }

    fn run(&self, script: &str) -> String {
        let output = self.shell(script);
        assert!(output.status.success(), "{script}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Checks too that nothing was printed, and that no file came or went.
    fn refuses(&self, script: &str, words: &str) {
        let before = self.run("ls -A");
        let output = self.shell(script);
        let is_told = String::from_utf8_lossy(&output.stderr).contains(words);
        assert!(output.status.code() == Some(1) && is_told, "{script}: {output:?}");
        assert_eq!((output.stdout, self.run("ls -A")), (Vec::new(), before));
    }

    fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }
}

#[test]
fn an_open_descriptor_is_added_to() {
    let folder = Folder::new();
    symlink("/dev/stdout", folder.path("link")).unwrap();
    for way in ["/dev/stdout >>", "- >>", "link >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        let script = format!("echo old > log; fit -o {way} log; cat log");
        assert_eq!(folder.run(&script), "old\nnew\n", "{way}");
    }
    assert_eq!(folder.run("(echo a; fit -o /dev/stdout; echo z) > log; cat log"), "a\nnew\nz\n");
    assert_eq!(folder.run("fit -o /dev/stdout | cat"), "new\n");
    assert!(!folder.path("-").exists());
}

#[test]
fn a_link_is_written_through_even_if_it_dangles() {
    let folder = Folder::new();
    folder.run("mkdir d; ln -s ../target d/second; ln -s d/second first");
    for _ in 0..2 {
        assert_eq!(folder.run("fit -o first; cat target; echo old > target"), "new\n");
        assert!(folder.path("first").is_symlink() && folder.path("d/second").is_symlink());
        assert_eq!(folder.mode("target"), 0o644);
    }
    folder.run("ln -s loop loop; ln -s absent/file astray; ln -s fresh ahead");
    folder.refuses("fit -o loop", "cannot write loop");
    folder.refuses("fit -o astray", "no existing folder");
    folder.refuses("fit -o ahead --plot d/../fresh", "used twice");
}

#[test]
fn a_file_keeps_its_mode_and_a_read_only_one_is_refused() {
    let folder = Folder::new();
    assert_eq!(folder.run("echo old > own; chmod 750 own; fit -o own; cat own"), "new\n");
    assert_eq!(folder.mode("own"), 0o750);
    fs::write(folder.path("own"), "old").unwrap();
    fs::set_permissions(folder.path("own"), Permissions::from_mode(0o444)).unwrap();
    folder.refuses("fit -o own", "read-only");
    folder.refuses("fit --plot own", "read-only");
    assert!(erfc_generator::write_atomically(&folder.path("own"), "new").is_err());
    assert_eq!(folder.run("cat own"), "old");
}

#[test]
fn one_output_that_fails_keeps_the_other_from_being_written() {
    let folder = Folder::new();
    folder.run("mkfifo pipe");
    folder.refuses("fit --plot p.svg -o absent/a.c", "no existing folder");
    folder.refuses("fit --plot p.svg -o t/a.c", "cannot write t/a.c");
    folder.refuses("fit --plot p.svg -o fresh/", "not a regular file");
    folder.refuses("fit --plot p.svg -o pipe", "not a regular file");
    folder.refuses("fit --plot -", "used twice");
    // The text fits in the limit on a file's size, and the plot does not.
    folder.refuses("trap '' XFSZ; ulimit -f 1; fit -o a.c --plot p.svg", "p.svg");
    folder.refuses("trap '' XFSZ; ulimit -f 1; fit --plot p.svg", "p.svg");
    #[cfg(target_os = "linux")]
    folder.refuses("fit --plot p.svg > /dev/full", "standard output");
}
