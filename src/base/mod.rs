//! What every other module needs: limits, scalars, safe text, spans and findings.

pub mod diagnostic;
pub mod limits;
pub mod overlap;
pub mod printable;
pub mod scalar;
pub mod tokens;
