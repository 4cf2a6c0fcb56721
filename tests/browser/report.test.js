// Opens each kind of report at a phone's width. scripts/test-browser runs this.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { launch, PHONE } from "./browser.js";

const { EVOPLY, SCREENSHOTS } = process.env;
const CONFIG = `game = "dots:3x3"
games = 200
weights.start = "zero"
sparring.depth = 1
curve = { points = 2, games = 8 }
verdict.games = 20`;
const PAGES = {
  run: ["tune c.toml --out run", "explain run --games 100"],
  overlay: ["tune c.toml --out one", "tune c.toml --seed 2 --out two", "report one two --lang zh"],
  study: ["compare c.toml --optimisers ga,spsa --seeds 2 --out study"],
  match: ["match --game dots:3x3 greedy random --sprt 0,20 --out match"],
  cup: ["tournament --game dots:3x3 greedy random alphabeta:depth=1 uct:playouts=10 --pairs 3 --out cup"],
  experiment: ["experiment e.toml --games 8 --out experiment"],
};
const EXPERIMENT = `game = "dots:3x3"
match = [{ a = "alphabeta", b = "greedy", depth = [1, 2] }]`;
// Each is far too long to finish.
const ENDLESS = {
  run: "tune c.toml --games 1000000",
  study: "compare c.toml --optimisers ga,spsa --games 1000000",
  match: "match --game dots greedy random --pairs 10000000",
  cup: "tournament --game dots greedy random alphabeta:depth=1 --pairs 10000000",
  experiment: "experiment e.toml --games 10000000",
};

const folder = mkdtempSync(join(tmpdir(), "evoply-"));
let browser;

before(async () => {
  writeFileSync(join(folder, "c.toml"), CONFIG);
  writeFileSync(join(folder, "e.toml"), EXPERIMENT);
  browser = await launch();
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

for (const [name, commands] of Object.entries(PAGES)) {
  test(`a phone shows all of the report: ${name}`, async (t) => {
    for (const command of commands) execFileSync(EVOPLY, command.split(" "), { cwd: folder, stdio: "pipe" });
    const page = await browser.newPage(PHONE);
    t.after(() => page.close());
    await page.goto(pathToFileURL(join(folder, name, "report.html")).href);
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `report-${name}.png`), fullPage: true });

    assert.equal(await page.getAttribute("header", "data-state"), "finished");
    const boxes = (selector) => page.$$eval(selector, (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    const { width } = PHONE.viewport;
    const letters = (await boxes(".chart text")).filter(({ height }) => height > 0);
    const sizes = letters.map((box) => box.height).sort((a, b) => a - b);
    assert.ok(sizes[sizes.length >> 1] >= 10, "the charts' text is legible");
    assert.deepEqual((await boxes(".chart svg, th, td, dd")).filter(({ right }) => right > width), []);
    if (name === "run") assert.ok(Math.max(...(await boxes(".bar")).map((bar) => bar.width)) > width / 2);
  });
}

for (const [name, command] of Object.entries(ENDLESS)) {
  test(`the page says that work is going on, and after a kill that it has stopped: ${name}`, async (t) => {
    const out = `endless-${name}`;
    const child = spawn(EVOPLY, [...command.split(" "), "--threads", "1", "--out", out], { cwd: folder, stdio: "ignore" });
    const [page, path] = [await browser.newPage(), join(folder, out, "report.html")];
    t.after(() => child.kill("SIGKILL"));
    t.after(() => page.close());
    while (!existsSync(path) && child.exitCode === null) await setTimeout(50);
    const says = async (state, words) => {
      await page.goto(pathToFileURL(path).href);
      assert.equal(await page.getAttribute("header", "data-state"), state);
      assert.match(await page.innerText("h1"), /^(Unfinished|No verdict yet)/);
      assert.match(await page.innerText("header"), words);
    };
    await says("going", /As of .*, work was going on/);
    child.kill("SIGKILL");
    await once(child, "exit");
    execFileSync(EVOPLY, ["report", out], { cwd: folder });
    await says("stopped", /It has stopped/);
  });
}
