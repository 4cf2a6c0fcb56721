// What the page says about the game: the seats, the status and the moves.

import { kindOf } from "./board.js";
import { byId, html, refill } from "./dom.js";
import { explain } from "./messages.js";
import { LEVELS } from "./table.js";
import { language, say } from "./words.js";

export const sideName = (table, side) => say(kindOf(table.line.game).sides[side]);

export const weightsName = ({ word, label }) => label ?? say(word);

export function levelName(level) {
  const { depth, millis } = LEVELS[level];
  return depth ? say("depth", say(level), depth) : say("seconds", say(level), millis / 1000);
}

/** Whoever made a side's moves so far, in order. A seat also names the engine that is to go on. */
export function playerName(table, side, isSeat) {
  const { authors, ply, source, view } = table;
  const made = authors.slice(0, ply).filter((_, index) => view.moves[index].side === side);
  const next = table.author(side);
  if (isSeat ? next || !source : made.length === 0 && !source) made.push(next);
  const meetsEngine = table.author(1 - side) || authors.some((author) => author?.level);
  const name = (author) => {
    if (!author?.level) return !author && (meetsEngine || source) && say("you");
    return `${isSeat ? "" : "evoply "}${levelName(author.level)} · ${weightsName(author.weights)}`;
  };
  const recorded = source?.players[side] ?? (made.some((author) => author?.isRecorded) && "?");
  const names = [recorded, ...(isSeat ? made.slice(-1) : made).map(name)];
  return [...new Set(names.filter(Boolean))].join(" → ");
}

function renderSeat(element, table, side) {
  const { mover, outcome, board } = table.view;
  element.className = `seat side-${side}`;
  element.classList.toggle("to-move", side === mover && !outcome);
  element.classList.toggle("thinking", side === mover && table.thinking);
  element.replaceChildren(
    html("span", { class: "chip" }),
    html("strong", {}, sideName(table, side)),
    html("span", { class: "who" }, playerName(table, side, true)),
    html("span", { class: "score" }, String(board.scores?.[side] ?? "")),
  );
}

function status(table) {
  const { outcome, mover, board } = table.view;
  const result = (table.recordedResult ?? "*") === "*" ? table.view.result : table.recordedResult;
  const reason = say(outcome && result === table.view.result ? outcome.reason : "recorded");
  if (result === "1/2-1/2") return say("draw", reason);
  if (result !== "*") return say("wins", sideName(table, Number(result === "0-1")), reason);
  const engine = table.thinking ? "thinking" : "waiting";
  const turn = say(table.awaitsEngine ? engine : "toMove", sideName(table, mover));
  return board.check ? say("check", turn) : turn;
}

/** One number for each turn of Red's with the reply to it. */
function renderMoves(table) {
  const rounds = [];
  table.view.moves.forEach((move, index, moves) => {
    if (index === 0 || move.side < moves[index - 1].side) {
      rounds.push(html("li", {}, html("span", { class: "number" }, `${rounds.length + table.view.first_number}.`)));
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
  const { source, notice } = table;
  const facts = source?.tags.filter(([name, value]) => /^(event|title|date)$/i.test(name) && !value.startsWith("?")) ?? [];
  byId("record").textContent = [...facts.map(([, value]) => value), source?.result].filter((text) => text && text !== "*").join(" · ");
  const messages = notice?.messages.map(explain) ?? [];
  announce(byId("notice"), [notice?.text, ...messages.map(({ text }) => text)].filter(Boolean).join(" "));
  byId("original").lastElementChild.textContent = messages.map(({ original }) => original ?? "").join(" ").trim();
  byId("original").hidden = !messages.some(({ original }) => original);
  byId("notice").classList.toggle("error", Boolean(table.notice?.isError));
  renderMoves(table);
}
