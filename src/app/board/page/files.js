// Loading and saving records, loading weights, and setting up a position.

import { ask, upload } from "./api.js";
import { kindOf } from "./board.js";
import { byId, html, setOptions } from "./dom.js";
import { playerName } from "./panel.js";
import { say } from "./words.js";

/** Its moves are its own players', whether it names them or not. */
function openRecord(table, game, { start, moves, ...source }, changes) {
  return table.open({ game, start, moves }, { source, authors: moves.map(() => ({ isRecorded: true })), ...changes });
}

/** The engine keeps its seat, and waits. */
function showLoaded(table, collection, index) {
  const record = { ...collection.games[index], index };
  return openRecord(table, collection.game, record, { collection, savedPlies: record.moves.length, paused: true });
}

async function loadRecord(table, file) {
  const { game, games, errors, more } = await upload("load", table.line.game, file);
  if (!(await showLoaded(table, { game, games }, 0))) return;
  const remarks = [say("loaded", games.length, errors.length), more && say("more")];
  table.tell(remarks.filter(Boolean).join(" "), errors.length > 0, [...errors.slice(0, 3), ...games[0].warnings]);
}

async function loadWeights(table, file) {
  const { game, text } = await upload("weights", table.line.game, file);
  table.uploads.push({ game, label: file.name, request: { text } });
  if (game !== table.line.game && !(await table.begin(game))) return;
  await table.show(table.line, table.ply, { chosen: table.chosen.with(2, table.weights.length - 1) });
  table.tell(say("weightsLoaded", file.name));
}

async function setUp(table, text) {
  const { game, games } = await upload("load", table.line.game, new Blob([text.trim() || "startpos"]));
  const [record] = games;
  const changes = record.moves.length > 0 ? { paused: record.result !== "*" } : { source: null };
  if (await openRecord(table, game, record, { ...changes, savedPlies: -1 })) table.tell("", false, record.warnings);
}

/** Saves what is on the board. */
async function saveRecord(table) {
  const { source, recordedResult, line, ply, view } = table;
  const today = new Date().toLocaleDateString("sv");
  const date = today.replaceAll("-", kindOf(line.game).dateSeparator);
  const names = ["Red", "Black"].map((tag, side) => [tag, playerName(table, side, false)]);
  const stillHolds = ([tag]) => !/^(red|white|black|blue)$/i.test(tag) && (recordedResult || !/^termination$/i.test(tag));
  const tags = [...(source?.tags.filter(stillHolds) ?? [["Date", date]]), ...names.filter(([, name]) => name)];
  const result = recordedResult ?? view.result;
  const { text } = await ask("save", { line: table.played, format: byId("format").value, tags, result });
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: `evoply-${today}.${kindOf(line.game).extension}` }).click();
  URL.revokeObjectURL(href);
  table.savedPlies = Math.max(table.savedPlies, ply);
}

export function connectFiles(table) {
  // These controls are far from the notice, above all on a phone.
  const report = async (failure, action) => {
    await table.act(() => action().catch((error) => Promise.reject(Object.assign(error, { heading: say(failure) }))));
    if (byId("notice").textContent) byId("notice").scrollIntoView({ block: "nearest" });
  };
  for (const [button, input, load] of [["load", "record-file", loadRecord], ["upload", "weights-file", loadWeights]]) {
    byId(button).addEventListener("click", () => byId(input).click());
    byId(input).addEventListener("change", async ({ target }) => {
      const [file] = target.files;
      if (file) await report("notLoaded", () => load(table, file));
      target.value = "";
    });
  }
  byId("collection").addEventListener("change", ({ target: { value } }) =>
    report("notLoaded", async () => {
      if (await showLoaded(table, table.collection, value)) table.tell("", false, table.source.warnings);
    }),
  );
  byId("save").addEventListener("click", () => report("notSaved", () => saveRecord(table)));
  byId("set-up").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = byId("position").value;
    report("notSetUp", () => setUp(table, text));
  });
}

export function renderFiles(table) {
  setOptions(byId("format"), kindOf(table.line.game).formats.map((format) => [format, say(format)]));
  const label = ({ players, result }, index) => [index, `${index + 1}. ${players.map((name) => name ?? "?").join(" – ")} ${result}`];
  setOptions(byId("collection"), table.collection?.games.map(label) ?? [], (table.source?.result && table.source.index) ?? "");
  byId("collection").hidden = !table.collection;
  // What the player typed stays until the position changes.
  const input = byId("position");
  if (input.dataset.shown !== table.view.position && document.activeElement !== input) {
    input.value = input.dataset.shown = table.view.position;
  }
}
