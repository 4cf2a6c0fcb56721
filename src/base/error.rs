//! The one error type, sorted by the exit status that it leads to.

use std::fmt::Display;
use std::path::Path;

/// Why something could not be done. Messages name the place, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Error {
    /// The user's files or arguments are at fault.
    #[error("{0}")]
    Input(String),
    /// The input was good, but the work could not be finished.
    #[error("{0}")]
    Failed(String),
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Receives warnings for the user, about work that goes on regardless.
pub type Warn<'a> = &'a mut dyn FnMut(String);

impl Error {
    /// Bad input.
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// A failure that is not the input's fault.
    pub fn failed(message: impl Display) -> Self {
        Self::Failed(message.to_string())
    }

    /// Puts a place, such as a file or a line, before the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            Self::Failed(message) => Self::Failed(format!("{place}: {message}")),
            Self::Interrupted => self,
        }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.at(path.display())
    }

    pub(crate) fn exit_status(&self) -> u8 {
        match self {
            Self::Failed(_) => 1,
            Self::Input(_) => 2,
            Self::Interrupted => 130,
        }
    }
}

/// Returns early with a formatted [`Error::Input`].
macro_rules! refuse {
    ($($format:tt)*) => {
        return Err($crate::base::error::Error::Input(format!($($format)*)))
    };
}
pub(crate) use refuse;

/// The remedy for an unknown name: the closest known one, or else a sample of them.
pub fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const CLOSE_ENOUGH: f64 = 0.8;
    const MOST_LISTED: usize = 16;
    let known: Vec<&str> = known.into_iter().collect();
    let unknown = unknown.to_lowercase();
    let closest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&unknown, &name.to_lowercase()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        None => "there are none to choose from".into(),
        Some((likeness, name)) if likeness >= CLOSE_ENOUGH => format!("did you mean `{name}`?"),
        Some(_) if known.len() <= MOST_LISTED => format!("use one of {}", known.join(", ")),
        Some(_) => format!("use one of {}, …", known[..MOST_LISTED].join(", ")),
    }
}

/// Refuses a setting outside its range.
pub fn check_range<T: PartialOrd + std::fmt::Display>(
    key: &str,
    value: Option<T>,
    least: T,
    most: T,
) -> Result<()> {
    match value {
        Some(value) if !(value >= least && value <= most) => {
            refuse!("{key}: {value} is out of range; use a value from {least} to {most}")
        }
        _ => Ok(()),
    }
}
