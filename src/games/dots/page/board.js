// Drawing Dots and Boxes, and turning chosen edges into moves.

import { svg } from "./dom.js";
import { addWords, say } from "./words.js";

addWords({ dots: ["{0} Dots and Boxes", "{0} 点格棋"] });

const MARGIN = 44;

export const hovers = true;
export const dateSeparator = "-";
export const sides = ["red", "blue"];
export const formats = ["championship", "championship-2017"];
export const extension = "txt";
export const size = ({ rows, cols }) => [100 * cols + 2 * MARGIN, 100 * rows + 2 * MARGIN];

const range = (length) => Array.from({ length }, (_, index) => index);
const letter = (col) => String.fromCharCode("a".charCodeAt(0) + col);

/** Takes boxes from the top left of the unflipped board. */
function at({ rows, cols }, flipped, col, row) {
  return { x: MARGIN + 100 * (flipped ? cols - col : col), y: MARGIN + 100 * (flipped ? rows - row : row) };
}

/**
 * Every edge by its middle; the nearest middle is also the nearest edge. For the arrow keys, a row
 * holds the top and the side edges of a row of boxes in turn.
 */
export function targets(board, flipped) {
  const { rows, cols } = board;
  const edge = (id, col, row) => {
    const { x, y } = at(board, flipped, col, row);
    return { id, x, y, col: (x - MARGIN) / 50, row: Math.floor((y - MARGIN) / 100) };
  };
  return [
    ...range(rows + 1).flatMap((r) => range(cols).map((c) => edge(`${letter(c)}${rows + 1 - r}h`, c + 0.5, r))),
    ...range(rows).flatMap((r) => range(cols + 1).map((c) => edge(`${letter(c)}${rows - r}v`, c, r + 0.5))),
  ];
}

export const describe = (view, edge) => say(view.legal.includes(edge) ? "empty" : "drawn");

export const choose = (view, edge) => (view.legal.includes(edge) ? { move: edge } : { refusal: "taken" });

const reach = (edge) => (edge.endsWith("h") ? [50, 0] : [0, 50]);

export function draw(view, { place, flipped, lastMove, hint, hover }) {
  const { rows, cols, boxes, edges } = view.board;
  const point = (col, row) => at(view.board, flipped, col, row);
  const line = (kind, edge) => {
    const [{ x, y }, [dx, dy]] = [place(edge), reach(edge)];
    return svg("line", { class: kind, "data-edge": edge, x1: x - dx, y1: y - dy, x2: x + dx, y2: y + dy });
  };
  const shapes = boxes.flatMap(({ col, row, side }) => {
    const { x, y } = point(col + 0.5, row + 0.5);
    const mark = side === null ? "" : say(`${sides[side]}Mark`);
    return [
      svg("rect", { class: `box side-${side}`, x: x - 42, y: y - 42, width: 84, height: 84, rx: 9 }),
      svg("text", { class: `owner side-${side}`, x, y }, mark),
    ];
  });
  shapes.push(...view.legal.map((edge) => line("edge free", edge)));
  if (lastMove) shapes.push(line("edge last", lastMove));
  shapes.push(...edges.map(({ edge, side }) => line(`edge drawn side-${side}`, edge)));
  if (view.legal.includes(hover)) shapes.push(line(`edge hover side-${view.mover}`, hover));
  if (hint) shapes.push(line("hint", hint));
  for (const row of range(rows + 1)) {
    for (const { x, y } of range(cols + 1).map((col) => point(col, row))) {
      shapes.push(svg("circle", { class: "dot", cx: x, cy: y, r: 7.5 }));
    }
    shapes.push(svg("text", { class: "label", ...point(0, row), x: 18 }, String(rows + 1 - row)));
  }
  const y = size(view.board)[1] - 18;
  return [...shapes, ...range(cols + 1).map((c) => svg("text", { class: "label", ...point(c, 0), y }, letter(c)))];
}

export function cursor({ id, x, y }) {
  const [dx, dy] = reach(id).map((length) => length + 13);
  return { x: x - dx, y: y - dy, width: 2 * dx, height: 2 * dy, rx: 13 };
}
