// Talks to the arena: one JSON object a line, on stdin and stdout.

import { createInterface } from "node:readline";
import { margin, sow } from "./rules.mjs";
import { choosePit } from "./strategy.mjs";

/** @type {(message: object) => void} */
const send = (message) => console.log(JSON.stringify(message));

let rules = "kalah";
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "start") {
    rules = message.rules;
    send({ type: "ready" });
  } else if (message.type === "your_move") {
    const { id, mine, theirs, my_store: myStore, their_store: theirStore } = message;
    const position = { mine, theirs, myStore, theirStore };
    const pit = choosePit(position, { rules, timeMs: message.time_ms });
    // The score is only a note for the replay.
    const score = message.legal.includes(pit) ? margin(sow(position, pit, rules).after) : null;
    send({ type: "move", id, pit, score });
  }
}
