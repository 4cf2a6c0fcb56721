// The board's pointer and keyboard, for any game.

import { byId, svg } from "./dom.js";
import * as games from "./games.js";
import { say } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The module that draws a game. */
export const kindOf = (game) => games[game.split(":")[0]];

const nearest = (targets, distance) => targets.reduce((a, b) => (distance(b) < distance(a) ? b : a));

export class Board {
  #element = byId("board");
  #targets = [];
  #shown = {};
  #selected = null;
  #hover = null;
  #cursor = null;

  constructor(table) {
    this.table = table;
    this.#element.addEventListener("click", (event) => this.#choose(this.#under(event)));
    this.#element.addEventListener("keydown", (event) => this.#press(event));
    this.#element.addEventListener("pointerleave", () => this.#point(null));
    this.#element.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && this.#kind.hovers) this.#point(this.#under(event));
    });
  }

  get #kind() {
    return kindOf(this.table.line.game);
  }

  #under({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#element.getScreenCTM().inverse());
    return nearest(this.#targets, (target) => Math.hypot(target.x - x, target.y - y)).id;
  }

  #place = (id) => this.#targets.find((target) => target.id === id);

  #point(id) {
    if (id === this.#hover) return;
    this.#hover = id;
    this.render();
  }

  #choose(id) {
    const { table } = this;
    this.#cursor = id;
    table.act(() => {
      if (!table.awaitsHuman) return undefined;
      const { move, selected, refusal } = this.#kind.choose(table.view, id, this.#selected);
      this.#selected = selected ?? null;
      table.notice = null;
      if (refusal) table.tell(say(refusal), true);
      return move && table.play(move);
    });
  }

  #press(event) {
    if (event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key];
      const from = this.#place(this.#cursor);
      const ahead = this.#targets.filter(({ col, row }) => (col - from.col) * dx + (row - from.row) * dy > 0);
      const distance = ({ col, row }) => Math.abs(col - from.col) + 3 * Math.abs(row - from.row);
      if (ahead.length > 0) this.#cursor = nearest(ahead, distance).id;
      byId("cursor").textContent = `${this.#cursor} ${this.#kind.describe(this.table.view, this.#cursor)}`;
    } else if (event.key === "Enter" || event.key === " ") {
      this.#choose(this.#cursor);
    } else if (event.key === "Escape") {
      this.#selected = null;
    } else {
      return;
    }
    event.preventDefault();
    this.render();
  }

  render() {
    const { view, line, ply, hint, settings, awaitsHuman } = this.table;
    const [width, height] = this.#kind.size(view.board);
    this.#targets = this.#kind.targets(view.board, settings.flipped);
    if (!this.#place(this.#cursor)) {
      this.#cursor = nearest(this.#targets, ({ x, y }) => Math.hypot(x - width / 2, y - height * 0.75)).id;
    }
    if (view.position !== this.#shown.position || !awaitsHuman) this.#selected = null;
    const shapes = this.#kind.draw(view, {
      ...settings,
      place: this.#place,
      selected: this.#selected,
      hover: awaitsHuman ? this.#hover : null,
      lastMove: line.moves[ply - 1],
      animate: ply === this.#shown.ply + 1 && !stillness.matches,
      hint,
    });
    this.#shown = { position: view.position, ply };
    const cursor = svg("rect", { class: "cursor", ...this.#kind.cursor(this.#place(this.#cursor)) });
    this.#element.replaceChildren(...shapes, cursor);
    this.#element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.#element.classList.toggle("active", awaitsHuman);
    this.#element.parentElement.style.setProperty("--aspect", width / height);
  }
}
