//! Talks to the arena: one JSON object a line, on stdin and stdout.

mod message;
mod rules;
mod strategy;

use message::Message;
use rules::Position;

fn main() -> std::io::Result<()> {
    let mut rules = String::new();
    for line in std::io::stdin().lines() {
        let message = Message::parse(&line?);
        match message.text("type") {
            "start" => {
                rules = message.text("rules").to_owned();
                println!(r#"{{"type":"ready"}}"#);
            }
            "your_move" => answer(&message, &rules),
            _ => {}
        }
    }
    Ok(())
}

fn answer(request: &Message, rules: &str) {
    let position = Position {
        mine: request.numbers("mine"),
        theirs: request.numbers("theirs"),
        my_store: request.number("my_store"),
        their_store: request.number("their_store"),
    };
    let (id, pit) =
        (request.text("id"), strategy::choose_pit(&position, rules, request.number("time_ms")));
    // The score is only a note for the replay.
    let score =
        if position.legal().contains(&pit) { position.sow(pit, rules).0.margin() } else { 0 };
    println!(r#"{{"type":"move","id":{id},"pit":{pit},"score":{score}}}"#);
}
