// A change to the rules, with what it would do, before it is kept.

import { call } from "./api.js";
import { $, afterPause, badge, counted, element, fill, quiet } from "./dom.js";
import { exampleCard } from "./examples.js";
import { gridEditor } from "./grid.js";
import { state } from "./session.js";
import { lookForNews, say } from "./talk.js";
import { paragraphs } from "./text.js";

const PAUSE = 500;
const READ_AS = {
  rules: ["fired", "rule"],
  facts: ["plain", "fact"],
  nothing: ["plain", "no change"],
  refused: ["lost", "not read"],
};

let editing = null; // `text` gives what would be said of the `rule`, and `onKept` hears what was left unsaid.
let previewed = null;
let isAsking = false;
let unkept = "";

/** Without a text, what was typed here before and not kept is still there. */
export function addRules(text = "", whenKept = () => {}) {
  const area = textArea("Rules, one on each line", text || unkept, 6);
  area.placeholder = "Type or paste rules, one on each line. A list or a table may follow a line that ends in a colon.";
  const onKept = (rest) => {
    unkept = rest;
    whenKept();
  };
  open("Add rules", [area], { text: () => (unkept = area.value), onKept });
}

/** The server writes no table file, so its rows are edited here only if `isMoving` them into the policy. */
export function editRule(rule, isMoving = false) {
  const { number, text } = rule;
  const grid = rule.grid?.file && !isMoving ? null : rule.grid;
  const area = textArea(`Rule ${number}`, text, Math.max(3, text.split("\n").length + 1));
  const editor = grid ? gridEditor(grid, edited) : { parts: [area], text: () => area.value.trim() };
  const start = isMoving ? text : editor.text();
  const said = () => (editor.text() && editor.text() !== start ? `Rule ${number}: ${editor.text()}` : "");
  const note = !grid && rule.grid && quiet(`To change the rows, edit ${rule.grid.file}. The rules follow it at once.`);
  open(`Edit rule ${number}`, [...editor.parts, note], { text: said, rule, isOneRule: true });
}

export function rankRule(rule, rules) {
  const { number, text } = rule;
  const way = element(
    "select",
    { "aria-label": "Its rank", onchange: edited },
    ["beats", "yields to"].map((each) => element("option", {}, each)),
  );
  const others = rules.filter((each) => each.number !== number).toSorted((one, other) => one.number - other.number);
  const options = others.map((rule) =>
    element("option", { value: rule.number }, `Rule ${rule.number}: ${rule.text.split("\n")[0]}`),
  );
  const other = element(
    "select",
    { "aria-label": "The other rule", onchange: edited },
    element("option", { value: "" }, "Choose a rule"),
    options,
  );
  const said = () => {
    const [winner, loser] = way.value === "beats" ? [number, other.value] : [other.value, number];
    return other.value && `Actually, rule ${winner} beats rule ${loser}.`;
  };
  open(`Rank rule ${number}`, [quoted(text), element("div", { class: "toolbar" }, way, other)], { text: said, rule });
}

export function changeBy(command, rule) {
  open(command, [quoted(rule.text)], { text: () => `${command}.`, rule, label: command.split(" ")[0] });
}

const quoted = (text) => element("blockquote", { class: "lines" }, paragraphs(text.split("\n"), null));

function textArea(label, text, rows) {
  return element("textarea", { "aria-label": label, rows, oninput: edited }, text);
}

function open(title, parts, how) {
  [editing, previewed] = [how, null];
  $("change-title").textContent = title;
  fill($("editor"), parts);
  fill($("preview"));
  $("change").showModal();
  ($("editor").querySelector("textarea, td input, select") ?? $("cancel-change")).focus();
  hold();
  preview();
}

const previewSoon = afterPause(preview, PAUSE);

function edited() {
  hold();
  previewSoon();
}

function hold() {
  $("keep-change").disabled = true;
  $("keep-change").textContent = editing.label ?? "Keep";
  $("preview").ariaBusy = "true";
  fill($("verdict"), editing.text().trim() && quiet("Working out the effect…"));
}

/** One request at a time. When it returns, the text may have moved on. */
async function preview() {
  if (isAsking || !$("change").open) return;
  const [asked, sentence] = [editing, editing.text()];
  if (!sentence.trim()) return fill($("preview"), quiet("What it would change appears here, before you keep it."));
  isAsking = true;
  const found = await call("preview", { sentence }).catch((error) => ({ error }));
  if (found.version !== state.status.version) await lookForNews();
  isAsking = false;
  if (asked !== editing || sentence !== editing.text()) return preview();
  $("preview").ariaBusy = "false";
  previewed = { ...found, sentence };
  if (found.error)
    return (fill($("verdict")), fill($("preview"), element("p", { class: "error" }, found.error.message)));
  draw(found);
}

const accepted = (readings) => readings.filter((each) => each.changes !== "refused");

function draw({ readings, effect, examples }) {
  const section = (title, ...parts) => element("section", {}, element("h3", {}, title), ...parts);
  const lines = (text) => element("div", { class: "lines" }, paragraphs(text, null));
  const reading = ({ sentence, changes, reply }) =>
    element(
      "li",
      { class: changes },
      readings.length > 1 &&
        element("div", { class: "heading" }, element("b", {}, sentence.split("\n")[0]), badge(...READ_AS[changes])),
      // A table is on view in the editor, and need not be read back.
      lines(reply.split("\n").filter((line) => !line.startsWith("|") && !line.startsWith('It was: "'))),
    );
  const { count, broken, mended, unplayed } = examples;
  const cards = (results) =>
    element(
      "ul",
      { class: "records" },
      results.map((each) => exampleCard(each)),
    );
  const refused = readings.filter((each) => each.changes === "refused");
  fill(
    $("preview"),
    overtaken(),
    readings.length > 1 &&
      refused.length > 0 &&
      section("What I cannot read", element("ul", { class: "readings records" }, refused.map(reading))),
    broken.length > 0 && section(`It breaks ${counted(broken.length, "example")}`, cards(broken)),
    readings.length === 1 && effect.length > 0 && section("Its effect", lines(effect)),
    section(
      "How it is read",
      element("ul", { class: "readings records" }, (readings.length > 1 ? accepted(readings) : readings).map(reading)),
    ),
    readings.length > 1 && effect.length > 0 && section("Its effect", lines(effect)),
    mended.length > 0 && section(`It mends ${counted(mended.length, "example")}`, cards(mended)),
  );
  fill(
    $("verdict"),
    refused.length > 0 &&
      badge("lost", readings.length > 1 ? `${refused.length} of ${readings.length} not read` : "not read"),
    broken.length > 0 && badge("lost", `breaks ${counted(broken.length, "example")}`),
    unplayed > 0 && badge("open", `no time for ${counted(unplayed, "example")}`),
    count > 0 && !broken.length && !unplayed && badge("fired", "breaks no example"),
    editing.isOneRule && readings.length > 1 && badge("open", `read as ${readings.length} separate sentences`),
  );
  const kept = accepted(readings).length;
  $("keep-change").disabled = !kept || (refused.length > 0 && !editing.onKept);
  if (refused.length && kept && editing.onKept) $("keep-change").textContent = `Keep the other ${kept}`;
}

/** Someone else may have changed the very rule that is open here. */
function overtaken() {
  if (!editing.rule) return null;
  const { number, text } = editing.rule;
  const now = state.view.rules.rules.find((each) => each.number === number)?.text;
  const news = now
    ? `Rule ${number} has changed since you opened it. It is now: ${now}`
    : `Rule ${number} has been forgotten since you opened it.`;
  return now !== text && element("div", { class: "notice lines" }, paragraphs(news.split("\n"), null));
}

async function keep() {
  const { sentence, readings, version } = previewed;
  const rest = readings.filter((each) => each.changes === "refused").map((each) => each.sentence);
  $("keep-change").disabled = true;
  const reply = await say(
    rest.length
      ? accepted(readings)
          .map((each) => each.sentence)
          .join("\n")
      : sentence,
    version,
  );
  if (reply?.refused) {
    await preview();
    return $("preview").prepend(element("p", { class: "error", role: "alert" }, reply.text));
  }
  editing.onKept?.(rest.join("\n"));
  $("change").close();
  if (rest.length) addRules();
  else if (editing.rule) ($(`rule-${editing.rule.number}`) ?? $("add-rules")).focus();
}

$("keep-change").onclick = keep;
$("cancel-change").onclick = () => $("change").close();
$("change").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("keep-change").click();
};
