// Loading and saving records, loading weights, and setting up a position.

import { ask, upload } from "./api.js";
import { kindOf } from "./board.js";
import { byId, html, setOptions } from "./dom.js";
import { playerName } from "./panel.js";
import { say } from "./words.js";

/** The games of the last file loaded, and the game whose rules they follow. */
let collection = { game: null, games: [] };

async function showLoaded(table, index) {
  const loaded = collection.games[index];
  await table.show({ game: collection.game, start: loaded.start, moves: loaded.moves }, loaded.moves.length, {
    source: loaded,
    settings: { ...table.settings, role: "both" },
  });
  table.tell(loaded.warnings.join(" "));
}

async function loadRecord(table, file) {
  const { games, errors, more } = await upload("load", table.line.game, file);
  collection = { game: table.line.game, games };
  const label = ({ players, result }, index) => `${index + 1}. ${players.map((name) => name ?? "?").join(" – ")} ${result}`;
  setOptions(byId("collection"), games.map((game, index) => [index, label(game, index)]), 0);
  await showLoaded(table, 0);
  const remarks = [say("loaded", games.length, errors.length), more && say("more"), errors[0], table.notice.text];
  table.tell(remarks.filter(Boolean).join(" "), errors.length > 0);
}

async function loadWeights(table, file) {
  const request = await upload("weights", table.line.game, file);
  const weights = [...table.weights, { label: file.name, request }];
  await table.show(table.line, table.ply, { weights, chosen: table.chosen.with(2, weights.length - 1) });
  table.tell(say("weightsLoaded", file.name));
}

async function saveRecord(table) {
  const today = new Date().toLocaleDateString("sv");
  const names = ["Red", "Black"].map((tag, side) => [tag, (table.isHuman(side) ? "" : "evoply ") + playerName(table, side)]);
  const date = today.replaceAll("-", kindOf(table.line.game).dateSeparator);
  const { text } = await ask("save", {
    line: table.line,
    format: byId("format").value,
    tags: table.source?.tags ?? [["Date", date], ...names],
    result: table.source?.result,
  });
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: `evoply-${today}.${kindOf(table.line.game).extension}` }).click();
  URL.revokeObjectURL(href);
}

export function connectFiles(table) {
  for (const [button, input, load] of [["load", "record-file", loadRecord], ["upload", "weights-file", loadWeights]]) {
    byId(button).addEventListener("click", () => byId(input).click());
    byId(input).addEventListener("change", async ({ target }) => {
      const [file] = target.files;
      if (file) await table.act(() => load(table, file));
      target.value = "";
    });
  }
  byId("collection").addEventListener("change", ({ target }) => table.act(() => showLoaded(table, target.value)));
  byId("save").addEventListener("click", () => table.act(() => saveRecord(table)));
  byId("set-up").addEventListener("submit", (event) => {
    event.preventDefault();
    const start = byId("position").value;
    table.act(() => table.begin(start));
  });
}

export function renderFiles(table) {
  setOptions(byId("format"), kindOf(table.line.game).formats.map((format) => [format, say(format)]));
  byId("collection").hidden = collection.game !== table.line.game || collection.games.length < 2;
  if (document.activeElement !== byId("position")) byId("position").value = table.view.position;
}
