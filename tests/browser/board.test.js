// Plays both games in Chromium with real clicks and keys. scripts/test-browser runs this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { DESKTOP, launch, PHONE } from "./browser.js";

const { EVOPLY, SCREENSHOTS } = process.env;

let server, url, browser;

/** Starts the server, or restarts it on the same port. */
async function serve(...args) {
  if (server?.kill()) await once(server, "exit");
  server = spawn(EVOPLY, ["play", "--port", url ? new URL(url).port : "0", ...args], { stdio: ["ignore", "pipe", "inherit"] });
  [url] = await once(createInterface(server.stdout), "line");
}

before(async () => {
  await serve();
  browser = await launch();
});

after(async () => {
  server?.kill();
  await browser?.close();
});

/** A page as a person uses it. Points are found from the drawing, not from the page's own code. */
class Visitor {
  static async visit(t, options) {
    const visitor = new Visitor();
    const page = (visitor.page = await browser.newPage({ locale: "en-GB", ...options }));
    visitor.touches = Boolean(options.hasTouch);
    const problems = [];
    page.on("dialog", (dialog) => {
      visitor.questions.push(dialog.message());
      return visitor.agrees ? dialog.accept() : dialog.dismiss();
    });
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
    t.after(async () => {
      await page.close();
      assert.deepEqual(problems, []);
    });
    await page.goto(url);
    await visitor.reach(0);
    return visitor;
  }

  agrees = true;
  questions = [];

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector("body[aria-busy=false][data-ply]");
    await this.do("click", "#files summary");
  }

  settle = () => this.page.waitForSelector("body[aria-busy=false]");
  reach = (ply) => this.page.waitForSelector(`body[aria-busy=false][data-ply="${ply}"]`);
  text = (id) => this.page.textContent(`#${id}`);
  count = (selector) => this.page.locator(selector).count();
  ply = async () => Number(await this.page.getAttribute("body", "data-ply"));

  async do(action, ...args) {
    await this.page[action](...args);
    await this.settle();
  }

  async keys(...keys) {
    for (const key of keys) await this.do("press", "#board", key);
  }

  /** Clicks at a share of the way across and down the area that some shapes cover. */
  async clickWithin(selector, across, down) {
    const { x, y } = await this.page.$$eval(selector, (shapes, shares) => {
      const board = document.getElementById("board");
      board.scrollIntoView({ block: "nearest" });
      const [first, last] = [shapes[0], shapes.at(-1)].map((shape) => shape.getBoundingClientRect());
      const inset = shapes.length > 1 ? first.width / 2 : (first.width * 9) / 818;
      const [left, right, top, bottom] = [first.left + inset, last.right - inset, first.top + inset, last.bottom - inset];
      return { x: left + (right - left) * shares[0], y: top + (bottom - top) * shares[1] };
    }, [across, down]);
    await (this.touches ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await this.settle();
  }

  /** `off` is how far beside the point to click, in squares. */
  point(name, off = 0) {
    return this.clickWithin("#board .frame", ("abcdefghi".indexOf(name[0]) + off) / 8, (9 - name[1] + off) / 9);
  }

  async move(...moves) {
    for (const move of moves) {
      await this.point(move.slice(0, 2));
      await this.point(move.slice(2));
    }
  }

  edge(name, size, off = 0) {
    const [across, up] = name[2] === "h" ? [0.5, 0] : [0, 0.5];
    const [col, row] = ["abcdef".indexOf(name[0]) + across, size + 1 - name[1] - up];
    return this.clickWithin("#board .dot", (col + off) / size, (row + off) / size);
  }

  async save() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.do("click", "#save")]);
    return readFile(await download.path(), "utf8");
  }

  load = (input, name, text) => this.do("setInputFiles", input, { name, mimeType: "text/plain", buffer: Buffer.from(text) });

  async shoot(name) {
    const overflow = await this.page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(overflow <= 0, `the page is ${overflow}px too wide`);
    const options = { animations: "disabled", fullPage: this.touches };
    if (SCREENSHOTS) await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), ...options });
  }
}

test("Xiangqi against the engine", async (t) => {
  const visitor = await Visitor.visit(t, DESKTOP);
  await visitor.do("selectOption", "#level-1", "casual");
  await visitor.point("h2", 0.4);
  assert.equal(await visitor.count("#board .legal"), 12);
  await visitor.point("g3", 0);
  assert.equal(await visitor.count("#board .legal"), 1, "another piece of one's own is picked up");
  await visitor.point("f4");
  assert.match(await visitor.text("notice"), /not legal/);
  assert.equal(await visitor.ply(), 0);

  await visitor.point("h2");
  await visitor.point("e2", -0.4);
  await visitor.reach(2);
  assert.equal(await visitor.count("[data-point=e2][data-kind=cannon]"), 1);
  assert.equal(await visitor.count("#board .last"), 2);
  await visitor.do("click", "#undo");
  assert.deepEqual([await visitor.ply(), await visitor.count("[data-point=e2]")], [0, 0]);
  await visitor.do("click", "#redo");
  await visitor.page.reload();
  await visitor.reach(2);

  // A fixed opening, so that what follows does not depend on the engine's taste.
  await visitor.do("click", "#new");
  await visitor.do("check", "[value=both]");
  await visitor.move("h2e2", "h9g7", "h0g2", "i9h9", "i0h0", "b9c7");
  await visitor.do("check", "[value=first]");
  await visitor.do("click", "#hint");
  await visitor.page.waitForSelector("#board .hint", { state: "attached" });
  await visitor.point("b2");
  await visitor.shoot("xiangqi");
  await visitor.do("click", "#terms button");
  assert.ok((await visitor.count("#terms .term")) > 0);

  // While the engine thinks for five seconds, the page goes on, and undo calls the search off.
  await visitor.do("uncheck", "#book");
  await visitor.do("selectOption", "#level-1", "strongest");
  await visitor.move("a0a1");
  assert.match(await visitor.text("status"), /thinking/);
  await visitor.do("click", "#flip");
  assert.match(await visitor.text("near-seat"), /Black/);
  await visitor.do("click", "#undo");
  assert.deepEqual([await visitor.ply(), await visitor.text("status")], [6, "Red to move"]);
});

test("Xiangqi to checkmate on a phone, in Chinese", async (t) => {
  const visitor = await Visitor.visit(t, { ...PHONE, locale: "zh-CN" });
  await visitor.do("check", "[value=both]");
  await visitor.move("h2e2", "a9a8", "e2e6", "a8a9", "b2b4", "a9a8", "b4e4");
  assert.equal(await visitor.text("status"), "红方胜：将死");
  assert.equal(await visitor.count("#board .check"), 1);
  await visitor.do("click", "#files summary");
  await visitor.shoot("xiangqi-phone");

  const record = await visitor.save();
  assert.match(record, /4\. 炮八平五\n1-0/);
  await visitor.do("click", "#new");
  await visitor.load("#record-file", "a.pgn", `[Red "<i>Ann</i>"]\n${record}`);
  await visitor.reach(7);
  assert.match(await visitor.text("near-seat"), /<i>Ann<\/i>/);
  await visitor.load("#weights-file", "bad.json", '{"weights": {"nonsense": 1}}');
  assert.match(await visitor.text("notice"), /nonsense/);
  await visitor.load("#weights-file", "mine.json", '{"weights": {"tempo": 33}}');
  assert.match(await visitor.text("compared"), /mine\.json/);
  await visitor.do("click", "#language");
  assert.equal(await visitor.text("status"), "Red wins: checkmate");
});

test("both boards by keyboard", async (t) => {
  const visitor = await Visitor.visit(t, DESKTOP);
  await visitor.do("check", "[value=both]");
  await visitor.keys("ArrowUp", "Enter", "ArrowUp", "Enter");
  assert.match(await visitor.text("moves"), /P5\+1/);
  await visitor.keys("u");
  assert.equal(await visitor.ply(), 0);
  await visitor.do("selectOption", "#game", "dots:5x5");
  await visitor.keys("Enter", "ArrowRight", "Enter");
  assert.deepEqual([await visitor.count(".drawn[data-edge$=h]"), await visitor.count(".drawn[data-edge$=v]")], [1, 1]);
});

test("Dots and Boxes to the last box", async (t) => {
  const visitor = await Visitor.visit(t, { ...DESKTOP, colorScheme: "dark" });
  await visitor.do("selectOption", "#game", "dots:3x3");
  await visitor.do("selectOption", "#level-1", "casual");
  await visitor.edge("b2h", 3, 0.2);
  await visitor.reach(2);
  assert.equal(await visitor.count(".drawn.side-0[data-edge=b2h]"), 1);
  await visitor.edge("b2h", 3);
  assert.match(await visitor.text("notice"), /already drawn/);
  await visitor.do("click", "#undo");
  assert.equal(await visitor.count(".drawn"), 0);

  for (;;) {
    const status = visitor.page.locator("#status", { hasText: /Red to move|wins/ });
    if (/wins/.test(await status.textContent())) break;
    await visitor.edge(await visitor.page.getAttribute(".free", "data-edge"), 3, -0.15);
  }
  const scores = (await visitor.page.locator(".score").allTextContents()).map(Number);
  assert.deepEqual([await visitor.count(".box.side-1"), await visitor.count(".box.side-0")], scores);
  assert.deepEqual([await visitor.ply(), scores[0] + scores[1]], [24, 9]);
  await visitor.shoot("dots");
  await visitor.do("click", "#files summary");
  assert.equal(JSON.parse(await visitor.save()).BScore, scores[0]);
});

test("watching two engines on a phone", async (t) => {
  const visitor = await Visitor.visit(t, PHONE);
  await visitor.do("selectOption", "#game", "dots:5x5");
  await visitor.do("check", "[value=watch]");
  await visitor.page.waitForFunction(() => document.body.dataset.ply >= 5);
  await visitor.do("click", "#pause");
  assert.equal(await visitor.text("pause"), "Play on");
  assert.match(await visitor.text("status"), /to move/);
  await visitor.shoot("dots-phone");
});

const RECORD = '[Event "Cup"]\n[Red "Ann"]\n[Black "Bob"]\n[Result "0-1"]\n\n1. h2e2 h9g7 2. h0g2 0-1';

test("Save writes what is on the board, and who played it", async (t) => {
  const visitor = await Visitor.visit(t, DESKTOP);
  await visitor.do("click", "#files summary");
  await visitor.do("check", "[value=both]");
  await visitor.move("h2e2", "a9a8", "e2e6", "a8a9", "b2b4", "a9a8", "b4e4");
  await visitor.do("click", "#undo");
  assert.match(await visitor.save(), /\[Result "\*"\][^]*\n3\. \S+ \S+\n\*/);
  await visitor.move("a0a1");
  assert.deepEqual(visitor.questions, [], "what Undo took back needs no question");

  await visitor.do("selectOption", "#game", "dots:3x3");
  await visitor.do("check", "[value=first]");
  await visitor.do("selectOption", "#level-1", "novice");
  await visitor.edge("a1h", 3);
  await visitor.reach(2);
  await visitor.do("check", "[value=both]");
  await visitor.edge(await visitor.page.getAttribute(".free", "data-edge"), 3);
  await visitor.do("click", "#undo");
  const { R, B, game } = JSON.parse(await visitor.save());
  assert.deepEqual([R, B, game.length], ["You", "evoply Novice · depth 1 · Shipped", 2]);
});

test("a loaded record is kept until the player gives it up", async (t) => {
  const visitor = await Visitor.visit(t, DESKTOP);
  await visitor.do("selectOption", "#level-1", "novice");
  await visitor.load("#record-file", "a.pgn", RECORD);
  await visitor.reach(3);
  await visitor.reload();
  assert.equal(await visitor.text("status"), "Black wins: as recorded");
  assert.match(await visitor.save(), /"Cup"[^]*"Ann"[^]*"Bob"[^]*"0-1"/);
  await visitor.shoot("record");

  visitor.agrees = false;
  await visitor.do("selectOption", "#game", "dots:3x3");
  assert.equal(await visitor.page.inputValue("#game"), "xiangqi");
  await visitor.do("click", "#undo");
  await visitor.move("a0a1");
  await visitor.do("click", "#undo");
  assert.match(await visitor.text("status"), /paused/);
  await visitor.do("click", "#pause");
  assert.deepEqual([visitor.questions.length, await visitor.ply(), await visitor.count("#moves button")], [3, 1, 3]);
  assert.match(await visitor.save(), /"Ann"[^]*\[Result "\*"\]/);

  visitor.agrees = true;
  await visitor.do("click", "#pause");
  await visitor.reach(2);
  assert.match(await visitor.save(), /"Cup"[^]*"Bob → evoply Novice/);
  await visitor.do("click", "#new");
  await visitor.move("h2e2");
  await visitor.reach(2);
  visitor.agrees = false;
  await visitor.do("click", "#new");
  await visitor.load("#record-file", "a.pgn", RECORD);
  assert.equal(await visitor.ply(), 2, "unsaved moves stay");
});

test("a reload keeps the weights, and pauses two engines", async (t) => {
  const visitor = await Visitor.visit(t, DESKTOP);
  await visitor.load("#weights-file", "mine.json", '{"weights": {"tempo": 33}}');
  await visitor.page.waitForSelector("#compared option:nth-child(3)", { state: "attached" });
  await visitor.do("check", "[value=watch]");
  await visitor.do("selectOption", "#weights-0", { label: "Hand-set" });
  await visitor.do("selectOption", "#weights-1", { label: "mine.json" });
  await visitor.reload();
  assert.match(await visitor.text("near-seat"), /Hand-set/);
  assert.match(await visitor.text("far-seat"), /mine\.json/);
  assert.equal(await visitor.text("pause"), "Play on");
});

test("loading on a phone, in Chinese", async (t) => {
  const visitor = await Visitor.visit(t, { ...PHONE, locale: "zh-CN" });
  await visitor.do("click", "#files summary");
  await visitor.page.locator("#load").scrollIntoViewIfNeeded();
  await visitor.load("#record-file", "bad.pgn", "1. 炮二平五 车9进5");
  await visitor.page.waitForFunction(() => {
    const { top, bottom } = document.querySelector("#notice.error")?.getBoundingClientRect() ?? {};
    return top >= 0 && bottom <= innerHeight;
  });
  assert.equal(await visitor.text("notice"), "文件未能载入： 第 1 局，黑方第 1 回合，第 1 行，“车9进5”不是合法的着法。");
  await visitor.shoot("error-phone");
  await visitor.load("#record-file", "dots.txt", '{"Size": "2x3", "game": "r(a1,h);b(a2,h);r(a1,v)"}');
  await visitor.reach(3);
  assert.equal(await visitor.page.inputValue("#game"), "dots:2x3");
  await visitor.do("click", "#language");
  assert.match(await visitor.text("terms"), /won or on offer/);
  await visitor.shoot("offer-phone");
  await visitor.load("#record-file", "bad.pgn", "1. h2e2 what");
  await visitor.page.waitForSelector("#notice.error");
  assert.doesNotMatch(await visitor.text("notice"), /--/);
});

test("moves that Redo brings back after a Save are unsaved", async (t) => {
  const visitor = await Visitor.visit(t, DESKTOP);
  await visitor.do("click", "#files summary");
  await visitor.do("check", "[value=both]");
  await visitor.move("h2e2", "h9g7", "h0g2");
  await visitor.do("click", "#undo");
  await visitor.save();
  await visitor.do("click", "#redo");
  await visitor.reload();
  visitor.agrees = false;
  await visitor.do("click", "#new");
  assert.deepEqual([visitor.questions.length, await visitor.ply()], [1, 3]);

  await visitor.save();
  await visitor.do("click", "#undo");
  await visitor.move("a0a1");
  await visitor.do("click", "#new");
  assert.equal(visitor.questions.length, 2, "as many moves as were saved, but others");
  await visitor.save();
  await visitor.do("click", "#new");
  assert.deepEqual([visitor.questions.length, await visitor.ply()], [2, 0]);
});

test("a reload keeps the game whatever weights a restarted server offers", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "evoply-"));
  t.after(() => serve().then(() => rm(folder, { recursive: true })));
  const [one, two] = ["one.json", "two.json"].map((name) => join(folder, name));
  for (const file of [one, two]) await writeFile(file, '{"game": "xiangqi", "weights": {"tempo": 33}}');
  const visitor = await Visitor.visit(t, DESKTOP);
  const state = async () => [await visitor.ply(), await visitor.page.locator("#compared :checked").textContent()];
  await serve("--weights", one);
  await visitor.reload();
  assert.deepEqual(await state(), [0, one], "an untouched board opens with the new weights");
  await visitor.do("check", "[value=both]");
  await visitor.move("h2e2", "h9g7");

  await serve("--weights", two, "--weights", one);
  await visitor.reload();
  assert.deepEqual(await state(), [2, one]);
  await serve("--game", "dots");
  await visitor.reload();
  assert.deepEqual(await state(), [2, "Shipped"]);
  assert.match(await visitor.text("notice"), /no longer offers .*one\.json/);
});

test("a request that fails during a reload loses nothing", async (t) => {
  const visitor = await Visitor.visit(t, PHONE);
  await visitor.do("check", "[value=both]");
  await visitor.move("h2e2", "h9g7");
  for (const request of ["setup", "view"]) {
    await visitor.page.route(`**/api/${request}`, (route) => route.abort(), { times: 1 });
    await visitor.page.reload();
    await visitor.page.waitForSelector("#status:has-text('your game is kept')");
    await visitor.shoot("failed-phone");
    await visitor.reload();
    assert.equal(await visitor.ply(), 2);
  }
});

test("no button moves under a double tap", async (t) => {
  const visitor = await Visitor.visit(t, PHONE);
  await visitor.load("#record-file", "a.pgn", "1. h2e2 *");
  await visitor.reach(1);
  await visitor.page.locator("#pause").scrollIntoViewIfNeeded();
  const places = () => visitor.page.$$eval("#actions button", (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  const before = await places();
  const { x, y, width, height } = await visitor.page.locator("#pause").boundingBox();
  for (let tap = 0; tap < 2; tap += 1) {
    await visitor.page.touchscreen.tap(x + width / 2, y + height / 2);
    await visitor.settle();
    assert.deepEqual(await places(), before);
  }
  await visitor.reach(2);
  assert.deepEqual([await places(), visitor.questions], [before, []]);
});

/** Red's rook chases a cannon to and fro, and the position stands for the third time after ply 8. */
const CHASE = '[FEN "4k4/9/9/1c7/9/9/9/9/R8/3K5 w"]\n1. a1b1 b6a6 2. b1a1 a6b6 3. a1b1 b6a6 4. b1a1 a6b6';

test("a record goes on past a repetition, and its result stands", async (t) => {
  const visitor = await Visitor.visit(t, DESKTOP);
  await visitor.do("click", "#files summary");
  for (const [ending, status, result] of [
    ["0-1", "Black wins: perpetual chase", "0-1"],
    ["1/2-1/2", "Draw: as recorded", "1/2-1/2"],
    ["*", "Red to move", "*"],
    ["5. d0d1 1-0", "Red to move", "*"],
  ]) {
    await visitor.load("#record-file", "a.pgn", `${CHASE} ${ending}`);
    await visitor.page.waitForSelector(`#collection:has-text("${ending.split(" ").at(-1)}")`);
    await visitor.do("click", "#moves [data-key='8']");
    assert.equal(await visitor.text("status"), status);
    assert.ok((await visitor.save()).includes(`[Result "${result}"]`), ending);
  }
  await visitor.do("click", "#hint");
  await visitor.page.waitForSelector("#board .hint", { state: "attached" });
  await visitor.move("d0d1");
  assert.equal(await visitor.text("status"), "Red wins: as recorded");
});

test("the moves of a record without names are not the player's", async (t) => {
  const visitor = await Visitor.visit(t, DESKTOP);
  await visitor.do("click", "#files summary");
  await visitor.do("selectOption", "#level-1", "novice");
  await visitor.load("#record-file", "a.pgn", "1. h2e2 h9g7 *");
  await visitor.reach(2);
  assert.doesNotMatch(await visitor.save(), /You|evoply/);
  await visitor.move("h0g2");
  await visitor.reach(4);
  assert.match(await visitor.save(), /"\? → You"[^]*"\? → evoply Novice/);

  await visitor.page.fill("#position", "1. b2e2 b9c7");
  await visitor.do("press", "#position", "Enter");
  await visitor.reach(2);
  assert.doesNotMatch(await visitor.save(), /You|evoply/);
});
