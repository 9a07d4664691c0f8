use std::fs;

use crate::scratch::Scratch;

/// A copy with only the quick tables, and those up to date.
fn small(name: &str) -> Scratch {
    let scratch = Scratch::new(name);
    let is_kept =
        |name: &str| ["erfcx_", "exp_", "log2_"].iter().any(|start| name.starts_with(start));
    for path in scratch.tables().into_keys() {
        if !is_kept(path.file_name().unwrap().to_str().unwrap()) {
            fs::remove_file(path).unwrap();
        }
    }
    scratch
}

fn delete_results(scratch: &Scratch) {
    _ = fs::remove_dir_all(scratch.0.join("erfc-runtime/src/generated"));
    for path in scratch.tables().into_keys().filter(|path| path.extension().unwrap() == "json") {
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn deleted_files_come_back_the_same_on_any_number_of_threads() {
    let scratch = small("deleted");
    let committed = scratch.tables();
    for threads in ["1", "5"] {
        delete_results(&scratch);
        assert!(
            scratch
                .command("regen-coeffs")
                .env("RAYON_NUM_THREADS", threads)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(scratch.tables() == committed);
    }
}

#[test]
fn check_names_stale_and_orphaned_files_and_writes_nothing() {
    let scratch = small("stale");
    scratch.edit("coeffs/exp_f64.toml", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    scratch.xtask("regen-coeffs --check").unwrap();

    fs::write(scratch.0.join("coeffs/old.json"), "{}").unwrap();
    assert!(scratch.xtask("regen-coeffs --check").unwrap_err().contains("old.json has no spec"));

    scratch.edit("erfc-runtime/src/generated/exp_f32.rs", |text| text + "broken");
    let before = scratch.tables();
    let error = scratch.xtask("regen-coeffs --check").unwrap_err();
    assert!(error.contains("exp_f32.rs; run `cargo xtask regen-coeffs`"), "{error}");
    assert!(scratch.tables() == before);
}

#[test]
fn one_failed_table_keeps_every_file_from_being_written() {
    let scratch = small("failed");
    delete_results(&scratch);
    scratch.edit("coeffs/log2_f64.toml", |text| text.replace("degree = 7", "degree = 3"));
    let before = scratch.tables();
    let error = scratch.xtask("regen-coeffs").unwrap_err();
    assert!(error.contains("log2_f64.toml failed") && error.contains("2^-57"), "{error}");
    assert!(scratch.tables() == before);
}

#[test]
fn a_killed_run_truncates_nothing_and_the_next_one_recovers() {
    let scratch = small("killed");
    let committed = scratch.tables();
    for _ in 0..5 {
        delete_results(&scratch);
        let mut child =
            scratch.command("regen-coeffs").stdout(std::process::Stdio::null()).spawn().unwrap();
        // This is the first file to be written, so the kill falls among the writes.
        while !scratch.0.join("coeffs/erfcx_f32.json").exists()
            && child.try_wait().unwrap().is_none()
        {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        for (path, text) in &committed {
            assert!(
                !path.exists() || fs::read_to_string(path).unwrap() == *text,
                "{path:?} is damaged"
            );
        }
        scratch.xtask("regen-coeffs").unwrap();
        scratch.xtask("regen-coeffs --check").unwrap();
        // A kill can leave a hidden temporary file, which no command reads.
        for path in scratch.tables().into_keys().filter(|path| !committed.contains_key(path)) {
            assert!(path.file_name().unwrap().to_str().unwrap().starts_with('.'));
            fs::remove_file(path).unwrap();
        }
    }
}

#[test]
fn bad_arguments_name_the_way_out() {
    let scratch = small("arguments");
    for (arguments, hint) in [
        ("regen-coeffs nothing", "choose from erfcx_f32"),
        ("regen-coeffs --degree 9", "<TABLE>"),
        ("regen-coeffs exp_f64 --degree 9", "edit coeffs/exp_f64.toml"),
        ("regen-coeffs erfcx_f64 --per-octave 65", "1..=64"),
        ("regen-coeffs erfcx_f64 --max-ulp 0.1", "from 1"),
        ("sweep --degree 9..6", "lower end first"),
        ("sweep --per-octave 0", "from 1 to 64"),
    ] {
        let error = scratch.xtask(arguments).unwrap_err();
        assert!(error.contains(hint), "{arguments}: {error}");
    }
}
