// Opens each kind of report at a phone's width. scripts/test-browser runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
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
};

const folder = mkdtempSync(join(tmpdir(), "evoply-"));
let browser;

before(async () => {
  writeFileSync(join(folder, "c.toml"), CONFIG);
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

    const boxes = (selector) => page.$$eval(selector, (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    const { width } = PHONE.viewport;
    const letters = (await boxes(".chart text")).filter(({ height }) => height > 0);
    const sizes = letters.map((box) => box.height).sort((a, b) => a - b);
    assert.ok(sizes[sizes.length >> 1] >= 10, "the charts' text is legible");
    assert.deepEqual((await boxes(".chart svg, th, td, dd")).filter(({ right }) => right > width), []);
    if (name === "run") assert.ok(Math.max(...(await boxes(".bar")).map((bar) => bar.width)) > width / 2);
  });
}
