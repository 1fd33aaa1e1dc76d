//! The pages, in a real browser. The checks themselves are in `tests/browser`.

use crate::support::*;

const SMALL_TOURNAMENT: &str = "
[[bot]]
name = '</script><img src=x onerror=alert(1)>'
command = './misfit hostile'
[[bot]]
command = 'easy'
[[bot]]
command = 'search:3'
[[bot]]
name = 'quitter'
command = './misfit exits'
";

#[test]
#[ignore = "needs Chromium, Node and playwright-core"]
fn the_pages_work_in_chromium() {
    let dir = TestDir::new();
    dir.write("t.toml", SMALL_TOURNAMENT);
    dir.ok(&format!(
        "run t.toml --board 4x5 --pie --pairs 4 --rng-seed 1 {GENEROUS_LIMITS} --out small"
    ));
    dir.ok("analyze small");
    let many: String = (1..=100).map(|bot| format!(" --bot b{bot}=easy")).collect();
    dir.ok(&format!("run {many} --pairs 11 {GENEROUS_LIMITS} --out large"));
    assert!(dir.read("large/report.html").len() < 20_000_000);
    crate::course::class(&dir);
    dir.ok("course run class --out course");
    dir.ok(&format!("advantage --bot easy --board 4x3 --pairs 2 {GENEROUS_LIMITS} --out study"));
    Output::of(
        dir.program("node")
            .arg("--test")
            .arg(repository("tests/browser/pages.test.mjs"))
            .env("PAGES", dir.path("")),
    )
    .expect_status(0);
}
