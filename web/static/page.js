// The page's frame: the header, the welcome and the demos. Each panel draws itself when there is news.

import { call } from "./api.js";
import { startComposer } from "./composer.js";
import { $, button, element, fill, listen } from "./dom.js";
import "./facts.js";
import "./history.js";
import "./panels.js";
import "./rules.js";
import { personName, rename, saved, state } from "./session.js";
import "./table.js";
import { choice, narrow, offerTab, openTab } from "./tabs.js";
import { lookForNews, order, say, switchTo } from "./talk.js";
import { drawTranscript } from "./transcript.js";

const POLL = 2000;
const OPENINGS = {
  policy:
    "Give advice, such as “Ring if my boss calls.”, or paste a whole policy. State facts, ask what it would do and why, and correct it. Say “Help.” for more.",
  base: "Describe a case, ask for its class and why, and give feedback. Say “Help.” for the sentences.",
  model: "Ask when the model does something, or what it does when. Say “Help.” for the sentences.",
};

const page = document.body.dataset;
let demos = {};

function drawHeader() {
  const { title, saved: isSaved } = state.status;
  if (!title) return;
  document.title = `${title} · Advisee`;
  $("title").textContent = title;
  $("saved").textContent = state.demo
    ? "a demo, not saved"
    : isSaved
      ? "saved as you go"
      : page.kind === "model"
        ? ""
        : "not saved";
  $("leave").hidden = !state.demo;
  $("opening").textContent = OPENINGS[page.kind];
  const said = new Set(saved.turns.map((turn) => turn.sentence));
  const next = demos[state.demo]?.story.find((sentence) => !said.has(sentence));
  if (!next && document.activeElement === $("next")) $("scroller").focus();
  $("next").hidden = !next;
  $("next-sentence").textContent = next ?? "";
}

/** The centre follows the dialogue. */
function follow(turn) {
  const { kind, check, answer, undoable, redoable } = state.view;
  if (page.kind !== kind) {
    page.kind = kind;
    offerTab(kind === "model" ? "description" : "argument");
  }
  if (!turn || turn.reply.refused || choice.isRecent) return;
  if (check) offerTab("check");
  else if (kind === "base" && turn.changed && undoable && !redoable && page.centre === "argument") offerTab("revision");
  else if (answer) offerTab("argument");
}

function drawPerson(isAsking) {
  $("introduce").hidden = !isAsking;
  $("person").textContent = personName() || "Your name";
}

function giveName(name) {
  rename(name);
  drawPerson(false);
  state.status = { ...state.status, last_decision: null }; // Other decisions are in sight now.
  lookForNews();
  if (!narrow.matches) $("sentence").focus();
}

async function openDemo(demo) {
  $("next").hidden = true;
  await switchTo(demo);
  openTab("dialogue");
  offerTab(page.kind === "model" ? "description" : "argument");
  $("welcome").hidden = Boolean(demo) || saved.turns.length > 0;
  $(demo && !$("next").hidden ? "next" : "scroller").focus();
}

async function drawDemos() {
  const lacking = await call("example").catch(() => ({}));
  const card = ([name, { title, about }]) =>
    button([element("strong", {}, title), lacking[name] ?? about], () => openDemo(name), { disabled: name in lacking });
  fill($("demos"), Object.entries(demos).map(card));
}

for (const each of document.querySelectorAll("[data-say]")) each.onclick = () => order(each.dataset.say);
$("next").onclick = () =>
  saved.turns.at(-1)?.sentence === $("next-sentence").textContent || say($("next-sentence").textContent);
$("leave").onclick = () => openDemo(null);
$("dismiss").onclick = () => ($("mistake").hidden = true);
$("show-demos").onclick = () => {
  openTab("dialogue");
  $("welcome").hidden = false;
  $("scroller").scrollTop = 0;
  $("demos").firstChild?.focus({ preventScroll: true });
};
$("person").onclick = () => {
  openTab("dialogue");
  drawPerson(true);
  $("name").value = personName() ?? "";
  $("name").select();
};
$("introduce").onsubmit = (event) => {
  event.preventDefault();
  giveName($("name").value.trim());
};
$("no-name").onclick = () => giveName(personName() ?? "");
listen("view", (turn) => {
  follow(turn);
  drawHeader();
});

startComposer();
drawPerson(personName() === null);
drawTranscript();
offerTab("argument");
demos = await (await fetch("static/examples/examples.json")).json();
await lookForNews();
drawHeader();
await drawDemos();
// The user may have asked for the demos while they were loading.
if (saved.turns.length === 0 && !state.demo) $("welcome").hidden = false;
if (!narrow.matches && document.activeElement === document.body) $("sentence").focus();
for (const event of ["focus", "online"]) addEventListener(event, lookForNews);
setInterval(() => document.hidden || lookForNews(), POLL);
