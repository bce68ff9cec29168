//! How a cheatcode fails.

use alloy_primitives::Bytes;
use alloy_sol_types::SolError;
use skribe_cheatcodes_spec::Vm::CheatcodeError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub(crate) enum Error {
    /// Reverts with `CheatcodeError(message)`.
    Message(String),
    /// A failed `vm.assert*`, which reverts only under `assertions_revert`.
    Assertion(String),
    /// Reverts with exactly these bytes.
    Data(Bytes),
}

impl Error {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Message(message) | Self::Assertion(message) => message.len(),
            Self::Data(data) => data.len(),
        }
    }

    pub(crate) fn into_message(self) -> String {
        match self {
            Self::Message(message) | Self::Assertion(message) => message,
            Self::Data(data) => data.to_string(),
        }
    }

    pub(crate) fn into_revert_data(self) -> Bytes {
        match self {
            Self::Message(message) | Self::Assertion(message) => {
                CheatcodeError { message }.abi_encode().into()
            }
            Self::Data(data) => data,
        }
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(cause: E) -> Self {
        Self::Message(cause.to_string())
    }
}

macro_rules! error {
    ($($format:tt)+) => { $crate::Error::Message(format!($($format)+)) };
}

macro_rules! bail {
    ($($format:tt)+) => { return Err(error!($($format)+)) };
}

macro_rules! ensure {
    ($condition:expr, $($format:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            bail!($($format)+);
        }
    };
}
