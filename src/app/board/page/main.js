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
const KEPT = ["line", "ply", "settings", "source", "authors", "unsaved", "undone", "chosen", "uploads", "paused"];
let storedCollection = null;

function render() {
  const { line, ply } = table;
  document.body.className = line.game.split(":")[0];
  document.body.dataset.ply = ply;
  renderControls(table);
  board.render();
  renderPanel(table);
  renderEvaluation(table);
  renderFiles(table);
  store();
}

function store() {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(Object.fromEntries(KEPT.map((key) => [key, table[key]]))));
    if (storedCollection !== table.collection) sessionStorage.setItem("collection", JSON.stringify(table.collection));
    storedCollection = table.collection;
    window.onbeforeunload = null;
  } catch {
    // The storage is full, so the browser has to ask before a reload.
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

function restore() {
  const { line, ply, ...kept } = JSON.parse(sessionStorage.getItem(storageKey));
  table.uploads = kept.uploads ?? [];
  const collection = JSON.parse(sessionStorage.getItem("collection"));
  return table.show(line, ply, { ...kept, collection, paused: kept.paused || kept.settings.role === "watch" });
}

await table.act(async () => {
  try {
    await restore();
  } catch {
    await table.begin(setup.game ?? setup.games[0]);
  }
});
if (table.view) {
  connectControls(table);
  connectFiles(table);
} else {
  byId("notice").textContent = table.notice.messages[0];
}
