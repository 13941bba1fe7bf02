// Building the page. Text only ever enters it as text nodes, never as markup.

export const $ = (id) => document.getElementById(id);

/** An element. An attribute named "on…" is a listener; one that is false or null is left out. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** Replace the children. The keyboard's place moves to the new element with the same data-key. */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat().filter(Boolean));
  if (key) refocus(parent, key);
}

const drawnFrom = new WeakMap();

/** As `fill`, but an item that has not changed keeps its element, and with it whatever is being typed there. */
export function update(parent, items, build) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const old = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  const children = items.map((item) => {
    const source = JSON.stringify(item);
    const child = old.get(source) ?? build(item);
    old.delete(source);
    drawnFrom.set(child, source);
    return child;
  });
  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at]));
  if (key && !parent.contains(document.activeElement)) refocus(parent, key);
}

function refocus(parent, key) {
  [...parent.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key)?.focus();
}

/** The second click of a double click does nothing: by then another button may stand in this one's place. */
export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", ...attributes, onclick: (event) => event.detail > 1 || onclick(event) }, label);

export const badge = (kind, text = kind) => element("span", { class: `badge ${kind}` }, text);

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const table = (header, rows) =>
  element(
    "table",
    {},
    element("thead", {}, element("tr", {}, header)),
    element(
      "tbody",
      {},
      rows.map((cells) => element("tr", {}, cells)),
    ),
  );

/** The job, put off until it has not been asked for in so many milliseconds. */
export function afterPause(job, pause) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(job, pause);
  };
}

export const capitalised = (text) => text.replace(/^\p{Ll}(?!\S*\p{Lu})/u, (letter) => letter.toUpperCase());

export const quiet = (text) => element("p", { class: "quiet" }, text);

/** The parts of the page tell each other of news by name, so that none needs to know the others. */
export const announce = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
export const listen = (name, listener) => document.addEventListener(name, (event) => listener(event.detail));

export const showRule = (number) => announce("rule", Number(number));
