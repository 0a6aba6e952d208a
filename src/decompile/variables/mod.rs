//! From slots to fields, parameters, results and locals.

pub mod known;
mod mentions;
pub mod own_object;
mod paths;
pub mod retype;
pub mod signatures;
pub mod storage;
pub mod webs;
