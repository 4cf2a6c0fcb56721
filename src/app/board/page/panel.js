// What the page says about the game: the seats, the status and the moves.

import { kindOf } from "./board.js";
import { byId, html, refill } from "./dom.js";
import { LEVELS } from "./table.js";
import { language, say } from "./words.js";

export const sideName = (table, side) => say(kindOf(table.line.game).sides[side]);

export const weightsName = ({ word, label }) => label ?? say(word);

export function levelName(level) {
  const { depth, millis } = LEVELS[level];
  return depth ? say("depth", say(level), depth) : say("seconds", say(level), millis / 1000);
}

export function playerName(table, side) {
  if (table.isHuman(side)) return table.source?.players[side] ?? (table.isHuman(1 - side) ? "" : say("you"));
  return `${levelName(table.settings.levels[side])} · ${weightsName(table.weights[table.chosen[side]])}`;
}

function renderSeat(element, table, side) {
  const { mover, outcome, board } = table.view;
  element.className = `seat side-${side}`;
  element.classList.toggle("to-move", side === mover && !outcome);
  element.classList.toggle("thinking", side === mover && table.thinking);
  element.replaceChildren(
    html("span", { class: "chip" }),
    html("strong", {}, sideName(table, side)),
    html("span", { class: "who" }, playerName(table, side)),
    html("span", { class: "score" }, String(board.scores?.[side] ?? "")),
  );
}

function status(table) {
  const { outcome, mover, board } = table.view;
  if (outcome?.winner === null) return say("draw", say(outcome.reason));
  if (outcome) return say("wins", sideName(table, outcome.winner), say(outcome.reason));
  const turn = say(table.thinking ? "thinking" : "toMove", sideName(table, mover));
  return board.check ? say("check", turn) : turn;
}

/** One number for each turn of Red's with the reply to it. */
function renderMoves(table) {
  const rounds = [];
  table.view.moves.forEach((move, index, moves) => {
    if (index === 0 || move.side < moves[index - 1].side) {
      rounds.push(html("li", {}, html("span", { class: "number" }, `${rounds.length + 1}.`)));
    }
    const ply = index + 1;
    const attributes = { class: `side-${move.side}`, "data-key": ply, "aria-current": ply === table.ply };
    rounds.at(-1).append(html("button", { ...attributes, tabindex: -1 }, move[language()]));
  });
  const list = byId("moves");
  refill(list, rounds);
  const current = list.querySelector("[aria-current=true]");
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2 + 13;
}

/** A screen reader reads a live region again whenever it is written. */
function announce(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function renderPanel(table) {
  const near = Number(table.settings.flipped);
  renderSeat(byId("near-seat"), table, near);
  renderSeat(byId("far-seat"), table, 1 - near);
  announce(byId("status"), status(table));
  byId("status").classList.toggle("urgent", Boolean(table.view.board.check) && !table.view.outcome);
  announce(byId("notice"), table.notice?.text ?? "");
  byId("notice").classList.toggle("error", Boolean(table.notice?.isError));
  renderMoves(table);
}
