// The buttons, menus and shortcut keys.

import { kindOf } from "./board.js";
import { byId, setOptions } from "./dom.js";
import { levelName, sideName, weightsName } from "./panel.js";
import { LEVELS } from "./table.js";
import { language, say, switchLanguage } from "./words.js";

const SHORTCUTS = { u: "undo", r: "redo", h: "hint", f: "flip" };

export function connectControls(table) {
  const onClick = (id, action) =>
    byId(id).addEventListener("click", ({ target }) => table.act(() => action(target)));
  // The value is taken at once, since the page may be drawn again before the action's turn comes.
  const onChange = (id, action) =>
    byId(id).addEventListener("change", ({ target }) => {
      const value = target.type === "checkbox" ? target.checked : target.value;
      table.act(() => action(value));
    });
  const set = (changes) => Object.assign(table.settings, changes);

  onClick("undo", () => table.step(-1));
  onClick("redo", () => table.step(1));
  onClick("hint", () => table.askHint());
  onClick("flip", () => set({ flipped: !table.settings.flipped }));
  onClick("pause", () => table.togglePause());
  onClick("new", () => table.begin(table.line.game));
  onClick("moves", ({ dataset }) => dataset.key && table.goTo(Number(dataset.key)));
  onClick("language", () => {
    switchLanguage();
    table.notice = null;
  });
  onChange("game", (game) => table.begin(game));
  onChange("book", (book) => set({ book }));
  onChange("letters", (letters) => set({ letters }));
  onChange("role", (role) => {
    set({ role, flipped: role === "second" });
    table.paused = table.hasMore;
    table.restartEngine();
  });
  for (const side of [0, 1]) {
    onChange(`level-${side}`, (level) => {
      table.settings.levels[side] = level;
      table.restartEngine();
    });
  }
  ["weights-0", "weights-1", "compared"].forEach((id, slot) => {
    onChange(id, (index) => table.show(table.line, table.ply, { chosen: table.chosen.with(slot, Number(index)) }));
  });

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("select, #position");
    const button = SHORTCUTS[event.key?.toLowerCase()];
    if (button && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) byId(button).click();
  });
}

export function translate() {
  document.documentElement.lang = language() === "zh" ? "zh-CN" : "en";
  for (const element of document.querySelectorAll("[data-word]")) element.textContent = say(element.dataset.word);
  for (const element of document.querySelectorAll("[data-label]")) element.ariaLabel = say(element.dataset.label);
  byId("language").textContent = say("otherLanguage");
}

function gameName(game) {
  const [name, size] = game.split(":");
  return say(name, size?.replace("x", "×"));
}

export function renderControls(table) {
  const { line, ply, settings, view } = table;
  translate();
  const games = [...new Set([...table.setup.games, line.game])];
  setOptions(byId("game"), games.map((game) => [game, gameName(game)]), line.game);
  // Unlike `disabled`, this lets a button keep the keyboard's focus.
  byId("undo").ariaDisabled = ply === 0;
  byId("redo").ariaDisabled = ply === line.moves.length;
  byId("hint").ariaDisabled = Boolean(view.outcome) || table.thinking;
  byId("pause").ariaDisabled = !table.canPause;
  byId("pause").textContent = say(settings.role === "watch" && !table.paused ? "pause" : "resume");

  byId("role").querySelectorAll("input").forEach((input, side) => {
    input.checked = input.value === settings.role;
    input.nextElementSibling.textContent = side < 2 ? say("playAs", sideName(table, side)) : say(input.value);
  });
  const levels = Object.keys(LEVELS).map((level) => [level, levelName(level)]);
  const weights = table.weights.map((entry, index) => [index, weightsName(entry)]);
  for (const side of [0, 1]) {
    byId(`engine-${side}`).hidden = table.isHuman(side);
    setOptions(byId(`level-${side}`), levels, settings.levels[side]);
    setOptions(byId(`weights-${side}`), weights, table.chosen[side]);
  }
  setOptions(byId("compared"), weights, table.chosen[2]);
  byId("game-options").hidden = !kindOf(line.game).hasOptions;
  byId("book").checked = settings.book;
  byId("letters").checked = settings.letters;
}
