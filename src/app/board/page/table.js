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

const BUILT_IN_WEIGHTS = [{ word: "handSet", request: "hand-set" }, { word: "shipped", request: "shipped" }];
/** What a game starts with. */
const FRESH = { source: null, authors: [], savedPlies: 0, undone: false, paused: false };

export class GameTable {
  /** The games and runs that the server offers. */
  setup = null;
  /** The moves up to `ply` are on the board; the later ones can be redone. */
  line = null;
  ply = 0;
  /** What the server says of the position at `ply`. */
  view = null;
  /** The loaded record that the game comes from. Its result is null once a move departs from it. */
  source = null;
  /** Who made each move: a person (null), an engine's level and weights, or the record's player. */
  authors = [];
  /** How many of the line's moves a file holds, or -1 if none holds its start. */
  savedPlies = 0;
  /** Whether the moves after `ply` were all taken back with Undo. */
  undone = false;
  /** The last file loaded: its `game` and its `games`. */
  collection = null;
  settings = { role: "first", levels: ["keen", "keen"], book: true, letters: false, flipped: false };
  /** Indexes into `weights`: one for each side's engine, and then the one to compare. */
  chosen = [1, 1, 1];
  /** Weight files that were loaded, for any game. */
  uploads = [];
  paused = false;
  thinking = false;
  hint = null;
  notice = null;
  busy = 0;
  #queue = Promise.resolve();
  #searches = new AbortController();

  constructor(onChange) {
    this.onChange = onChange;
  }

  /** Runs actions one after another, so that each sees the position that the last one left. */
  act(action) {
    this.busy += 1;
    document.body.setAttribute("aria-busy", "true");
    this.#queue = this.#queue
      .then(action)
      .catch((error) => this.tell(error.heading ?? "", true, [error.message]))
      .then(() => {
        this.busy -= 1;
        if (this.view) this.onChange();
        document.body.setAttribute("aria-busy", this.busy > 0);
      });
    return this.#queue;
  }

  /** `messages` are the server's. */
  tell(text, isError = false, messages = []) {
    this.notice = { text, isError, messages };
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

  /** A loaded game's result, at its last move. */
  get recordedResult() {
    return (this.ply === this.line.moves.length && this.source?.result) || null;
  }

  /** Whether there are moves, or a position, that no file holds and that Undo has not taken back. */
  get unsaved() {
    return (this.undone ? this.ply : (this.line?.moves.length ?? 0)) > this.savedPlies;
  }

  get weights() {
    return this.weightsFor(this.line.game);
  }

  weightsFor(game, setup = this.setup) {
    const runs = setup.runs.map((run) => ({ ...run, request: { run: run.label } }));
    return [...BUILT_IN_WEIGHTS, ...[...runs, ...this.uploads].filter((entry) => entry.game === game)];
  }

  /** A run's or a file's weights are preferred to the shipped ones. */
  usualWeights(game) {
    return this.weightsFor(game).length > 2 ? 2 : 1;
  }

  /** Who would make a side's next move. */
  author(side) {
    if (this.isHuman(side)) return null;
    const { word, label } = this.weights[this.chosen[side]];
    return { level: this.settings.levels[side], weights: { word, label } };
  }

  /** Replaces the game, unless the player wants to keep it. */
  async open(line, changes = {}) {
    const isOther = line.game !== this.line?.game;
    const isBegun = this.source || this.line?.moves.length > 0;
    if ((this.unsaved || (isOther && isBegun && !changes.source)) && !confirm(say("askReplace"))) return false;
    const chosen = isOther ? Array(3).fill(this.usualWeights(line.game)) : this.chosen;
    await this.show(line, line.moves.length, { ...FRESH, chosen, ...changes });
    return true;
  }

  begin(game) {
    return this.open({ game, start: null, moves: [] });
  }

  /** Nothing changes, `changes` included, unless the server accepts the line. */
  async show(line = this.line, ply = this.ply, changes = {}) {
    const weights = this.weightsFor(line.game)[(changes.chosen ?? this.chosen)[2]].request;
    const recorded = { ...this, ...changes }.source?.result;
    const view = await ask("view", { line, ply, weights, recorded });
    Object.assign(this, changes, { line, ply, view, notice: null });
    this.restartEngine();
  }

  /** Whether a new move may take the place of the later moves, or of a recorded result. */
  #mayDepart() {
    const later = this.line.moves.length - this.ply;
    if (later > 0) return this.undone || confirm(say("askDrop", later));
    return (this.source?.result ?? "*") === "*" || confirm(say("askResult", this.source.result));
  }

  /** A person's move. One that the game already has just steps forward. */
  play(move) {
    if (!this.undone && this.line.moves[this.ply] === move) return this.goTo(this.ply + 1);
    return this.#mayDepart() && this.#append(move);
  }

  #append(move) {
    return this.show({ ...this.line, moves: [...this.played.moves, move] }, this.ply + 1, {
      ...FRESH,
      source: this.source && { ...this.source, result: null },
      authors: [...this.authors.slice(0, this.ply), this.author(this.view.mover)],
      savedPlies: Math.min(this.savedPlies, this.ply),
    });
  }

  /** Whether an engine's move would overwrite something. */
  get hasMore() {
    return this.ply < this.line.moves.length || (this.source?.result ?? "*") !== "*";
  }

  get canPause() {
    return this.awaitsEngine && (this.paused || this.settings.role === "watch");
  }

  togglePause() {
    if (!this.canPause) return;
    this.paused = !this.paused || !this.#mayDepart();
    this.restartEngine();
  }

  /** The engine waits while the user looks back, lest it overwrite the later moves. */
  goTo(ply, undone = false) {
    const paused = ply < this.line.moves.length || this.settings.role === "watch" || Boolean(this.source?.result);
    return this.show(this.line, ply, { paused, undone });
  }

  /** Undoes or redoes moves until a person is to move, or one move of a loaded record. */
  step(direction) {
    const { moves } = this.view;
    let ply = this.ply + direction;
    if (ply < 0 || ply > moves.length) return undefined;
    const skips = () => this.settings.role !== "watch" && !this.source?.result && !this.isHuman(moves[ply].side);
    while (ply > 0 && ply < moves.length && skips()) ply += direction;
    const isOwn = this.authors.slice(ply).every((author) => !author?.isRecorded);
    return this.goTo(ply, isOwn && (this.undone || this.ply === moves.length));
  }

  /** Withdraws all searches, and starts the one that is now due. */
  restartEngine() {
    this.#searches.abort();
    this.#searches = new AbortController();
    this.hint = null;
    this.thinking = this.awaitsEngine && !this.paused;
    if (!this.thinking) return;
    const side = this.view.mover;
    this.#search(LEVELS[this.settings.levels[side]], this.chosen[side], (move) => this.#append(move));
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
