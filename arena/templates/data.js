// The games and replays that the page holds.

const data = JSON.parse(document.getElementById("data").textContent);

const games = data.rows.map(([number, first, second, result, reason, firstStore, secondStore, opening, moves]) => ({
  number, bots: [first, second], result, reason, stores: [firstStore, secondStore], opening, moves,
}));
