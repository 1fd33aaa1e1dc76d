// The rules of Kalah. Pit 1 is next to its owner's store, and is first in their row.

/**
 * The board as one player sees it.
 * @typedef {{ mine: number[], theirs: number[], myStore: number, theirStore: number }} Position
 */

/** @type {(row: number[]) => number} */
const sum = (row) => row.reduce((total, seeds) => total + seeds, 0);

/**
 * The pits that I may sow. There are none once the game is over.
 * @type {(position: Position) => number[]}
 */
export const legal = ({ mine }) => mine.flatMap((seeds, index) => (seeds > 0 ? [index + 1] : []));

/** @type {(position: Position) => number} */
export const margin = ({ myStore, theirStore }) => myStore - theirStore;

/**
 * The same board as the opponent sees it.
 * @type {(position: Position) => Position}
 */
export const flipped = ({ mine, theirs, myStore, theirStore }) =>
  ({ mine: theirs, theirs: mine, myStore: theirStore, theirStore: myStore });

/**
 * The position after I sow a pit, still from my side, and whether I move again.
 * @param {Position} position
 * @param {number} pit
 * @param {string} rules
 * @returns {{ after: Position, again: boolean }}
 */
export function sow(position, pit, rules) {
  const pits = position.mine.length;
  // The holes in the order of sowing: my row from its far end, my store, then their row.
  const holes = [...position.theirs, position.myStore, ...position.mine].reverse();
  let hole = pits - pit;
  const seeds = holes[hole];
  holes[hole] = 0;
  for (let dropped = 0; dropped < seeds; dropped += 1) {
    hole = (hole + 1) % holes.length;
    holes[hole] += 1;
  }

  const opposite = 2 * pits - hole;
  if (hole < pits && holes[hole] === 1 && (holes[opposite] > 0 || rules === "bantumi")) {
    holes[pits] += 1 + holes[opposite];
    holes[hole] = holes[opposite] = 0;
  }

  const [mine, theirs] = [holes.slice(0, pits).reverse(), holes.slice(pits + 1).reverse()];
  const after = { mine, theirs, myStore: holes[pits], theirStore: position.theirStore };
  if (sum(mine) > 0 && sum(theirs) > 0) return { after, again: hole === pits };
  after.myStore += sum(mine);
  after.theirStore += sum(theirs);
  mine.fill(0);
  theirs.fill(0);
  return { after, again: false };
}
