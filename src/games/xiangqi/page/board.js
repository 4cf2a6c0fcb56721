// Drawing Xiangqi, and turning chosen points into moves.

import { svg } from "./dom.js";
import { addWords, language, say } from "./words.js";

addWords({ xiangqi: ["Xiangqi", "中国象棋"] });

const [MARGIN_X, MARGIN_Y] = [62, 84];
const FACES = {
  king: "帥將K",
  advisor: "仕士A",
  elephant: "相象E",
  horse: "傌馬H",
  rook: "俥車R",
  cannon: "炮砲C",
  pawn: "兵卒P",
};

export const hasOptions = true;
export const dateSeparator = ".";
export const sides = ["red", "black"];
export const formats = ["chinese", "wxf", "iccs"];
export const extension = "pgn";
export const size = () => [800 + 2 * MARGIN_X, 900 + 2 * MARGIN_Y];

const at = (col, row) => ({ x: MARGIN_X + 100 * col, y: MARGIN_Y + 100 * row });

/** Every point, with its column and row on the screen. */
export function targets(_board, flipped) {
  return Array.from({ length: 90 }, (_, index) => {
    const [col, row] = [index % 9, Math.floor(index / 9)];
    const id = flipped ? `${"ihgfedcba"[col]}${row}` : `${"abcdefghi"[col]}${9 - row}`;
    return { id, col, row, ...at(col, row) };
  });
}

const pieceOn = (view, point) => view.board.pieces.find((piece) => piece.point === point);

export function describe(view, point) {
  const piece = pieceOn(view, point);
  return piece ? `${say(sides[piece.side])} ${say(piece.kind)}` : say("empty");
}

/** What choosing a point leads to: a `move`, a newly `selected` piece, or a `refusal`. */
export function choose(view, point, selected) {
  if (pieceOn(view, point)?.side === view.mover) return { selected: point === selected ? null : point };
  if (!selected) return {};
  return view.legal.includes(selected + point) ? { move: selected + point } : { selected, refusal: "illegal" };
}

function grid() {
  const line = (...ends) => `M${ends.map((end) => Object.values(at(...end))).join("L")}`;
  const strokes = [];
  for (let row = 0; row < 10; row += 1) strokes.push(line([0, row], [8, row]));
  for (let col = 0; col < 9; col += 1) {
    const banks = col % 8 === 0 ? [[0, 9]] : [[0, 4], [5, 9]];
    strokes.push(...banks.map(([top, bottom]) => line([col, top], [col, bottom])));
  }
  for (const top of [0, 7]) strokes.push(line([3, top], [5, top + 2]), line([5, top], [3, top + 2]));
  const posts = [[1, 2], [7, 2], [0, 3], [2, 3], [4, 3], [6, 3], [8, 3]];
  for (const [col, row] of posts.flatMap(([c, r]) => [[c, r], [c, 9 - r]])) {
    const { x, y } = at(col, row);
    for (const [dx, dy] of [[-1, -1], [-1, 1], [1, -1], [1, 1]]) {
      if (col + dx >= 0 && col + dx <= 8) strokes.push(`M${x + 7 * dx} ${y + 20 * dy}v${-13 * dy}h${13 * dx}`);
    }
  }
  return [
    svg("path", { class: "lines", d: strokes.join("") }),
    svg("rect", { class: "lines frame", ...at(-0.09, -0.09), width: 818, height: 918 }),
    ...[..."楚河漢界"].map((word, i) => svg("text", { class: "river", ...at([1.5, 2.5, 5.5, 6.5][i], 4.5) }, word)),
  ];
}

/** Each side numbers the files from its own right. */
function fileNumbers(flipped) {
  const red = language() === "zh" ? "一二三四五六七八九" : "123456789";
  const [far, near] = flipped ? [red, "123456789"] : ["123456789", red];
  return [...far].flatMap((number, col) => [
    svg("text", { class: "file", ...at(col, -0.66) }, number),
    svg("text", { class: "file", ...at(8 - col, 9.68) }, near[col]),
  ]);
}

function drawPiece({ point, kind, side }, { x, y }, { selected, letters }) {
  const state = point === selected ? " selected" : "";
  return svg(
    "g",
    { class: `piece side-${side}${state}`, "data-point": point, "data-kind": kind, transform: `translate(${x} ${y})` },
    svg("circle", { class: "shade", r: 44, cx: 2, cy: 7 }),
    svg("circle", { class: "rim", r: 43, cy: 4 }),
    svg("circle", { class: "face", r: 43 }),
    svg("circle", { class: "ring", r: 35 }),
    svg("text", { y: -1 }, FACES[kind][letters ? 2 : side]),
  );
}

function arrow(from, to) {
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const length = Math.hypot(to.x - from.x, to.y - from.y) - 8;
  const transform = `translate(${from.x} ${from.y}) rotate(${angle})`;
  return svg("path", { class: "hint", transform, d: `M30 0H${length}m-24 -20l24 20l-24 20` });
}

/** `scene.place` gives a point's coordinates. */
export function draw(view, scene) {
  const { place, selected, lastMove, hint } = scene;
  const ends = (move) => [place(move.slice(0, 2)), place(move.slice(2))];
  const circle = (kind, { x, y }, r) => svg("circle", { class: kind, cx: x, cy: y, r });
  const shapes = [...grid(), ...fileNumbers(scene.flipped)];
  if (lastMove) shapes.push(...ends(lastMove).map((end, index) => circle("last", end, [17, 51][index])));
  const king = view.board.pieces.find((piece) => piece.kind === "king" && piece.side === view.mover);
  if (view.board.check) shapes.push(circle("check", place(king.point), 55));

  const hasMoved = (piece) => piece.point === lastMove?.slice(2);
  for (const piece of view.board.pieces.toSorted((a, b) => hasMoved(a) - hasMoved(b))) {
    const shape = drawPiece(piece, place(piece.point), scene);
    if (scene.animate && hasMoved(piece)) {
      const frames = ends(lastMove).map(({ x, y }) => ({ transform: `translate(${x}px, ${y}px)` }));
      shape.animate(frames, { duration: 180, easing: "ease-out" });
    }
    shapes.push(shape);
  }
  for (const to of view.legal.filter((move) => move.slice(0, 2) === selected).map((move) => move.slice(2))) {
    shapes.push(pieceOn(view, to) ? circle("legal capture", place(to), 46) : circle("legal", place(to), 13));
  }
  if (hint) shapes.push(arrow(...ends(hint)));
  return shapes;
}

export const cursor = ({ x, y }) => ({ x: x - 50, y: y - 50, width: 100, height: 100, rx: 16 });
