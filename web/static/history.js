// The changes and the decisions, a page at a time.

import { call } from "./api.js";
import { showArgument } from "./argument.js";
import { $, afterPause, button, capitalised, element, fill, listen, quiet, update } from "./dom.js";
import { isOpen } from "./tabs.js";
import { complain } from "./talk.js";

const PAGE = 8;

const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** A list that turns its own pages. `starts` has where each page that was turned to begins. */
function pagedList(id, path, build, nothing) {
  let [starts, asked] = [[], 0];
  async function draw(turned = starts) {
    const [number, search] = [++asked, $("history-search").value];
    starts = turned;
    const found = await call(path, null, { limit: PAGE + 1, search, ...(starts.length && { up_to: starts.at(-1) }) });
    if (number !== asked) return;
    const turn = (label, to, disabled) =>
      button(label, () => draw(to).catch(complain), { disabled, "data-key": label, "aria-label": `${label} ${id}` });
    const turns = [
      turn("Later", starts.slice(0, -1), !starts.length),
      turn("Earlier", [...starts, found[PAGE]?.number], !found[PAGE]),
    ];
    fill($(`${id}-pages`), (starts.length > 0 || found.length > PAGE) && turns);
    if (found.length) update($(id), found.slice(0, PAGE), build);
    else fill($(id), element("li", { class: "quiet" }, search.trim() ? "None has those words." : nothing));
  }
  return draw;
}

function difference(lines) {
  const line = (text) => element({ "-": "del", "+": "ins" }[text[0]] ?? "p", {}, text);
  return element("div", { class: "difference" }, lines.length ? lines.map(line) : quiet("No line changed."));
}

function change({ number, time, who, words, undone, by_hand, difference: lines }) {
  const reveal = ({ target }) =>
    call(`history/${number}`).then((found) => {
      target.parentNode?.append(difference(found.difference));
      target.remove();
    }, complain);
  return element(
    "li",
    {},
    !by_hand && button("Lines", reveal, { "aria-label": `Lines of change ${number}` }),
    element(
      "small",
      {},
      element("b", {}, by_hand ? "Edited by hand" : who),
      ` · ${when(time)} · change ${number}${undone ? " · undone" : ""}`,
    ),
    by_hand ? difference(lines) : element(undone ? "del" : "p", { class: "words" }, words.replace(/: \|.*/s, ": …")),
  );
}

function decision({ number, time, who, facts, outcome, values }) {
  const explain = () =>
    call(`decisions/${number}`).then(
      ({ argument, version }) => showArgument({ title: `Decision ${number}`, argument: { ...argument, version } }),
      complain,
    );
  const pair = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, JSON.stringify(value)));
  return element(
    "li",
    {},
    button("Why?", explain, { "aria-label": `Why? Explain decision ${number}`, "data-key": number }),
    element("small", {}, element("b", {}, who), ` · ${when(time)} · decision ${number}`),
    element("p", {}, outcome.slice(0, 3).join(" ")),
    values
      ? element("dl", { class: "sent" }, Object.entries(values).map(pair))
      : quiet(capitalised(facts.join("; ")) || "No facts."),
  );
}

const lists = [
  pagedList("changes", "history", change, "Nothing has changed yet."),
  pagedList("decisions", "decisions", decision, "Nothing has been decided yet."),
];
const drawAll = (starts) => isOpen("history") && lists.forEach((draw) => draw(starts).catch(complain));

$("history-search").oninput = afterPause(() => drawAll([]), 250);
listen("view", () => drawAll());
listen("tab", () => drawAll([]));
