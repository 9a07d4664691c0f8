//! The one error type.

use std::fmt;

/// Why a call failed, in a sentence that names the cause and the way out.
///
/// ```
/// let error = erfc_generator::Spec::from_toml("format = 1\ndegre = 3").unwrap_err();
/// assert_eq!(error.kind(), erfc_generator::ErrorKind::Syntax);
/// assert!(error.to_string().contains("degre"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An expression, a spec or a table cannot be read.
    Syntax,
    /// The request is incomplete, or contradicts itself.
    Request,
    /// The function or the weight is undefined or unbounded, or has a zero that the error cannot.
    Singular,
    /// The accuracy that was asked for cannot be reached, or cannot be proved.
    OutOfReach,
    /// The input, or the work that it takes, is past a stated limit.
    Limit,
    /// A template is wrong.
    Template,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts words that say where it happened before the message.
    pub(crate) fn within(self, place: &str) -> Self {
        Self { message: format!("{place}{}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns an [`Error`] of an [`ErrorKind`], with a formatted message.
macro_rules! fail {
    ($kind:ident, $($message:tt)*) => {{
        let kind = $crate::error::ErrorKind::$kind;
        return Err($crate::error::Error::new(kind, format!($($message)*)).into())
    }};
}
pub(crate) use fail;
