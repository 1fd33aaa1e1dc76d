//! Lets unit tests play real games.
//!
//! The arena starts itself again for robots and for the processes that supervise bots. Under test,
//! "itself" is the test binary, which must then be the arena and not run its tests.
#![allow(unsafe_code, reason = "only a constructor runs before the test harness")]

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_THE_TESTS: extern "C" fn() = be_the_arena_if_started_as_it;

extern "C" fn be_the_arena_if_started_as_it() {
    if std::env::args_os().next().is_some_and(|name| name == "arena") {
        let has_succeeded = super::main::main() == std::process::ExitCode::SUCCESS;
        std::process::exit(i32::from(!has_succeeded));
    }
}
