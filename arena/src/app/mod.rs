pub mod check;
pub mod config;
pub mod course;
pub mod merge;
pub mod venue;
