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
  if (key) [...parent.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key)?.focus();
}

export const capitalised = (text) => text.replace(/^\p{Ll}(?!\S*\p{Lu})/u, (letter) => letter.toUpperCase());

export const quiet = (text) => element("p", { class: "quiet" }, text);

/** Whatever leads to a rule announces it, and the list of rules listens. */
export const showRule = (number) => document.dispatchEvent(new CustomEvent("rule", { detail: Number(number) }));

const CARETS = /^ *\^+$/;

/** A reply's lines, with each "rule 3" leading to that rule, and the words over a line of carets marked. */
export function paragraphs(lines) {
  return lines.flatMap((line, at) => {
    if (CARETS.test(line)) return [];
    if (CARETS.test(lines[at + 1] ?? "")) {
      const [start, end, letters] = [lines[at + 1].indexOf("^"), lines[at + 1].length, [...line]];
      const part = (from, to) => letters.slice(from, to).join("");
      const marked = element("mark", {}, part(start, end) || "…");
      return element("p", { class: "excerpt" }, part(0, start).trimStart(), marked, part(end));
    }
    const [, label, text] = line.trimStart().match(/^(?:([A-Z][a-z ]{1,13}[a-z]:?) {2,})?(.*)/s);
    const parts = text.split(/\b([Rr]ule \d+)\b/);
    const linked = parts.map((part, place) =>
      place % 2 ? element("button", { class: "link", onclick: () => showRule(part.slice(5)) }, part) : part,
    );
    const made = element("p", {}, label && element("strong", {}, `${label}  `), linked);
    made.style.paddingLeft = `${Math.min(line.search(/\S|$/), 24) * 0.45}em`;
    return made;
  });
}
