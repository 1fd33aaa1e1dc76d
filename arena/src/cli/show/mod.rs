//! Text for the terminal, made from what a use case returns or sends. Nothing here prints.

pub mod check;
pub mod folder;
pub mod solution;
