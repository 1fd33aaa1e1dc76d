mod intake;
mod prepare;

pub use intake::Intake;
pub use prepare::Workshop;
