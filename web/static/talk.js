// Saying sentences and keeping up with the server. It announces "turn" when one changes, and "view" when all else does.

import { Unanswered, call } from "./api.js";
import { $, announce, fill } from "./dom.js";
import { enter, random, save, saved, state } from "./session.js";
import { choice } from "./tabs.js";
import { paragraphs } from "./text.js";

const UNSURE = "I cannot tell whether this took effect. Look at the rules or the history before you say it again.";

// One thing at a time, so that replies and views arrive in the order of the sentences.
let queue = Promise.resolve();
let pending = 0;

function inTurn(job) {
  pending++;
  queue = queue
    .then(job)
    .then(
      () => setTrouble(""),
      (error) => setTrouble(error.message),
    )
    .finally(() => pending--);
  return queue;
}

/** A state of the server, which is shown for as long as it lasts. */
function setTrouble(text) {
  if ($("trouble").textContent === text) return;
  $("trouble").textContent = text;
  $("trouble").hidden = !text;
  saved.turns.filter((turn) => !turn.reply).forEach((turn) => announce("turn", turn));
}

/** Something that went wrong once, which is shown until it is dismissed. */
export function complain(error) {
  if (error instanceof Unanswered) return setTrouble(error.message);
  fill($("mistake-text"), paragraphs(error.message.split("\n")));
  $("mistake").hidden = false;
}

/** Gives the reply, or nothing if the sentence has to wait for the server. With a `version`, the rules must be those. */
export const say = (sentence, version) => take({ sentence, version });

/** Give a field of the form a value. The sentence depends on the facts before it, so it is written when its turn comes. */
export const enterFact = (name, value) => take({ sentence: `${name}: ${value || "unknown"}`, field: { name, value } });

async function take(turn) {
  turn.ticket = random();
  choice.isRecent = false;
  add(turn);
  await inTurn(catchUp);
  return turn.reply;
}

/** For a control, whose user may not be looking at the dialogue. */
export async function order(sentence, version) {
  const reply = await say(sentence, version);
  if (reply?.refused && !$("dialogue").offsetParent) complain(new Error(reply.text));
  return reply;
}

/** Other people give advice too, and programs decide. */
export const lookForNews = () => (pending ? queue : inTurn(catchUp));

export function switchTo(demo) {
  return inTurn(async () => {
    save();
    enter(demo);
    announce("transcript");
    await catchUp();
  });
}

export function settle(turn, reply) {
  turn.reply = reply;
  save();
  announce("turn", turn);
}

function add(turn, at = saved.turns.length) {
  saved.turns.splice(at, 0, turn);
  save();
  announce(turn === saved.turns.at(-1) ? "turn" : "transcript", turn);
}

async function catchUp() {
  let status = await call("status");
  if (state.demo && status.example !== state.demo) {
    await call("example", { example: state.demo });
    status = await call("status");
  }
  if (status.dialogue !== saved.dialogue) await resume(status);
  const waiting = () => saved.turns.find((turn) => !turn.reply);
  if (!waiting() && (JSON.stringify(status) !== JSON.stringify(state.status) || !$("trouble").hidden)) await refresh();
  for (let turn; (turn = waiting());) await send(turn);
}

async function send(turn) {
  const reply = await deliver(turn).catch((error) => {
    if (error instanceof Unanswered) throw error;
    return error.status < 500
      ? { text: error.message, refused: true }
      : { text: `${error.message} ${UNSURE}`, unsure: true };
  });
  settle(turn, reply);
  await refresh(turn);
}

/** The ticket makes it safe to send a sentence again when its reply was lost. */
async function deliver(turn) {
  if (turn.field) {
    const written = await call("fact", turn.field);
    if (!written) return { text: "That is unknown already." };
    Object.assign(turn, { sentence: written, field: null });
  }
  turn.sentTo = saved.dialogue;
  save();
  return call("say", { sentence: turn.sentence, ticket: turn.ticket, version: turn.version });
}

/** The server has a new dialogue for this tab, as after a restart. The transcript stays, and the facts are said again. */
async function resume({ dialogue, title, saved: isSaved, version }) {
  if (saved.dialogue && saved.turns.length) {
    for (const turn of saved.turns) if (!turn.reply && turn.sentTo) settle(turn, { text: UNSURE, unsure: true });
    const facts = saved.situation.join(" ");
    const restored = facts && title === saved.title && (await restore(facts));
    const news = [
      state.demo ? "The server started afresh, and so did this demo." : "The server started afresh.",
      !state.demo && version && !isSaved && "It has no file, so the rules went with it.",
      restored ? "I have stated your facts again." : facts && `These facts no longer hold: ${facts}`,
    ];
    const at = saved.turns.findIndex((turn) => !turn.reply);
    add({ reply: { text: news.filter(Boolean).join(" ") } }, at < 0 ? undefined : at);
  }
  Object.assign(saved, { dialogue, title });
  save();
}

async function restore(sentence) {
  const { readings } = await call("preview", { sentence }).catch((error) => {
    if (error instanceof Unanswered) throw error;
    return { readings: [{}] };
  });
  // Against other rules a fact might read as advice, which nobody asked to give.
  return readings.every((each) => each.changes === "facts") && !(await call("say", { sentence })).refused;
}

/** `turn` is the one that has just been answered, if any. */
async function refresh(turn) {
  const [status, view] = [await call("status"), await call("view")];
  if (status.dialogue !== saved.dialogue) return; // The next look resumes it, with the facts that are still saved.
  const changed = Boolean(state.status.version) && status.version !== state.status.version;
  const moved = changed || String(view.situation) !== String(saved.situation);
  Object.assign(state, { status, view });
  saved.situation = view.situation;
  if (turn && !turn.reply.refused) {
    turn.changed = changed;
    saved.check = view.check ?? saved.check;
    if (view.answer) state.shown = turn.answer = answerTo(turn, view.answer);
    else if (moved) state.shown = null;
  }
  save();
  announce("view", turn);
}

/** "Why?" is about the answer before it, whose title it keeps. */
function answerTo(turn, argument) {
  const earlier = saved.turns.findLast((each) => each.answer)?.answer;
  const isSame = earlier && JSON.stringify(earlier.argument) === JSON.stringify(argument) && !turn.reply.answer;
  return { title: isSame ? earlier.title : turn.sentence, argument };
}
