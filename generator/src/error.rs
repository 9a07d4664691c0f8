//! The one error type.

use std::fmt;

/// Why a call failed, in a sentence that names the cause and the way out.
///
/// ```
/// let error = erfc_generator::Spec::from_toml("format = 1\ndegre = 3").unwrap_err();
/// assert!(error.to_string().contains("degre"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns an [`Error`] with a formatted message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::error::Error(format!($($message)*)).into())
    };
}
pub(crate) use fail;
