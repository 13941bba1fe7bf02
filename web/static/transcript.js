// What has been said.

import { isOutdated, showArgument, showRuleOf } from "./argument.js";
import { $, button, element, fill, listen, quiet, showRule } from "./dom.js";
import { saved, state } from "./session.js";
import { say, settle } from "./talk.js";
import { paragraphs, plainLine } from "./text.js";

const articles = new WeakMap();
let isBehind = false; // A hidden transcript cannot be scrolled.

function drawTurn(turn) {
  const { sentence, reply } = turn;
  if (!articles.get(turn)?.isConnected) {
    const said = sentence && element("blockquote", { class: "said" });
    articles.set(turn, element("article", {}, said, element("div"), element("footer")));
    $("log").append(articles.get(turn));
  }
  const replied = articles.get(turn).querySelector("div");
  const held = !reply && !$("trouble").hidden;
  const kind = !reply ? (held ? "waiting held" : "waiting") : !sentence ? "note" : kindOf(reply);
  // The reply is drawn once, so that a screen reader reads it once.
  if (replied.className !== `reply ${kind}`) {
    replied.className = `reply ${kind}`;
    if (sentence) fill(articles.get(turn).firstChild, sentence.split("\n").map(plainLine));
    const onRule = (number) =>
      turn.answer && isOutdated(turn.answer) ? showRuleOf(turn.answer, number) : showRule(number);
    const waiting = turn.sentTo
      ? "No reply came. I will ask for it when the server is back."
      : "Not sent yet. It goes when the server is back.";
    fill(replied, reply ? paragraphs(reply.text.split("\n"), onRule) : quiet(held ? waiting : "Thinking…"));
  }
  drawActions(turn);
}

const kindOf = (reply) => (reply.refused || reply.unsure ? "refused" : (reply.answer ?? ""));

function drawActions(turn) {
  const { sentence, reply, answer } = turn;
  const isLast = turn === saved.turns.at(-1);
  const isLastChange = turn === saved.turns.findLast((each) => each.changed) && saved.turns.at(-1).reply;
  const answering = (label, words, isGuarded) =>
    button(label, () => {
      $("scroller").focus({ preventScroll: true });
      say(words, isGuarded ? state.status.version : undefined);
    });
  const { undoable, redoable } = state.view;
  const readings = isLast && reply?.refused ? [...reply.text.matchAll(/^ +\((\d)\) /gm)] : [];
  const isAsking = isLast && /Say "Yes\."|Did you mean "/.test(reply?.text);
  const dropped = { text: "You took this back before it was sent.", refused: true };
  const actions = element(
    "footer",
    {},
    answer && button("Argument", () => showArgument(answer)),
    isLastChange && (redoable ? answering("Redo", "Redo.", true) : undoable && answering("Undo", "Undo.", true)),
    isAsking && answering("Yes", "Yes."),
    readings.map(([, number]) => answering(`Reading ${number}`, number)),
    reply?.unsure && answering("Say it again", sentence),
    !reply && !turn.sentTo && !$("trouble").hidden && button("Don't send", () => turn.sentTo || settle(turn, dropped)),
  );
  const footer = articles.get(turn).lastChild;
  if (footer.textContent !== actions.textContent) footer.replaceWith(actions);
}

/** The start of the last turn comes to the top, so that a long reply is read from its beginning. */
function scrollToLast() {
  isBehind = !$("scroller").offsetParent;
  if (!isBehind && $("log").lastChild) $("scroller").scrollTop = $("log").lastChild.offsetTop - 12;
}

function redrawActions() {
  for (const turn of saved.turns) if (articles.get(turn)?.isConnected) drawActions(turn);
}

export function drawTranscript() {
  fill($("log"));
  saved.turns.forEach(drawTurn);
  scrollToLast();
}

listen("transcript", drawTranscript);
listen("turn", (turn) => {
  $("welcome").hidden = true;
  drawTurn(turn);
  redrawActions();
  scrollToLast();
});
listen("view", (turn) => {
  redrawActions();
  if (turn) scrollToLast();
});
listen("tab", () => isBehind && scrollToLast());
// A phone's keyboard, or the suggestion under the transcript, takes room from it.
new ResizeObserver(() => $("welcome").hidden && scrollToLast()).observe($("scroller"));
