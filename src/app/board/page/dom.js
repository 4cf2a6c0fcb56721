// Building elements. Text is only ever set as text, so users' names cannot become markup.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Sets a menu's [value, label] pairs, and leaves it alone if they are the same, as it may be open. */
export function setOptions(select, options, chosen) {
  const content = JSON.stringify(options);
  if (select.dataset.content !== content) {
    select.dataset.content = content;
    select.replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
  }
  if (chosen !== undefined) select.value = chosen;
}

/** Replaces an element's children, and keeps the focus on the one with the same `data-key`. */
export function refill(element, children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children);
  const twin = [...element.querySelectorAll("[data-key]")].find((e) => e.dataset.key === key);
  twin?.focus({ preventScroll: true });
}
