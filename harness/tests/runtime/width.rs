//! The vector width is the whole process's, so a test holds it while it calls the runtime.
//!
//! Only a test's own thread may wait for it. One of rayon's could be in the middle of the holder's work.

use std::sync::{Mutex, PoisonError};

use erfc_harness::{hold_vector_width, vector_widths};

pub fn at<R>(width: u32, run: impl FnOnce() -> R) -> R {
    static WIDTH: Mutex<()> = Mutex::new(());
    assert!(vector_widths().contains(&width));
    let _held = WIDTH.lock().unwrap_or_else(PoisonError::into_inner);
    hold_vector_width(width);
    run()
}

pub fn at_widest<R>(run: impl FnOnce() -> R) -> R {
    at(vector_widths()[0], run)
}

pub fn at_each(mut run: impl FnMut(u32)) {
    vector_widths().iter().for_each(|&width| at(width, || run(width)));
}

pub fn is_fused(width: u32) -> bool {
    width > 128 || cfg!(target_arch = "aarch64")
}
