//! The pages, in a real browser. The checks themselves are in `tests/browser`.

use crate::support::*;

#[test]
#[ignore = "needs Chromium, Node and playwright-core"]
fn the_pages_work_in_chromium() {
    let desk = Desk::new();
    let bots = "[[bot]]\nname = '</script><img src=x onerror=alert(1)>'\ncommand = './misfit hostile'\n[[bot]]\ncommand = 'easy'\n[[bot]]\ncommand = 'search:3'\n[[bot]]\nname = 'quitter'\ncommand = './misfit exits'";
    desk.write("t.toml", bots);
    desk.ok(&format!("run t.toml --board 4x5 --pie --pairs 4 --rng-seed 1 {PATIENT} --out small"));
    desk.ok("analyze small");
    let many: String = (1..=100).map(|bot| format!(" --bot b{bot}=easy")).collect();
    desk.ok(&format!("run {many} --pairs 11 {PATIENT} --out large"));
    assert!(desk.read("large/report.html").len() < 20_000_000);
    crate::course::class(&desk);
    desk.ok("course run class --out course");
    desk.ok(&format!("advantage --bot easy --board 4x3 --pairs 2 {PATIENT} --out study"));
    Ran::of(
        desk.program("node")
            .arg("--test")
            .arg(repository("tests/browser/pages.test.mjs"))
            .env("PAGES", desk.path("")),
    )
    .ending(0);
}
