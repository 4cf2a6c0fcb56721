// Starts the page.

import * as api from "./api.js";
import { Board } from "./board.js";
import { connectControls, renderControls, translate } from "./controls.js";
import { byId } from "./dom.js";
import { renderEvaluation } from "./evaluation.js";
import { connectFiles, renderFiles } from "./files.js";
import { renderPanel } from "./panel.js";
import { forget, restore, store } from "./storage.js";
import { GameTable } from "./table.js";
import { say } from "./words.js";

const table = new GameTable(render);
const board = new Board(table);

function render() {
  const { line, ply } = table;
  document.body.className = line.game.split(":")[0];
  document.body.dataset.ply = ply;
  renderControls(table);
  board.render();
  renderPanel(table);
  renderEvaluation(table);
  renderFiles(table);
  store(table);
}

/** The stored game stays as it is until the player gives it up. */
function showFailure() {
  translate();
  document.body.className = "failed";
  byId("status").textContent = say("notStarted");
  byId("notice").textContent = table.notice.messages[0];
  byId("new").addEventListener("click", () => {
    if (!confirm(say("askReplace"))) return;
    forget();
    location.reload();
  });
}

await table.act(async () => {
  table.setup = await api.setup();
  if (!(await restore(table))) await table.begin(table.setup.game ?? table.setup.games[0]);
});
if (table.view) {
  connectControls(table);
  connectFiles(table);
} else {
  showFailure();
}
