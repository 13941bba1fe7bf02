// The list of rules. One that is opened says what became of it, and can be changed.

import { currentArgument } from "./argument.js";
import { addRules, changeBy, editRule, rankRule } from "./change.js";
import { $, badge, button, counted, element, fill, listen, table, update } from "./dom.js";
import { search } from "./search.js";
import { state } from "./session.js";
import { narrow, openTab } from "./tabs.js";
import { complain, order } from "./talk.js";
import { paragraphs } from "./text.js";

const SEARCH_FROM = 9;
const MOST = 200;
const ROWS_SHOWN = 8;

let opened = null;

function matching(rules, typed) {
  const number = Number(typed.match(/^\s*(?:rule\s*|r|#)?(\d+)\.?\s*$/i)?.[1]);
  const named = rules.filter((rule) => rule.number === number);
  if (number && /^\s*\D/.test(typed)) return { found: named, isWhole: true };
  const { found, isWhole } = search(rules, typed, (rule) => [rule.text, ...rule.notes].join(" "));
  return { found: [...new Set([...named, ...found])], isWhole: isWhole || named.length > 0 };
}

function draw() {
  if (!state.view.rules) return;
  const { rules, others } = state.view.rules;
  const { marks, rules: argued } = currentArgument();
  const typed = $("filter").value;
  const { found, isWhole } = matching(rules, typed);
  // In a long list, the rules that matter now come before the limit does.
  const first = [...found.filter((rule) => rule.number === opened), ...found.filter((rule) => rule.number in marks)];
  const kept = new Set([...new Set([...first, ...found])].slice(0, MOST));
  const shown = found.filter((rule) => kept.has(rule));
  const why = argued.find((rule) => rule.number === opened)?.why ?? [];
  const described = (rule) => ({
    ...rule,
    kind: state.view.kind,
    mark: marks[rule.number],
    why: rule.number === opened && why,
  });
  update($("rule-list"), shown.map(described), item);
  $("filter").hidden = rules.length < SEARCH_FROM && !typed;
  $("rule-note").textContent = !rules.length
    ? "There are no rules yet."
    : !found.length
      ? `No rule matches “${typed.trim()}”.`
      : !isWhole
        ? "No rule has all of those words. These have some."
        : typed.trim() && `${counted(found.length, "rule")} of ${rules.length.toLocaleString()}`;
  const rest =
    found.length > shown.length ? [`${counted(found.length - shown.length, "more rule")}. Search to find one.`] : [];
  fill($("other-rules"), paragraphs([...rest, ...(typed.trim() ? [] : others)]));
}

function item(rule) {
  const { number, text, notes, grid, mark, why } = rule;
  const toggle = () => {
    opened = why ? null : number;
    draw();
    $(`rule-${number}`).scrollIntoView({ block: "nearest" });
  };
  const words = grid && !grid.file ? grid.lead : text;
  const face = [
    element("b", {}, String(number)),
    element("span", {}, words, notes.length > 0 && element("small", {}, notes.join(", "))),
    mark && badge(mark),
  ];
  return element(
    "li",
    { id: `rule-${number}`, class: why && "opened", tabindex: -1, "data-key": number },
    button(face, toggle, { class: "rule", "aria-expanded": String(Boolean(why)), "data-key": `open ${number}` }),
    grid && smallTable(grid, number),
    why && element("div", { class: "about" }, actions(rule), element("div", { class: "lines" }, paragraphs(why))),
  );
}

function smallTable({ header, rows }, number) {
  const cells = (tag, texts) => texts.map((text) => element(tag, {}, text));
  return element(
    "div",
    { class: "scrolling", role: "group", "aria-label": `The table of rule ${number}`, tabindex: 0 },
    table(
      cells("th", header),
      rows.slice(0, ROWS_SHOWN).map((row) => cells("td", row)),
    ),
    rows.length > ROWS_SHOWN && element("small", {}, `and ${counted(rows.length - ROWS_SHOWN, "more row")}`),
  );
}

function actions(rule) {
  const { number, locked, kind, why } = rule;
  const isPolicy = kind === "policy";
  const [hold, release] = isPolicy ? ["Lock", "Unlock"] : ["Protect", "Unprotect"];
  const lock = locked ? release : hold;
  const action = (label, onclick) => button(label, onclick, { "data-key": `${label} ${number}` });
  const ask = () => {
    if (narrow.matches) openTab("dialogue");
    order(`Why did rule ${number} not apply?`);
  };
  return element(
    "div",
    { class: "toolbar" },
    action("Edit", () => editRule(rule)),
    rule.grid?.file && action("Move the table here", () => editRule(rule, true)),
    isPolicy && action("Rank", () => rankRule(rule, state.view.rules.rules)),
    action(lock, () => changeBy(`${lock} rule ${number}`, rule)),
    action("Forget", () => changeBy(`Forget rule ${number}`, rule)),
    isPolicy && !why.length && action("Why not applied?", ask),
  );
}

$("filter").oninput = draw;
$("add-rules").onclick = () => addRules();
listen("view", draw);
listen("argument", draw);
listen("transcript", () => (opened = null));
listen("rule", (number) => {
  if (!state.view.rules?.rules.some((rule) => rule.number === number))
    return complain(new Error(`There is no rule numbered ${number} now.`));
  if (narrow.matches) openTab("rules");
  opened = number;
  if (!$(`rule-${number}`)) $("filter").value = "";
  draw();
  $(`rule-${number}`).focus();
});
