// The panels that only show: a check's findings, a base's last revision, and a model's description.

import { call } from "./api.js";
import { $, badge, capitalised, element, fill, listen, quiet } from "./dom.js";
import { saved, state } from "./session.js";
import { isOpen } from "./tabs.js";
import { complain, order } from "./talk.js";
import { paragraphs } from "./text.js";

const VERDICTS = { true: ["fired", "holds"], false: ["lost", "fails"], null: ["open", "out of time"] };

const notice = (text) => element("p", { class: "notice" }, text);

/** A line that is not indented starts a finding. */
function drawFindings() {
  const { check } = saved;
  if (!check)
    return fill($("findings"), quiet("A check looks for faults in the rules, each with a situation that shows it."));
  const findings = check.text.split(/\n(?=\S)/).map((each) => element("li", {}, paragraphs(each.split("\n"))));
  const outdated = check.version !== state.status.version && notice("The rules have changed since this check.");
  fill($("findings"), outdated, element("ul", { class: "records" }, findings));
}

function drawRevision(revision) {
  const heading = element("h2", {}, "The last revision");
  if (!revision) return fill($("revision"), heading, quiet("Give feedback on a class, and see here what it changed."));
  const { rewrites, postulates, setting, is_current } = revision;
  const rewrite = ({ number, was, now }) =>
    element(
      "li",
      {},
      element("small", {}, `Rule ${number} · ${!was ? "added" : now ? "changed" : "dropped"}`),
      was && element("del", {}, was),
      now && element("ins", {}, now),
    );
  const postulate = ({ name, holds, witness, promised }) =>
    element(
      "li",
      { class: witness && "wide" },
      holds === false && !promised ? badge("plain", "fails") : badge(...VERDICTS[holds]),
      element("span", {}, capitalised(name), witness && element("small", {}, witness)),
    );
  const group = (title, own) =>
    own.length > 0 && [element("h2", {}, title), element("ul", { class: "postulates" }, own.map(postulate))];
  const promised = postulates.filter((each) => each.promised);
  fill(
    $("revision"),
    heading,
    !is_current && notice("The rules have changed since this revision."),
    rewrites.length ? element("ul", { class: "records" }, rewrites.map(rewrite)) : quiet("No rule changed."),
    group(`The postulates that ${setting} promises`, promised),
    group(
      promised.length ? "Those that it does not promise" : "Its postulates",
      postulates.filter((each) => !each.promised),
    ),
  );
}

/** Only none is 0%, and only all is 100%. */
function percent(share) {
  if (share > 0 && share < 0.001) return "under 0.1%";
  if (share > 0.999 && share < 1) return "over 99.9%";
  return `${Number((100 * share).toFixed(share < 0.0995 || share > 0.99 ? 1 : 0))}%`;
}

function drawDescription() {
  const { description } = state.view;
  for (const each of $("description").querySelectorAll("button")) each.disabled = !description;
  if (!description) return fill($("described"), quiet("Ask about the model, and its answer is drawn here."));
  const share = (name, value) =>
    value != null && element("label", {}, `${name} `, element("meter", { value }), ` ${percent(value)}`);
  const line = ({ opening, text, proved, coverage, precision }) =>
    element(
      "li",
      {},
      element("p", {}, element("strong", {}, opening), ` ${text}.`),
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

const fetchRevision = () => isOpen("revision") && call("revision").then(drawRevision, complain);

$("run-check").onclick = async () => {
  fill($("findings"), quiet("Checking…"));
  await order(state.view.kind === "base" ? "Is the base consistent?" : "Check the policy.");
  drawFindings();
};
listen("tab", fetchRevision);
listen("view", () => {
  drawFindings();
  drawDescription();
  fetchRevision();
});
