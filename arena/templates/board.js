// Draws a board. It is given the seeds in every hole, and decides nothing about the game.
// Holes are in the order of sowing: south's row from the left, its store, north's row, its store.

const CELL = 88;
const BOARD_HEIGHT = 288;
const GOLDEN_ANGLE = 2.39996;
const SEED_COLOURS = ["#f4ead2", "#e9c46a", "#8ecae6", "#e98a6b", "#a7c98f"];

/** The centre of a hole, and for a pit its number and which way its row faces. */
function holePlace(hole, pits) {
  if (hole === pits) return { x: CELL * (pits + 1.5) + 8, y: BOARD_HEIGHT / 2 };
  if (hole === 2 * pits + 1) return { x: CELL / 2 + 8, y: BOARD_HEIGHT / 2 };
  const [column, side] = hole < pits ? [hole, 1] : [2 * pits - hole, -1];
  return { x: CELL * (column + 1.5) + 8, y: BOARD_HEIGHT / 2 + 70 * side, number: side > 0 ? pits - column : column + 1, side };
}

/** Seeds packed on a spiral, which is stretched to fill a store. */
function seedsAt({ x, y }, count, hole, stretch) {
  const spacing = Math.min(8.2, 27 / Math.sqrt(count / stretch + 0.5));
  return Array.from({ length: count }, (_, seed) => {
    const radius = count === 1 ? 0 : spacing * Math.sqrt(seed + 0.5);
    const angle = GOLDEN_ANGLE * seed + hole;
    const wide = count > 10 ? Math.sqrt(stretch) : 1;
    return svg("circle", {
      class: "seed",
      cx: (x + (radius * Math.cos(angle)) / wide).toFixed(1),
      cy: (y + radius * Math.sin(angle) * wide).toFixed(1),
      r: (0.85 * spacing).toFixed(1),
      fill: SEED_COLOURS[(seed + hole) % SEED_COLOURS.length],
    });
  });
}

/** `seeds` has the count in each hole, and `highlights` maps holes to CSS classes. */
function drawBoard(seeds, highlights) {
  const pits = seeds.length / 2 - 1;
  const width = CELL * (pits + 2) + 16;
  const holes = seeds.map((count, hole) => {
    const place = holePlace(hole, pits);
    const { x, y, number, side } = place;
    const parts = number
      ? [svg("circle", { class: "hole", cx: x, cy: y, r: 37 }),
        svg("text", { class: "count", x, y: y - 53 * side }, count),
        svg("text", { class: "number", x, y: y + 53 * side }, `pit ${number}`)]
      : [svg("rect", { class: "hole", x: x - 36, y: y - 95, width: 72, height: 190, rx: 36 }),
        svg("text", { class: "count", x, y: y + (hole === pits ? 116 : -116) }, count)];
    return svg("g", { class: highlights.get(hole) ?? "" }, ...parts, ...seedsAt(place, count, hole, number ? 1 : 2.8));
  });
  const describe = (row) => `${row.slice(0, -1).reverse().join(", ")} from pit 1, store ${row.at(-1)}`;
  const label = `Near row: ${describe(seeds.slice(0, pits + 1))}. Far row: ${describe(seeds.slice(pits + 1))}.`;
  byId("board").replaceChildren();
  fill(byId("board"), { viewBox: `0 0 ${width} ${BOARD_HEIGHT}`, "aria-label": label },
    [svg("rect", { class: "wood", x: 2, y: 2, width: width - 4, height: BOARD_HEIGHT - 4, rx: 40 }), ...holes]);
}
