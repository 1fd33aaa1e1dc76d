import assert from "node:assert/strict";
import test from "node:test";
import { sow } from "./rules.mjs";

const board = (mine, theirs, myStore = 0, theirStore = 0) => ({ mine, theirs, myStore, theirStore });

test("a last seed in my store earns a free turn", () => {
  const after = board([2, 0, 1], [1, 1, 1], 1);
  assert.deepEqual(sow(board([1, 2, 1], [1, 1, 1]), 2, "kalah"), { after, again: true });
});

test("a whole lap skips their store and captures", () => {
  const after = board([0, 1, 2], [2, 1, 0], 5);
  assert.deepEqual(sow(board([7, 0, 1], [1, 0, 2]), 1, "kalah"), { after, again: false });
});

test("only bantumi captures opposite an empty pit", () => {
  assert.equal(sow(board([0, 1, 3], [5, 0, 0]), 2, "kalah").after.myStore, 0);
  assert.equal(sow(board([0, 1, 3], [5, 0, 0]), 2, "bantumi").after.myStore, 1);
});

test("an empty row ends the game", () => {
  const after = board([0, 0, 0], [0, 0, 0], 1, 6);
  assert.deepEqual(sow(board([1, 0, 0], [1, 2, 3]), 1, "kalah"), { after, again: false });
});
