// Keeps the table through a reload, also if the server was restarted with other arguments.

import { say } from "./words.js";

const KEPT = ["setup", "line", "ply", "settings", "source", "authors", "savedPlies", "undone", "chosen", "uploads", "paused"];
let storedCollection = null;

export function store(table) {
  try {
    sessionStorage.setItem("table", JSON.stringify(Object.fromEntries(KEPT.map((key) => [key, table[key]]))));
    if (storedCollection !== table.collection) sessionStorage.setItem("collection", JSON.stringify(table.collection));
    storedCollection = table.collection;
    window.onbeforeunload = null;
  } catch {
    // The storage is full, so the browser has to ask before a reload.
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

export const forget = () => sessionStorage.clear();

const areEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Tells whether there was a game to go on with. An untouched board opens as a restarted server asks. */
export async function restore(table) {
  const [stored, collection] = ["table", "collection"].map((key) => JSON.parse(sessionStorage.getItem(key)));
  if (!stored) return false;
  const { setup, line, ply, chosen, uploads, settings, ...kept } = stored;
  Object.assign(table, { uploads, settings, collection });
  if (!line.start && line.moves.length === 0 && !areEqual(setup, table.setup)) return false;

  const wanted = chosen.map((index) => table.weightsFor(line.game, setup)[index]);
  const found = wanted.map((entry) => table.weightsFor(line.game).findIndex((other) => areEqual(other, entry)));
  const gone = wanted[found.indexOf(-1)];
  await table.show(line, ply, {
    ...kept,
    chosen: found.map((index) => (index < 0 ? table.usualWeights(line.game) : index)),
    paused: kept.paused || settings.role === "watch" || Boolean(gone),
  });
  if (gone) table.tell(say("weightsGone", gone.label));
  return true;
}
