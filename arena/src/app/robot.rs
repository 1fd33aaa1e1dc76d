//! A built-in robot's strategy, for a front end to serve over the protocol.

use kalah::protocol::Strategy;
use kalah::robots::Robot;
use kalah::solver::Resources;

use super::context::Context;

/// Only `perfect` is given the cache and the machine's memory, which take time to look up.
pub fn strategy(robot: Robot, context: &Context) -> impl Strategy + use<> {
    let resources = match robot {
        Robot::Perfect => context.solver_resources(None),
        _ => Resources::default(),
    };
    robot.strategy(resources)
}
