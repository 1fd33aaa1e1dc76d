//! `arena bot`

use std::io::ErrorKind;

use clap::Args;
use kalah::robots::Robot;

use crate::input::BadInput;

/// Be a built-in robot, on stdin and stdout
#[derive(Args)]
pub struct Bot {
    /// easy, normal, priorities, hard, or search:N for N from 1 to 20
    #[arg(value_name = "NAME", value_parser = |name: &str| Robot::named(name).ok_or("no robot has that name"))]
    robot: Robot,
}

impl Bot {
    pub fn run(self) -> anyhow::Result<()> {
        match kalah::protocol::serve(self.robot.strategy()) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                Err(BadInput::new(error).into())
            }
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => Ok(other?),
        }
    }
}
