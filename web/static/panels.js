// The panels beside the dialogue. Each draws what the server sends, and acts by saying a sentence.

import { $, capitalised, element, fill, paragraphs, quiet } from "./dom.js";

const MAX_RULES = 200;
const MAX_CHOICES = 3;
const VERDICTS = { true: ["fired", "holds"], false: ["lost", "fails"], null: ["open", "out of time"] };

const badge = (kind, text = kind) => element("span", { class: `badge ${kind}` }, text);
const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function drawRules({ rules, others }, marks, sought) {
  const words = $("filter").value.toLowerCase();
  const matching = rules.filter(
    (rule) => `${rule.number} ${rule.text}`.toLowerCase().includes(words) || rule.number === sought,
  );
  // In a long list, the rules that matter now come before the limit does.
  const matters = (rule) => rule.number === sought || rule.number in marks;
  const kept = new Set([...matching.filter(matters), ...matching].slice(0, MAX_RULES));
  const shown = matching.filter((rule) => kept.has(rule) || rule.number === sought);
  const item = ({ number, text, notes }) =>
    element(
      "li",
      { id: `rule-${number}`, class: marks[number], tabindex: -1, "data-key": number },
      element("b", {}, String(number)),
      element("span", {}, text, notes.length > 0 && element("small", {}, notes.join(", "))),
      marks[number] && badge(marks[number]),
    );
  fill($("rule-list"), shown.map(item));
  const rest = matching.length - shown.length;
  const note = !rules.length
    ? "There are no rules yet."
    : rest
      ? `${rest.toLocaleString()} more. Search to find one.`
      : "";
  fill($("other-rules"), paragraphs([note, ...others].filter(Boolean)));
  $("filter").hidden = rules.length <= 12 && !words;
}

export function drawFacts(facts, say) {
  const item = (fact) =>
    element(
      "li",
      { class: fact.choices.at(-1)?.label === "unknown" && fact.choices.at(-1).chosen && "unknown" },
      element("span", {}, capitalised(fact.text), fact.note && element("small", {}, fact.note)),
      control(fact, say),
    );
  fill($("facts"), facts.length ? facts.map(item) : element("li", { class: "quiet" }, "No facts yet."));
}

function control({ text, choices, prompt, value }, say) {
  const named = { "aria-label": text, "data-key": text };
  if (prompt) {
    const onchange = ({ target }) => target.value && say(`${prompt} ${target.value}.`);
    return element("input", { ...named, type: "number", step: "any", value, onchange });
  }
  if (choices.length > MAX_CHOICES) {
    const options = choices.map((each) =>
      element("option", { value: each.sentence, selected: each.chosen }, each.label),
    );
    const unset = !choices.some((each) => each.chosen) && element("option", { value: "" }, "unknown");
    return element("select", { ...named, onchange: ({ target }) => target.value && say(target.value) }, unset, options);
  }
  const button = ({ label, sentence, chosen }) =>
    element(
      "button",
      {
        "aria-pressed": String(chosen),
        "aria-label": label,
        title: sentence,
        "data-key": `${text}: ${label}`,
        onclick: () => chosen || say(sentence),
      },
      label === "unknown" ? "?" : label,
    );
  return (
    choices.length > 0 && element("div", { class: "switch", role: "group", "aria-label": text }, choices.map(button))
  );
}

export function drawHistory(decisions, changes, explain) {
  const decision = ({ number, time, who, facts, outcome }) =>
    element(
      "li",
      {},
      element(
        "button",
        { "aria-label": `Explain decision ${number}`, "data-key": number, onclick: () => explain(number) },
        "Why?",
      ),
      element("small", {}, `Decision ${number} · ${when(time)} · ${who}`),
      element("p", {}, outcome.slice(0, 3).join(" ")),
      quiet(capitalised(facts.join("; ")) || "No facts."),
    );
  const change = ({ time, who, words, undone }) =>
    element(
      "li",
      {},
      element("small", {}, `${when(time)} · ${who}${undone ? " · undone" : ""}`),
      element(undone ? "del" : "p", {}, words),
    );
  fill(
    $("decisions"),
    decisions.length ? decisions.map(decision) : element("li", { class: "quiet" }, "Nothing has been decided yet."),
  );
  fill(
    $("changes"),
    changes.length ? changes.map(change) : element("li", { class: "quiet" }, "Nothing has changed yet."),
  );
}

export function drawRevision(revision) {
  const heading = element("h2", {}, "The last revision");
  if (!revision) return fill($("revision"), heading, quiet("Give feedback on a class, and see here what it changed."));
  const rewrite = ({ number, was, now }) =>
    element(
      "li",
      {},
      element("small", {}, `Rule ${number} · ${!was ? "added" : now ? "changed" : "dropped"}`),
      was && element("del", {}, was),
      now && element("ins", {}, now),
    );
  const postulate = ({ name, holds, witness }) =>
    element(
      "li",
      { class: witness && "wide" },
      badge(...VERDICTS[holds]),
      element("span", {}, capitalised(name), witness && element("small", {}, witness)),
    );
  fill(
    $("revision"),
    heading,
    revision.rewrites.length
      ? element("ul", { class: "records" }, revision.rewrites.map(rewrite))
      : quiet("No rule changed."),
    element("h2", {}, "Its postulates"),
    element("ul", { id: "postulates" }, revision.postulates.map(postulate)),
  );
}

export function drawDescription(description) {
  for (const button of $("description").querySelectorAll("button")) button.disabled = !description;
  if (!description) return fill($("described"), quiet("Ask about the model, and its answer is drawn here."));
  const share = (name, value) => value != null && element("label", {}, `${name} `, element("meter", { value }));
  const line = ({ kind, text, proved, coverage, precision }) =>
    element(
      "li",
      {},
      element("p", {}, element("strong", {}, capitalised(kind)), ` ${text}`),
      element(
        "small",
        {},
        proved ? badge("fired", "proved") : badge("open", "sampled"),
        share("coverage", coverage),
        share("precision", precision),
      ),
    );
  fill(
    $("described"),
    element("p", {}, description.summary),
    element("ul", { class: "records" }, description.lines.map(line)),
    element("img", { src: description.picture, alt: "The regions of the inputs in which it is so" }),
  );
}

/** A line that is not indented starts a finding. */
export function drawFindings(check, version) {
  if (!check)
    return fill($("findings"), quiet("A check looks for faults in the rules, each with a situation that shows it."));
  const findings = check.text.split(/\n(?=\S)/).map((each) => element("li", {}, paragraphs(each.split("\n"))));
  const stale =
    check.version !== version && element("p", { class: "notice" }, "The rules have changed since this check.");
  fill($("findings"), stale, element("ul", { class: "records" }, findings));
}
