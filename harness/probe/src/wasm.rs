//! The WebAssembly side of `run.mjs`.

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn now() -> f64;
    fn read(buffer: *mut u8);
    fn write(buffer: *const u8, length: usize);
}

/// Answers the host's request, which is `length` bytes long.
#[unsafe(no_mangle)]
extern "C" fn respond(length: usize) {
    let mut request = vec![0; length];
    // SAFETY: the host writes the `length` bytes that it announced.
    unsafe { read(request.as_mut_ptr()) };
    let answer = crate::request::answer(&request, || now());
    // SAFETY: the host only reads these bytes.
    unsafe { write(answer.as_ptr(), answer.len()) };
}
