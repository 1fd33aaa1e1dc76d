//! What the students are given: the rules, the limits and the baselines of the marking run.

use askama::Template;

use crate::domain::course::Course;
use crate::domain::tournament::{OpeningSource, Tournament};

#[derive(Template)]
#[template(path = "handout.md", escape = "none")]
struct Readme<'a> {
    course: &'a Course,
    field: &'a Tournament,
    /// The flags that give `arena check` the course's conditions.
    flags: String,
}

/// The handout's files. `field` has the baselines as its bots.
pub fn handout(course: &Course, field: &Tournament) -> Vec<(&'static str, String)> {
    let (setup, limits) = (field.setup, field.limits);
    let conditions = [
        ("rules", Some(setup.rules.to_string())),
        ("board", Some(setup.board.to_string())),
        ("move-time", limits.move_time.map(|time| time.to_string())),
        ("clock", limits.clock.map(|clock| clock.to_string())),
        ("start-time", Some(limits.start_time.to_string())),
        ("memory", limits.memory.map(|memory| memory.to_string())),
        ("protocol", course.protocol.map(|protocol| protocol.to_string())),
    ];
    let conditions = conditions.into_iter().filter_map(|(key, value)| Some((key, value?)));
    let flags = conditions
        .clone()
        .map(|(key, value)| format!(" --{key} {value}"))
        .chain(setup.pie.then(|| " --pie".to_owned()))
        .collect();

    let mut practice =
        "# The conditions of the marking run. It draws other openings.\nformat = 1\n".to_owned();
    practice.extend(conditions.map(|(key, value)| format!("{key} = \"{value}\"\n")));
    let is_file = matches!(field.openings.source, OpeningSource::File(_));
    let openings = if is_file { "random:4".to_owned() } else { field.openings.source.to_string() };
    let robots = field.bots.iter().filter_map(|bot| {
        Some(
            format!("{}={}", bot.name, bot.robot()?)
                .trim_start_matches(&format!("{}=", bot.robot()?))
                .to_owned(),
        )
    });
    let bots = toml::Value::from(robots.collect::<Vec<_>>());
    practice += &format!(
        "pie = {}\nopenings = \"{}\"\npairs = {}\nfresh = true\nbot = {bots}\n",
        setup.pie,
        if setup.pie && is_file { "start" } else { &openings },
        course.pairs()
    );

    let readme = Readme { course, field, flags }.render().expect("a string takes any text") + "\n";
    vec![
        ("README.md", readme),
        ("practice.toml", practice),
        ("protocol.md", include_str!("../../../../protocol.md").to_owned()),
    ]
}
