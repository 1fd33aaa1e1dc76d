// The list of games. Its filter lives in the address, so that any selection can be linked to.

const PAGE_LENGTH = 25;
const RESULTS = ["0–1", "½–½", "1–0"];
const filter = /** @type {HTMLFormElement} */ (byId("filter"));
const inputs = [...filter.querySelectorAll("input"), ...filter.querySelectorAll("select")];
const fields = Object.fromEntries(inputs.map((field) => [field.name, field]));
const list = { matching: games, page: 0 };

/**
 * Whether a game passes the filter, whose result is from the side of its bot, or the first seat.
 * @param {(typeof games)[number]} game
 * @param {Record<string, string>} chosen
 */
function matches(game, { bot, against, result, reason, replay }) {
  const fitsSeat = (seat) => (!bot || game.bots[seat] === Number(bot))
    && (!against || game.bots[1 - seat] === Number(against))
    && (!result || halfPointsOf(game, seat) === Number(result));
  const namesABot = Boolean(bot || against);
  const fitsReason = !reason || game.reason === reason || (reason === "forfeit" && game.reason !== "finished");
  const fitsReplay = !replay || game.number in data.replays;
  return (fitsSeat(0) || (namesABot && fitsSeat(1))) && fitsReason && fitsReplay;
}

/** 2 for a win, 1 for a draw and 0 for a loss. If neither bot could play, both lost. */
function halfPointsOf(game, seat) {
  if (game.result === null) return 0;
  return seat === 0 ? game.result : 2 - game.result;
}

function gameRow(game) {
  const name = (seat) => html("td", { class: `text name${halfPointsOf(game, seat) === 2 ? " won" : ""}` }, data.bots[game.bots[seat]]);
  const link = html("a", { href: `#game=${game.number}`, class: game.number in data.replays ? "" : "faint" }, game.number);
  return html("tr", {}, html("td", {}, link), name(0), name(1),
    html("td", {}, RESULTS[game.result] ?? "none"),
    html("td", {}, game.stores.join("–")),
    html("td", {}, game.moves),
    html("td", { class: game.reason === "finished" ? "text faint" : "text bad" }, game.reason),
    html("td", { class: "text faint" }, data.openings[game.opening] || "start"));
}

function showPage(page) {
  const from = page * PAGE_LENGTH;
  const total = list.matching.length;
  const shown = list.matching.slice(from, from + PAGE_LENGTH);
  list.page = page;
  byId("rows").replaceChildren(...shown.map(gameRow));
  byId("matching").textContent = plural(total, "game") + (total > PAGE_LENGTH ? `, showing ${from + 1} to ${from + shown.length}` : "");
  byId("earlier").toggleAttribute("disabled", page === 0);
  byId("later").toggleAttribute("disabled", from + PAGE_LENGTH >= total);
  byId("later").parentElement.hidden = total <= PAGE_LENGTH;
}

const chosenFilter = () => new URLSearchParams([...new FormData(filter)].flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));

function applyFilter() {
  const chosen = Object.fromEntries(chosenFilter());
  list.matching = games.filter((game) => matches(game, chosen));
  showPage(0);
}

const listedBots = [...new Set(games.flatMap((game) => game.bots))];
listedBots.sort((a, b) => data.bots[a].localeCompare(data.bots[b], undefined, { numeric: true }));
for (const select of [fields.bot, fields.against]) {
  select.append(...listedBots.map((bot) => html("option", { value: bot }, data.bots[bot])));
}
fields.reason.append(...[...new Set(games.map((game) => game.reason))].sort().map((reason) => html("option", {}, reason)));
fields.replay.parentElement.hidden = Object.keys(data.replays).length === games.length;

filter.addEventListener("change", () => {
  history.replaceState(null, "", `#${chosenFilter().toString() || "games"}`);
  applyFilter();
});
byId("earlier").addEventListener("click", () => showPage(list.page - 1));
byId("later").addEventListener("click", () => showPage(list.page + 1));
showPage(0);

onAddress((address) => {
  if (!Object.keys(fields).some((name) => address.has(name))) return;
  for (const select of filter.querySelectorAll("select")) select.value = address.get(select.name) ?? "";
  filter.querySelector("input").checked = address.has("replay");
  applyFilter();
  byId("games").scrollIntoView();
  fields.bot.focus({ preventScroll: true });
});
