// Starts the page, and keeps the game through a reload.

import * as api from "./api.js";
import { Board } from "./board.js";
import { connectControls, renderControls } from "./controls.js";
import { byId } from "./dom.js";
import { renderEvaluation } from "./evaluation.js";
import { connectFiles, renderFiles } from "./files.js";
import { renderPanel } from "./panel.js";
import { Table } from "./table.js";

const setup = await api.setup();
const table = new Table(setup, render);
const board = new Board(table);
/** A server started with other arguments starts afresh. */
const storageKey = JSON.stringify(setup);

function render() {
  const { line, ply, settings } = table;
  document.body.className = line.game.split(":")[0];
  document.body.dataset.ply = ply;
  renderControls(table);
  board.render();
  renderPanel(table);
  renderEvaluation(table);
  renderFiles(table);
  sessionStorage.setItem(storageKey, JSON.stringify({ line, ply, settings }));
}

async function restore() {
  const { line, ply, settings } = JSON.parse(sessionStorage.getItem(storageKey));
  Object.assign(table.settings, settings);
  await table.open(line.game, line.start, line.moves, ply);
  if (ply < line.moves.length) await table.goTo(ply);
}

await table.act(() => restore().catch(() => table.open(setup.game ?? setup.games[0])));
if (table.view) {
  connectControls(table);
  connectFiles(table);
} else {
  byId("notice").textContent = table.notice.text;
}
