//! Why a setting or an evaluation is refused.

/// A refusal. The archive that refuses is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QdError {
    #[error("the {what} at index {index} holds NaN or an infinity; give finite numbers only")]
    NotFinite { what: &'static str, index: usize },
    #[error("wrong length of {what}: expected {expected}, found {found}")]
    Length {
        what: &'static str,
        expected: usize,
        found: usize,
    },
    #[error("told results with no batch waiting for them; call `ask` before each `tell`")]
    NotAsked,
    #[error("the archive has changed since its elites were asked for; ask for them again")]
    Stale,
    #[error("invalid setting: {0}")]
    Setting(&'static str),
    /// An emitter that plays episodes or trains could not.
    #[error("{0}")]
    Failed(String),
}

pub(super) fn check_length(
    what: &'static str,
    expected: usize,
    found: usize,
) -> Result<(), QdError> {
    if expected == found {
        return Ok(());
    }
    Err(QdError::Length {
        what,
        expected,
        found,
    })
}

pub(super) fn require(holds: bool, rule: &'static str) -> Result<(), QdError> {
    holds.then_some(()).ok_or(QdError::Setting(rule))
}

impl From<QdError> for seta_core::RunError {
    fn from(error: QdError) -> Self {
        Self(error.to_string())
    }
}

impl From<seta_core::RunError> for QdError {
    fn from(error: seta_core::RunError) -> Self {
        Self::Failed(error.0)
    }
}
