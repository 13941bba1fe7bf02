// The page: it keeps the transcript, and asks the server for everything else.

import { call } from "./api.js";
import { startComposer } from "./composer.js";
import { $, element, fill, paragraphs, quiet } from "./dom.js";
import { drawGraph } from "./graph.js";
import { drawDescription, drawFacts, drawFindings, drawHistory, drawRevision, drawRules } from "./panels.js";

const POLL = 2000;
const KEPT_TURNS = 100;
const CHECKS = { policy: "Check the policy.", base: "Is the base consistent?" };
const OPENINGS = {
  policy:
    "Give advice, such as “Ring if my boss calls.” State facts, ask what it would do and why, and correct it. Say “Help.” for more.",
  base: "Describe a case, ask for its class and why, and give feedback. Say “Help.” for the sentences.",
  model: "Ask when the model does something, or what it does when. Say “Help.” for the sentences.",
};

const page = document.body.dataset;
const narrow = matchMedia("(max-width: 760px)");
const examples = await (await fetch("static/examples/examples.json")).json();
const state = {
  turns: JSON.parse(sessionStorage.turns ?? "[]"),
  status: {},
  view: { facts: [] },
  shown: null, // The answer whose argument is drawn, or null for the present situation.
  check: null,
};

// One thing at a time, so that replies and views arrive in the order of the sentences.
let queue = Promise.resolve();
let pending = 0;

function inTurn(job) {
  pending++;
  queue = queue
    .then(job)
    .then(
      () => report(""),
      (error) => report(error.message),
    )
    .finally(() => pending--);
  return queue;
}

function report(trouble) {
  $("trouble").textContent = trouble;
  $("trouble").hidden = !trouble;
}

function say(sentence) {
  const turn = { sentence };
  state.turns.push(turn);
  $("welcome").hidden = true;
  state.turns.slice(-2).forEach(drawTurn);
  return inTurn(async () => {
    turn.reply = await call("say", { sentence }).catch((error) => ({ text: error.message, refused: true }));
    drawTurn(turn);
    if (!turn.reply.refused) state.shown = null;
    try {
      await refresh(turn);
    } finally {
      drawTurn(turn);
      keepTurns();
    }
  });
}

function keepTurns() {
  const kept = state.turns.filter((turn) => turn.reply).slice(-KEPT_TURNS);
  try {
    sessionStorage.turns = JSON.stringify(kept, (key, value) => (key === "element" ? undefined : value));
  } catch {
    sessionStorage.removeItem("turns"); // Too long for the browser to keep over a reload.
  }
}

/** Fetch and draw everything. `turn` is the one that has just been answered, if any. */
async function refresh(turn) {
  const status = await call("status");
  const view = await call("view");
  if (status.dialogue !== sessionStorage.dialogue) begin(status, turn);
  const changed = status.version !== state.status.version && turn;
  Object.assign(state, { status, view });
  if (turn && !turn.reply.refused) {
    if (view.answer?.nodes.length) state.shown = turn.answer = { title: turn.sentence, argument: view.answer };
    if (turn.sentence === CHECKS[view.kind]) state.check = { text: turn.reply.text, version: status.version };
  }
  const undone = state.undoable;
  state.undoable = view.undoable && (changed || state.undoable);
  if (undone && undone !== state.undoable) drawTurn(undone);
  if (page.kind !== view.kind) {
    page.kind = view.kind;
    page.centre = view.kind === "model" ? "description" : "argument";
  }
  if (view.kind === "base" && changed && view.undoable) page.centre = "revision";
  else if (state.shown && turn) page.centre = "argument";
  else if (turn && turn.sentence === CHECKS[view.kind]) page.centre = "check";
  drawHeader();
  drawFacts(view.facts, say);
  drawDescription(view.description);
  await drawCentre();
}

/** The server has another dialogue for this tab: an example was opened or left, or the server was restarted. */
function begin({ dialogue, example }, turn) {
  sessionStorage.dialogue = dialogue;
  const turns = state.turns.filter((each) => each === turn || !each.reply);
  Object.assign(state, { turns, shown: null, check: null, undoable: null });
  keepTurns();
  fill(
    $("log"),
    example && quiet(examples[example].about),
    turns.map((each) => each.element),
  );
  $("welcome").hidden = Boolean(example) || turns.length > 0;
}

function drawHeader() {
  const { title, saved, example } = state.status;
  document.title = `${title} · Advisee`;
  $("title").textContent = title;
  $("saved").textContent = example
    ? "an example, not saved"
    : saved
      ? "saved as you go"
      : page.kind === "model"
        ? ""
        : "not saved";
  $("leave").hidden = !example;
  $("opening").textContent = OPENINGS[page.kind];
  const said = new Set(state.turns.map((turn) => turn.sentence));
  const next = examples[example]?.story.find((sentence) => !said.has(sentence));
  if (!next && document.activeElement === $("next")) $("sentence").focus();
  $("next").hidden = !next;
  $("next-sentence").textContent = next ?? "";
}

function drawTurn(turn) {
  const { sentence, reply, answer } = turn;
  const fresh = !turn.element;
  const action = (label, onclick) => element("button", { onclick }, label);
  const answering = (words) => () => {
    $("sentence").focus({ preventScroll: true });
    say(words);
  };
  const readings = reply?.refused && turn === state.turns.at(-1) ? [...reply.text.matchAll(/^ +\((\d)\) /gm)] : [];
  const actions = [
    answer && action("Argument", () => showArgument(answer)),
    state.undoable === turn && action("Undo", answering("Undo.")),
    ...readings.map(([, number]) => action(`Reading ${number}`, answering(number))),
  ];
  const kind = !reply ? "waiting" : reply.refused ? "refused" : (reply.answer ?? "");
  const body = reply ? paragraphs(reply.text.split("\n")) : quiet("Thinking…");
  // The reply is drawn once, so that a screen reader reads it once.
  if (fresh)
    $("log").append(
      (turn.element = element(
        "article",
        {},
        element("p", { class: "said" }, sentence),
        element("div"),
        element("footer"),
      )),
    );
  const [, replied, footer] = turn.element.children;
  if (replied.className !== `reply ${kind}`) {
    replied.className = `reply ${kind}`;
    fill(replied, body);
  }
  fill(footer, actions);
  if (turn === state.turns.at(-1)) $("scroller").scrollTop = turn.element.offsetTop - 12;
}

function drawArgument(sought) {
  const { view, shown } = state;
  const argument = shown?.argument ??
    view.present ?? { lines: ["Describe a case to see its class."], nodes: [], edges: [], marks: {} };
  const texts = new Map(view.rules?.rules.map((rule) => [rule.number, rule.text]));
  $("argument-title").textContent = shown?.title ?? "In the present situation";
  $("to-present").hidden = !shown;
  $("legend").hidden = !argument.nodes.length;
  fill($("argument-lines"), paragraphs(argument.lines));
  drawGraph($("graph"), argument, (number) => texts.get(number));
  if (view.rules) drawRules(view.rules, argument.marks, sought);
}

async function drawCentre() {
  const current = narrow.matches ? page.tab : page.centre;
  for (const button of document.querySelectorAll("nav button"))
    button.ariaCurrent = String(button.dataset.tab === current);
  drawArgument();
  drawFindings(state.check, state.status.version);
  if (page.centre === "revision") drawRevision(await call("revision"));
  if (page.centre === "history") drawHistory(await call("decisions"), await call("history"), explain);
}

function openTab(tab) {
  page.tab = tab;
  if (tab !== "dialogue" && tab !== "rules") page.centre = tab;
  return drawCentre().catch((error) => report(error.message));
}

function showArgument(answer) {
  state.shown = answer;
  openTab("argument");
  $("argument").focus();
}

function explain(number) {
  return inTurn(async () =>
    showArgument({ title: `Decision ${number}`, argument: (await call(`decisions/${number}`)).argument }),
  );
}

function switchTo(example) {
  return inTurn(async () => {
    await call("example", { example });
    $("composer").reset();
    fill($("reading"));
    await refresh();
    $(example ? "next" : "sentence").focus();
  });
}

/** Other clients give advice too, and programs decide. */
async function lookForNews() {
  const { dialogue, version, last_decision } = await call("status");
  if (dialogue !== sessionStorage.dialogue || version !== state.status.version || !$("trouble").hidden)
    return refresh();
  if (last_decision === state.status.last_decision) return;
  state.status.last_decision = last_decision;
  if (page.centre === "history") await drawCentre();
}

fill(
  $("examples"),
  Object.entries(examples).map(([name, { title, about }]) =>
    element("button", { onclick: () => switchTo(name) }, element("strong", {}, title), about),
  ),
);
for (const button of document.querySelectorAll("nav button")) button.onclick = () => openTab(button.dataset.tab);
for (const button of document.querySelectorAll("[data-say]")) button.onclick = () => say(button.dataset.say);
$("next").onclick = () =>
  state.turns.at(-1)?.sentence === $("next-sentence").textContent || say($("next-sentence").textContent);
$("leave").onclick = () => switchTo(null);
$("to-present").onclick = () => showArgument(null);
$("filter").oninput = () => drawArgument();
$("run-check").onclick = () => {
  fill($("findings"), quiet("Checking…"));
  say(CHECKS[page.kind]);
};
$("show-examples").onclick = () => {
  openTab("dialogue");
  $("welcome").hidden = false;
  $("examples").firstChild.focus();
};
document.addEventListener("rule", ({ detail: number }) => {
  if (narrow.matches) openTab("rules");
  if (!$(`rule-${number}`)) drawArgument(number);
  $(`rule-${number}`)?.focus();
});
addEventListener("resize", () => $("graph").offsetParent && drawArgument());
narrow.onchange = () => openTab(page.tab);
startComposer(say, () => state.turns.map((turn) => turn.sentence));

state.turns.forEach(drawTurn);
await inTurn(() => refresh());
$("welcome").hidden = state.turns.length > 0 || Boolean(state.status.example);
if (!narrow.matches) $("sentence").focus();
setInterval(() => document.hidden || pending || inTurn(lookForNews), POLL);
