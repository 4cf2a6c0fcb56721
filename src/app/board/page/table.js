// The game on the table: its moves, who plays them, and the engine's turns.

import { ask } from "./api.js";
import { kindOf } from "./board.js";
import { language, say } from "./words.js";

export const LEVELS = {
  novice: { depth: 1 },
  casual: { depth: 2 },
  keen: { depth: 4 },
  strong: { millis: 300 },
  stronger: { millis: 1500 },
  strongest: { millis: 5000 },
};
const HINT_LIMIT = { millis: 600 };
/** An instant reply is hard to follow. */
const LEAST_REPLY_MS = 350;

export class Table {
  /** The moves up to `ply` are on the board; the later ones can be redone. */
  line = null;
  ply = 0;
  /** What the server says of the position at `ply`. */
  view = null;
  /** The tags and result of a loaded record, until a move departs from it. */
  source = null;
  settings = { role: "first", levels: ["keen", "keen"], book: true, letters: false, flipped: false };
  /** Indexes into `weights`: one for each side's engine, and then the one to compare. */
  chosen = [1, 1, 1];
  weights = [];
  paused = false;
  thinking = false;
  hint = null;
  notice = null;
  busy = 0;
  #queue = Promise.resolve();
  #searches = new AbortController();

  constructor(setup, onChange) {
    this.setup = setup;
    this.onChange = onChange;
  }

  /** Runs actions one after another, so that each sees the position that the last one left. */
  act(action) {
    this.busy += 1;
    document.body.setAttribute("aria-busy", "true");
    this.#queue = this.#queue
      .then(action)
      .catch((error) => this.tell(error.message, true))
      .then(() => {
        this.busy -= 1;
        if (this.view) this.onChange();
        document.body.setAttribute("aria-busy", this.busy > 0);
      });
    return this.#queue;
  }

  tell(text, isError = false) {
    this.notice = { text, isError };
  }

  isHuman(side) {
    return this.settings.role === "both" || this.settings.role === ["first", "second"][side];
  }

  get awaitsHuman() {
    return !this.view.outcome && this.isHuman(this.view.mover);
  }

  get awaitsEngine() {
    return !this.view.outcome && !this.isHuman(this.view.mover);
  }

  get played() {
    return { ...this.line, moves: this.line.moves.slice(0, this.ply) };
  }

  /** Changes the game, and with it the weights on offer. A run's are preferred. */
  open(game, start = null, moves = [], ply = moves.length) {
    const runs = this.setup.runs.map((run, index) => ({ ...run, request: { run: index } }));
    const own = runs.filter((run) => run.game === game);
    const weights = [{ word: "handSet", request: "hand-set" }, { word: "shipped", request: "shipped" }, ...own];
    const chosen = Array(3).fill(own.length > 0 ? 2 : 1);
    return this.show({ game, start, moves }, ply, { weights, chosen, source: null, paused: false });
  }

  /** Nothing changes, `changes` included, unless the server accepts the line. */
  async show(line = this.line, ply = this.ply, changes = {}) {
    const { weights, chosen } = { ...this, ...changes };
    const view = await ask("view", { line, ply, weights: weights[chosen[2]].request });
    Object.assign(this, changes, { line, ply, view, notice: null });
    this.restartEngine();
  }

  begin(start, moves = [], source = null) {
    return this.show({ game: this.line.game, start, moves }, moves.length, { source, paused: false });
  }

  play(move) {
    const follows = this.line.moves[this.ply] === move && this.source;
    const line = follows ? this.line : { ...this.line, moves: [...this.played.moves, move] };
    return this.show(line, this.ply + 1, { source: follows ? this.source : null, paused: false });
  }

  /** The engine waits while the user looks back, lest it overwrite the later moves. */
  goTo(ply) {
    const paused = ply < this.line.moves.length || this.settings.role === "watch";
    return this.show(this.line, ply, { paused });
  }

  /** Undoes or redoes moves until a person is to move. */
  step(direction) {
    const { moves } = this.view;
    let ply = this.ply + direction;
    if (ply < 0 || ply > moves.length) return undefined;
    const skips = () => this.settings.role !== "watch" && !this.isHuman(moves[ply].side);
    while (ply > 0 && ply < moves.length && skips()) ply += direction;
    return this.goTo(ply);
  }

  /** Withdraws all searches, and starts the one that is now due. */
  restartEngine() {
    this.#searches.abort();
    this.#searches = new AbortController();
    this.hint = null;
    this.thinking = this.awaitsEngine && !this.paused;
    if (!this.thinking) return;
    const side = this.view.mover;
    this.#search(LEVELS[this.settings.levels[side]], this.chosen[side], (move) => this.play(move));
  }

  askHint() {
    if (this.view.outcome || this.thinking) return;
    this.restartEngine();
    this.tell(say("hintPending"));
    this.#search(HINT_LIMIT, this.chosen[2], (move, names) => {
      this.hint = move;
      this.tell(say("hinted", names[language()]));
    });
  }

  async #search(limit, weights, use) {
    const { signal } = this.#searches;
    const question = {
      line: this.played,
      limit,
      weights: this.weights[weights].request,
      book: this.settings.book && kindOf(this.line.game).hasOptions === true,
      seed: Math.floor(Math.random() * 2 ** 32),
    };
    const delay = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS));
    const search = ask("think", question, signal);
    await Promise.allSettled([search, delay]);
    this.act(async () => {
      if (signal.aborted) return;
      try {
        const { move, names } = await search;
        await use(move, names);
      } catch (error) {
        Object.assign(this, { paused: true, thinking: false });
        throw error;
      }
    });
  }
}
