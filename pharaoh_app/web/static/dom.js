// Making elements. Strings always become text nodes, so a player's name is never markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);

/** Replace an element's content. The keyboard's focus stays on the control with the same key. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** An SVG document that the server drew. */
export function picture(source) {
  const parsed = new DOMParser().parseFromString(source, "image/svg+xml");
  return document.importNode(parsed.documentElement, true);
}

const icons = new Map();

export function icon(source) {
  if (!icons.has(source)) {
    const drawn = picture(source);
    drawn.classList.add("icon");
    drawn.setAttribute("aria-label", drawn.querySelector("title").textContent);
    drawn.querySelector("title").remove();
    icons.set(source, drawn);
  }
  return icons.get(source).cloneNode(true);
}

/** Answer a question in the line under the prompt, where nothing has to make room for it. */
export const explain = (words) => fill(byId("tip"), html("b", {}, words));

/** Grey a button out for a `reason`, which a click on it then gives. With none, it works again. */
export function refuse(control, reason) {
  control.ariaDisabled = reason ? "true" : null;
  control.title = reason ?? "";
}

/** `action` is what a click does, or else the reason why it can do nothing. */
export function button(key, action, attributes, ...children) {
  const onclick = (event) => (control.ariaDisabled ? explain(control.title) : action(event));
  const control = html("button", { type: "button", "data-key": key, onclick, ...attributes }, children);
  if (typeof action === "string") refuse(control, action);
  return control;
}

/** A label that gives its `meaning` to a pointer or a finger. */
export const term = (key, meaning, attributes, ...children) =>
  button(key, () => explain(meaning), { title: meaning, "data-term": true, ...attributes }, children);

export const counted = (count, word) => `${count}\u00a0${word}${count === 1 ? "" : "s"}`;

export function select(label, options, chosen, onchange) {
  const items = options.map(([value, text]) => html("option", { value, selected: value === chosen }, text));
  const control = html("select", { "aria-label": label, "data-key": label, onchange: () => onchange(control.value) }, items);
  return html("label", {}, html("span", {}, label), control);
}

export function checkbox(label, checked, onchange) {
  const control = html("input", { type: "checkbox", checked, onchange: () => onchange(control.checked) });
  return html("label", {}, control, label);
}

export function notify(message, isError = false) {
  const notice = byId("notice");
  fill(notice, html("span", {}, message), button("dismiss", clearNotice, {}, "OK"));
  notice.classList.toggle("error", isError);
  notice.hidden = false;
}

export const clearNotice = () => (byId("notice").hidden = true);
