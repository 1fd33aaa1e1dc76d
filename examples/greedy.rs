//! A whole bot on the `kalah` library. It takes the pit that banks the most seeds.

use kalah::protocol::{Start, YourMove, serve};

fn main() -> std::io::Result<()> {
    serve(|start: &Start, request: &YourMove| {
        let sowings = request.position.sowings(start.setup.rules);
        let best = sowings.max_by_key(|sowing| sowing.position.my_store());
        best.expect("a request always has a legal pit").pit.into()
    })
}
