//! Runs a Tera template, within limits on its size and on its output.

use std::io::{self, Write};

use serde::Serialize;

use crate::error::{Error, ErrorKind, Result, fail};

const MAX_TEMPLATE_BYTES: usize = 2 << 20;
/// Above the code for the most pieces at the highest degree.
const MAX_OUTPUT_BYTES: usize = 512 << 20;

pub fn render(template: &str, context: &impl Serialize) -> Result<String> {
    if template.len() > MAX_TEMPLATE_BYTES {
        let limit = MAX_TEMPLATE_BYTES >> 20;
        fail!(Limit, "the template is past the limit of {limit} MiB; shorten it");
    }
    let template = template.trim_start_matches('\u{feff}');
    let mut tera = tera::Tera::new();
    tera.register_filter("pad", |text: &str, arguments: tera::Kwargs, _: &tera::State| {
        let width = usize::from(arguments.must_get::<u16>("width")?);
        Ok::<_, tera::Error>(
            text.to_owned() + &" ".repeat(width.saturating_sub(text.chars().count())),
        )
    });
    let mut output = Capped::default();
    let outcome = tera::Context::from_serialize(context)
        .and_then(|context| tera.render_str_to(template, &context, false, &mut output));
    if output.is_full {
        let limit = MAX_OUTPUT_BYTES >> 20;
        fail!(Limit, "the template writes more than the limit of {limit} MiB; shorten its loops");
    }
    outcome
        .map_err(|error| Error::new(ErrorKind::Template, format!("in the template, {error}")))?;
    Ok(String::from_utf8(output.bytes).expect("Tera writes only text"))
}

#[derive(Default)]
struct Capped {
    bytes: Vec<u8>,
    is_full: bool,
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_full |= self.bytes.len() + bytes.len() > MAX_OUTPUT_BYTES;
        if self.is_full { Err(io::ErrorKind::FileTooLarge.into()) } else { self.bytes.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
