//! Runs a Tera template.

use serde::Serialize;

use crate::error::{Error, ErrorKind, Result};

pub fn render(template: &str, context: &impl Serialize) -> Result<String> {
    let template = template.trim_start_matches('\u{feff}');
    let mut tera = tera::Tera::new();
    tera.register_filter("pad", |text: &str, arguments: tera::Kwargs, _: &tera::State| {
        let width = arguments.must_get::<u16>("width")?.into();
        Ok::<_, tera::Error>(format!("{text:width$}"))
    });
    tera::Context::from_serialize(context)
        .and_then(|context| tera.render_str(template, &context, false))
        .map_err(|error| Error::new(ErrorKind::Template, format!("in the template, {error}")))
}
