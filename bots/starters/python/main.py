"""Talks to the arena: one JSON object a line, on stdin and stdout."""

import json
import random
import sys

from rules import Position, sow
from strategy import choose_pit


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    rules = "kalah"
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            rules = message["rules"]
            random.seed(message["rng_seed"])
            send(type="ready")
        elif message["type"] == "your_move":
            position = Position(*(message[field] for field in Position._fields))
            pit = choose_pit(position, rules, message["time_ms"])
            # The score is only a note for the replay.
            score = sow(position, pit, rules)[0].margin() if pit in message["legal"] else None
            send(type="move", id=message["id"], pit=pit, score=score)


if __name__ == "__main__":
    main()
