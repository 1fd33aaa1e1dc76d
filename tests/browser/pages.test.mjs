// Run by tests/cli/page.rs, which plays the tournaments and names their folder in PAGES.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
after(() => browser.close());

/** Runs `check` on a page, which must log no error, open no dialog and ask for nothing but itself. */
function onPage(name, path, check, options = {}) {
  test(name, async () => {
    const [page, address, faults] = [await browser.newPage(options), `file://${process.env.PAGES}${path}`, []];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => address.startsWith(request.url()) || faults.push(request.url()));
    await page.goto(address);
    await check(page);
    assert.deepEqual(faults, []);
    assert.equal(await page.locator("img").count(), 0);
    await page.close();
  });
}

const column = (page, rows, number) => page.locator(`${rows} tr:not(.divider) td:nth-child(${number})`).allTextContents();
const seedsShown = (page) => page.$$eval("#board g", (holes) => holes.map((hole) => hole.querySelectorAll(".seed").length));
const recorded = readFileSync(`${process.env.PAGES}small/games.csv`, "utf8").trim().split("\n").slice(1).map((line) => line.split(","));

onPage("the standings sort by any column, and names stay text", "small/report.html", async (page) => {
  const ranked = await column(page, "#standings", 2);
  assert.ok(ranked.includes(HOSTILE));
  await page.click("#standings th:has-text('Forfeits') button");
  assert.equal((await column(page, "#standings", 2))[0], "quitter");
  await page.click("#standings th:has-text('Elo') button");
  assert.deepEqual(await column(page, "#standings", 2), ranked);
  await page.keyboard.press("Enter");
  assert.deepEqual(await column(page, "#standings", 2), ranked.toReversed());
});

onPage("a cell of the crosstable leads to its games, and the filter narrows them", "small/report.html", async (page) => {
  const [best, second] = await column(page, "#standings", 2);
  await page.locator(".cross a").first().press("Enter");
  await page.waitForSelector("#matching:text-is('8 games')");
  assert.deepEqual(new Set(await column(page, "#rows", 2)), new Set([best, second]));
  await page.selectOption("[name=bot]", { label: "quitter" });
  await page.selectOption("[name=against]", "");
  await page.selectOption("[name=reason]", "crash");
  const crashes = recorded.filter((game) => game[7] === "crash").length;
  assert.equal(await page.textContent("#matching"), `${crashes} games`);
  await page.locator("#rows a").first().click();
  await page.waitForSelector("#evidence:has-text('exited with status 1')");
});

onPage("every replay ends on the recorded stores, and keeps its seeds", "small/report.html", async (page) => {
  assert.equal(recorded.length, 48);
  assert.ok(recorded.some((game) => game[9].includes("swap")));
  for (const [number, , , , , firstStore, secondStore, , , moves] of recorded) {
    await page.evaluate((hash) => { location.hash = hash; }, `game=${number}`);
    await page.waitForSelector(`#replay-title:has-text('Game ${number}:')`);
    for (const move of moves.split(" ")) {
      await page.keyboard.press("ArrowRight");
      assert.match(await page.textContent("#deed"), move === "swap" ? /swaps sides/ : new RegExp(`sows pit ${move}\\b`));
    }
    const seeds = await seedsShown(page);
    const stores = moves.includes("swap") ? [seeds[9], seeds[4]] : [seeds[4], seeds[9]];
    assert.deepEqual([...stores, seeds.reduce((a, b) => a + b)], [Number(firstStore), Number(secondStore), 40]);
  }
}, { reducedMotion: "reduce" });

onPage("the animation drops seeds where the referee put them", "small/report.html#game=1", async (page) => {
  const mismatches = await page.evaluate(async () => {
    const { replays } = JSON.parse(document.getElementById("data").textContent);
    const shown = () => [...document.querySelectorAll("#board .count")].map((count) => Number(count.textContent)).join();
    const [found, timers] = [{ checked: 0, wrong: [] }, []];
    window.setTimeout = (next, _, ...values) => timers.push(() => next(...values));
    for (const [number, { steps }] of Object.entries(replays)) {
      await new Promise((resolve) => { addEventListener("hashchange", resolve, { once: true }); location.hash = `game=${number}`; });
      steps.slice(1, -1).forEach((step, index) => {
        document.getElementById("forward").click();
        // The last timer shows the referee's board; just before it, all the seeds have been dropped.
        let dropped = shown();
        while (timers.length > 0) {
          dropped = shown();
          timers.shift()();
        }
        found.checked += 1;
        if (!step.c && dropped !== step.b.join()) found.wrong.push(`game ${number}, move ${index + 1}`);
      });
    }
    return found;
  });
  assert.deepEqual(mismatches.wrong, []);
  assert.ok(mismatches.checked > 300);
});

onPage("a link opens its move, with the comment as text and the mistakes marked", "small/report.html#game=1&move=1", async (page) => {
  assert.match(await page.textContent("#remark"), /<\/script><img src=x onerror=alert\(1\)>.* SECRET-COMMENT/);
  await page.locator("#moves .mistake").first().click();
  await page.waitForSelector("#grade:has-text('was better')");
  assert.ok((await page.locator("#plot .mistake").count()) > 0);
  await page.keyboard.press("End");
  await page.keyboard.press("Escape");
  await page.waitForSelector("#replay", { state: "hidden" });
});

onPage("a large report says what it leaves out, and how to get it", "large/report.html", async (page) => {
  assert.match(await page.textContent("#games .note"), /108,900 games.*arena replay/s);
  await page.locator("#rows a.faint").first().click();
  await page.waitForSelector("#evidence:has-text('--html game.html')");
});

for (const path of ["small/report.html", "study/report.html", "course/public/index.html", "course/feedback/s1002.html", "course/feedback/s1005.html"]) {
  onPage(`${path} fits a phone`, path, async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  }, { viewport: { width: 390, height: 800 }, colorScheme: "dark" });
}
