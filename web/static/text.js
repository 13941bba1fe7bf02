// The server's English, as paragraphs.

import { button, element, showRule } from "./dom.js";

const CARETS = /^ *\^+$/;

/** A line as it is, though a table's row keeps its columns. */
export const plainLine = (line) => element("p", { class: line.trimStart().startsWith("|") && "row" }, line);

/** With each "rule 3" leading to that rule, unless `onRule` is null. A comparison's long reasons are folded away. */
export function paragraphs(lines, onRule = showRule) {
  const made = [];
  let fold = null;
  lines.forEach((line, at) => {
    if (CARETS.test(line)) return;
    if (line.startsWith("  Old: ") && lines[at - 2]?.includes(", and is now "))
      made.push((fold = element("details", { class: "fold" }, element("summary", {}, "Why, before and after"))));
    else if (!line.startsWith("  ")) fold = null;
    const paragraph = CARETS.test(lines[at + 1] ?? "")
      ? excerpt(line, lines[at + 1])
      : prose(fold ? line.trimStart() : line, onRule);
    if (fold) fold.append(paragraph);
    else made.push(paragraph);
  });
  return made;
}

/** The words over the carets are marked. */
function excerpt(line, carets) {
  const [start, end, letters] = [carets.indexOf("^"), carets.length, [...line]];
  const part = (from, to) => letters.slice(from, to).join("");
  return element(
    "p",
    { class: "excerpt" },
    part(0, start).trimStart(),
    element("mark", {}, part(start, end) || "…"),
    part(end),
  );
}

function prose(line, onRule) {
  if (line.trimStart().startsWith("|")) return plainLine(line.trimStart());
  const [, label, gap, text] = line
    .trimStart()
    .match(/^(?:([A-Z][a-z ]{1,13}[a-z]:?|Old:|New:)( {2,}|(?<=^(?:Old|New):) ))?(.*)/s);
  const link = (part) => {
    const [, before, words, number, after] = part.match(/^(\(?)(\w+ (\d+))(.*)/);
    return element(
      "span",
      { class: "whole" },
      before,
      button(words, () => onRule(Number(number)), { class: "link" }),
      after,
    );
  };
  const parts = text
    .split(/(\(?\b[Rr]ule \d+\b[).,:]*)/)
    .map((part, place) => (place % 2 && onRule ? link(part) : part));
  const made = element("p", {}, label && element("strong", {}, label + gap.slice(0, 2)), parts);
  made.style.paddingLeft = `${Math.min(line.search(/\S|$/), 24) * 0.45}em`;
  return made;
}
