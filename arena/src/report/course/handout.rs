//! What the students are given: the rules, the limits and the baselines of the marking run.

use askama::Template;

use crate::domain::course::Course;
use crate::domain::tournament::{OpeningSource, Tournament};

#[derive(Template)]
#[template(path = "handout.md", escape = "none")]
struct Readme<'a> {
    course: &'a Course,
    conditions: &'a Tournament,
    /// The flags that give `arena check` the course's conditions.
    flags: String,
}

/// Returns the name and the content of each file. `conditions` has the baselines as its bots.
pub fn handout(course: &Course, conditions: &Tournament) -> Vec<(&'static str, String)> {
    let keys = keys(course, conditions);
    let mut flags: String = keys.iter().map(|(key, value)| format!(" --{key} {value}")).collect();
    if conditions.setup.pie {
        flags += " --pie";
    }
    let readme = Readme { course, conditions, flags }.render().expect("a string takes any text");
    vec![
        ("README.md", readme + "\n"),
        ("practice.toml", practice_file(&keys, course, conditions)),
        ("protocol.md", include_str!("../../../../protocol.md").to_owned()),
    ]
}

/// Returns the conditions that are both flags and keys of a tournament file.
fn keys(course: &Course, conditions: &Tournament) -> Vec<(&'static str, String)> {
    let limits = conditions.limits;
    let keys = [
        ("rules", Some(conditions.setup.rules.to_string())),
        ("board", Some(conditions.setup.board.to_string())),
        ("move-time", limits.move_time.map(|time| time.to_string())),
        ("clock", limits.clock.map(|clock| clock.to_string())),
        ("start-time", Some(limits.start_time.to_string())),
        ("memory", limits.memory.map(|memory| memory.to_string())),
        ("protocol", course.protocol.map(|protocol| protocol.to_string())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn practice_file(keys: &[(&str, String)], course: &Course, conditions: &Tournament) -> String {
    let pie = conditions.setup.pie;
    let openings = match &conditions.openings.source {
        OpeningSource::File(_) if pie => "start".to_owned(),
        OpeningSource::File(_) => "random:4".to_owned(),
        source => source.to_string(),
    };
    let mut robots = Vec::new();
    for bot in &conditions.bots {
        match bot.robot().map(|robot| robot.to_string()) {
            Some(robot) if robot == bot.name => robots.push(robot),
            Some(robot) => robots.push(format!("{}={robot}", bot.name)),
            None => {}
        }
    }
    let mut file =
        "# The conditions of the marking run. It draws other openings.\nformat = 1\n".to_owned();
    for (key, value) in keys {
        file += &format!("{key} = \"{value}\"\n");
    }
    let (pairs, robots) = (course.plan().pairs, toml::Value::from(robots));
    file + &format!(
        "pie = {pie}\nopenings = \"{openings}\"\npairs = {pairs}\nfresh = true\nbot = {robots}\n"
    )
}
