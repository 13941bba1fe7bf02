// The saved examples, and whether each still gets its answers.

import { call } from "./api.js";
import { $, badge, button, element, fill, listen, quiet } from "./dom.js";
import { state } from "./session.js";
import { openTab } from "./tabs.js";
import { order } from "./talk.js";
import { paragraphs } from "./text.js";

let drawnFor = null;

export function exampleCard({ number, name, passes, facts, answers, fault }, tools) {
  const answer = ({ question, expected, got, met, reasons }) =>
    element(
      "div",
      { class: "answer" },
      element(
        "p",
        {},
        `${question} `,
        met
          ? element("b", {}, expected)
          : [element("del", {}, expected), " ", element("b", { class: "error" }, `now ${got}`)],
      ),
      !met && tools && element("details", { class: "lines" }, element("summary", {}, "Why"), paragraphs(reasons)),
    );
  const stated = facts.join(" ");
  const isNamed = !stated.startsWith(name.replace(/ …$/, ""));
  return element(
    "li",
    {},
    element(
      "div",
      { class: "heading" },
      element("h3", {}, isNamed ? `${number}. ${name}` : `Example ${number}`),
      passes ? badge("fired", "passes") : badge("lost", "fails"),
    ),
    quiet(stated || "No facts."),
    answers.map(answer),
    fault && element("p", { class: "error" }, fault),
    tools,
  );
}

function toolsFor({ number, passes, fault }) {
  const tool = (label, verb, then) =>
    button(label, () => order(`${verb} example ${number}.`).then(then), { "data-key": `${verb} ${number}` });
  return element(
    "div",
    { class: "toolbar" },
    !fault && tool("Open", "Open", (reply) => reply?.refused || openTab("argument")),
    !passes && !fault && tool("Accept the new answer", "Update"),
    tool("Forget", "Forget"),
  );
}

async function draw() {
  const { dialogue, version, examples, title, saved } = state.status;
  const stamp = [dialogue, version, examples].join();
  if (state.view.kind === "model" || stamp === drawnFor) return;
  drawnFor = stamp;
  const results = await call("examples").catch((error) => error);
  if (stamp !== drawnFor) return;
  if (results instanceof Error) {
    drawnFor = null;
    Object.assign($("example-count"), { hidden: false, textContent: "?", className: "badge open" });
    return fill($("example-list"), element("li", { class: "error" }, results.message));
  }
  const failing = results.filter((each) => !each.passes);
  const [kind, text] = failing.length ? ["lost", `${failing.length} ✗`] : ["fired", `${results.length} ✓`];
  Object.assign($("example-count"), { hidden: !results.length, textContent: text, className: `badge ${kind}` });
  $("example-count").parentNode.title = results.length
    ? `${results.length - failing.length} of ${results.length} pass`
    : "";
  $("example-tally").textContent = results.length ? `${results.length - failing.length} of ${results.length} pass` : "";
  const file = `${title.replace(/\.[^.]*$/, "")}.examples.txt`;
  $("example-help").textContent = [
    "An example holds the present facts and the answer that you last asked for, or else every answer.",
    "Each change is tried against it.",
    saved && `Everyone here sees it, in ${file}, which advisee run plays.`,
  ]
    .filter(Boolean)
    .join(" ");
  fill(
    $("example-list"),
    [...new Set([...failing, ...results])].map((each) => exampleCard(each, toolsFor(each))),
  );
}

$("keep-example").onsubmit = async (event) => {
  event.preventDefault();
  const name = $("example-name").value.replace(/["“”]/g, "'").trim();
  const reply = await order(name ? `Keep this as the example "${name}".` : "Keep this as an example.");
  if (!reply?.refused) $("keep-example").reset();
};
listen("view", draw);
