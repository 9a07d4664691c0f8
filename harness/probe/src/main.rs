//! Answers the request on standard input.

use std::io::{self, Read, Write};
use std::time::Instant;

fn main() -> io::Result<()> {
    let mut request = Vec::new();
    io::stdin().read_to_end(&mut request)?;
    let start = Instant::now();
    let answer = erfc_probe::request::answer(&request, || start.elapsed().as_nanos() as f64);
    io::stdout().write_all(&answer)
}
