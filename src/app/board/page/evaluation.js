// The evaluation by groups of terms, hand-set beside tuned.

import { byId, html, refill } from "./dom.js";
import { say } from "./words.js";

const opened = new Set();

const sum = (terms) => [0, 1].map((column) => terms.reduce((total, term) => total + term.scores[column], 0));
const largest = (scores) => Math.max(...scores.map(Math.abs));
const short = (number) => String(Number(number.toFixed(2)));

const groupName = (name) => (name.startsWith("pst_") ? say("squares", say(name.slice(4))) : say(name));

function cell(score, scale, title = "") {
  const rounded = Math.round(score);
  const text = `${["−", "", "+"][Math.sign(rounded) + 1]}${Math.abs(rounded)}`;
  const amount = html("span", { class: `amount side-${Number(score < 0)}`, title }, text);
  amount.style.setProperty("--share", `${(100 * Math.abs(score)) / scale}%`);
  return html("td", {}, amount);
}

const row = (kind, heading, cells) => html("tr", { class: kind }, html("th", { scope: "row" }, heading), ...cells);

export function renderEvaluation(table) {
  const { terms, totals } = table.view.evaluation;
  const names = [...new Set(terms.map((term) => term.group))].sort();
  const groups = names.map((name) => ({ name, members: terms.filter((term) => term.group === name) }));
  const scale = Math.max(1, ...groups.map(({ members }) => largest(sum(members))));
  const rows = [row("total", say("total"), totals.map((total) => cell(total, Infinity)))];

  for (const { name, members } of groups) {
    const toggle = html("button", { "data-key": name, "aria-expanded": opened.has(name) }, groupName(name));
    toggle.addEventListener("click", () => {
      if (!opened.delete(name)) opened.add(name);
      renderEvaluation(table);
    });
    rows.push(row("group", toggle, sum(members).map((score) => cell(score, scale))));
    for (const { name: term, amount, weights, scores } of opened.has(name) ? members : []) {
      const cells = scores.map((score, i) => cell(score, Infinity, `${short(amount)} × ${short(weights[i])}`));
      rows.push(row("term", term, cells));
    }
  }
  // Rounding leaves a little; more than that comes from outside the weighted sum.
  const rest = sum(terms).map((linear, column) => totals[column] - linear);
  if (largest(rest) > 2) rows.push(row("term", say("rest"), rest.map((score) => cell(score, Infinity))));
  refill(byId("terms"), rows);
}
