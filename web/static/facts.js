// The facts as a form. The server writes the sentence for each entry, and it is said like any other.

import { $, button, capitalised, counted, element, fill, listen, update } from "./dom.js";
import { search } from "./search.js";
import { state } from "./session.js";
import { enterFact } from "./talk.js";
import { paragraphs } from "./text.js";

const SEARCH_FROM = 9;
const MOST = 150;
const TYPES = { date: "date", time: "time", moment: "datetime-local" };
const OTHER = "\n";

const problems = new Map(); // By field, what was entered and why it was refused.

async function set(name, value) {
  const reply = await enterFact(name, value);
  if (reply?.refused) problems.set(name, { value, text: reply.text });
  else problems.delete(name);
  draw();
}

function draw() {
  const { facts, values, present, kind } = state.view;
  if (kind === "model") return;
  const { found, isWhole } = search(
    facts,
    $("fact-search").value,
    (field) => `${field.name} ${field.options.join(" ")}`,
  );
  const kept = new Set([...found.filter((field) => field.is_stated), ...found].slice(0, MOST));
  const shown = found.filter((field) => kept.has(field));
  update(
    $("fact-list"),
    shown.map((field) => ({ ...field, problem: problems.get(field.name) })),
    row,
  );
  const open = facts.filter((field) => field.control !== "fixed");
  $("fact-count").textContent = open.length
    ? `${open.filter((field) => field.is_stated).length} of ${open.length} given`
    : "";
  $("fact-search").hidden = facts.length < SEARCH_FROM && !$("fact-search").value;
  $("fact-note").textContent = !facts.length
    ? "What your rules ask about appears here, to be filled in."
    : !found.length
      ? "No input has those words."
      : found.length > shown.length
        ? `${counted(found.length - shown.length, "more input")}. Search to find one.`
        : isWhole
          ? ""
          : "No input has all of those words.";
  $("worked-out").hidden = !values.length;
  const opened = new Set([...$("values").querySelectorAll("[open]")].map((each) => each.dataset.name));
  update($("values"), values, (value) => workedOut(value, opened.has(value.name)));
  fill($("outcome-lines"), paragraphs(present?.lines ?? ["Nothing yet."]));
}

function row(field) {
  const { name, note, problem, is_stated } = field;
  return element(
    "li",
    { class: !is_stated && "unknown" },
    element("span", {}, capitalised(name), note && element("small", {}, note)),
    control({ ...field, value: problem?.value ?? field.value }),
    problem && element("p", { class: "error", role: "alert" }, problem.text.replace(/\n.*\n *\^+/, "")),
  );
}

function control(field) {
  const { name, control: kind } = field;
  if (kind === "fixed") return null;
  if (kind === "fact") return button("Forget", () => set(name, ""), { "aria-label": `Forget: ${name}` });
  if (kind === "truth") return threeWay(field);
  return kind === "choice" || kind === "category" ? choice(field) : entry(field);
}

function threeWay({ name, value }) {
  const option = ([own, label]) =>
    button(own || "?", () => own === value || set(name, own), {
      "aria-pressed": String(own === value),
      "aria-label": label,
      "data-key": `${name}: ${label}`,
    });
  const options = [
    ["yes", "yes"],
    ["no", "no"],
    ["", "unknown"],
  ];
  return element("div", { class: "switch", role: "group", "aria-label": name }, options.map(option));
}

function choice(field) {
  const { name, value, options } = field;
  const chosen = options.find((each) => each.toLowerCase() === value.toLowerCase()) ?? value;
  const option = (own, label = own) => element("option", { value: own, selected: own === chosen }, label);
  const onchange = ({ target }) => {
    if (target.value !== OTHER) return set(name, target.value);
    const typed = entry({ ...field, value: "" });
    target.replaceWith(typed);
    typed.firstChild.focus();
  };
  return element(
    "select",
    { "aria-label": name, "data-key": name, onchange },
    option("", "unknown"),
    [...new Set([...options, chosen].filter(Boolean))].map((each) => option(each)),
    field.control === "category" && option(OTHER, "another…"),
  );
}

/** It counts on Enter or when it is left. A date's picker counts at once, but not a year that is half typed. */
function entry({ name, control: kind, value, unit }) {
  let [sent, isTyping] = [value, false];
  const commit = () => {
    if (input.value === sent || input.validity.badInput || !input.isConnected) return;
    set(name, (sent = input.value));
  };
  const input = element("input", {
    type: TYPES[kind] ?? "text",
    value,
    "aria-label": unit ? `${name}, in ${unit}` : name,
    "data-key": name,
    autocomplete: "off",
    enterkeyhint: "done",
    placeholder: kind === "number" && "number",
    onkeydown: ({ key }) => (key === "Enter" ? commit() : (isTyping = true)),
    onpointerdown: () => (isTyping = false),
    onchange: () => isTyping || commit(),
    onblur: commit,
  });
  return element("span", { class: `entry ${kind}` }, input, unit && element("small", {}, unit));
}

function workedOut({ name, value, working }, open) {
  const summary = element(
    "summary",
    { "data-key": name },
    element("span", {}, name),
    element(value ? "b" : "i", {}, value || "unknown"),
  );
  const lines = paragraphs(working.length ? working : ["No rule gives it a value here."]);
  return element(
    "li",
    {},
    element("details", { open, "data-name": name }, summary, element("div", { class: "lines" }, lines)),
  );
}

$("fact-search").oninput = draw;
listen("view", (turn) => {
  if (turn && !turn.reply.refused && !state.view.situation.length) problems.clear();
  draw();
});
listen("transcript", () => problems.clear());
