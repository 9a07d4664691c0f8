//! The functions of a shared library that the harness or `xtask` has built around the runtime.

use std::path::Path;

use anyhow::{Context, Result};
use libloading::Library;

use crate::float::Real;

/// Reads arguments from the first slice and writes results to the second.
pub type Export<T> = Box<dyn Fn(&[T], &mut [T]) + Sync>;

/// It is never unloaded.
#[derive(Clone, Copy)]
pub struct Exports {
    library: &'static Library,
    hold: extern "C" fn(u32) -> bool,
}

impl Exports {
    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: such a library runs no code of its own when it is loaded.
        let library = unsafe { Library::new(path) }
            .with_context(|| format!("cannot load {}", path.display()))?;
        let library = &*Box::leak(Box::new(library));
        // SAFETY: the type is that of the export.
        Ok(Self { library, hold: *unsafe { library.get("hold_vector_width") }? })
    }

    pub fn function<T: Real>(self, name: &str) -> Result<Export<T>> {
        // SAFETY: each export but `hold_vector_width` has this type.
        let call =
            *unsafe { self.library.get::<unsafe extern "C" fn(*const T, *mut T, usize)>(name) }?;
        Ok(Box::new(move |input, output| {
            // SAFETY: both slices have at least this length.
            unsafe { call(input.as_ptr(), output.as_mut_ptr(), input.len().min(output.len())) }
        }))
    }

    /// Holds the library's own copy of the runtime to a width, if the processor has it.
    pub fn hold_vector_width(self, bits: u32) -> bool {
        (self.hold)(bits)
    }
}
