// The argument for an answer, a past decision, a row or the present situation.

import { $, announce, badge, capitalised, element, fill, listen, showRule } from "./dom.js";
import { drawDiagram } from "./graph.js";
import { drawOutline } from "./outline.js";
import { state } from "./session.js";
import { isOpen, openTab } from "./tabs.js";
import { paragraphs } from "./text.js";

const MOST_AT_ONCE = 20; // With more nodes, one conclusion is drawn at a time.
const MOST_IN_DIAGRAM = 120;
const NO_CASE = { lines: ["Describe a case to see its class."], nodes: [], edges: [], marks: {}, goals: [], rules: [] };

let [goalLabel, drawnAs] = [null, null];

export const isOutdated = (answer) => answer.argument.version !== state.status.version;

/** The argument whose marks are true of today's rules. */
export const currentArgument = () =>
  state.shown && !isOutdated(state.shown) ? state.shown.argument : (state.view.present ?? NO_CASE);

export function showArgument(answer) {
  state.shown = answer;
  announce("argument");
  openTab("argument");
  $("argument").focus();
}

/** A rule as it was for an answer that the rules have moved on from. */
export function showRuleOf(answer, number) {
  showArgument(answer);
  $(`then-${number}`)?.focus();
}

function draw() {
  if (!isOpen("argument")) return;
  const { shown } = state;
  const argument = shown?.argument ?? state.view.present ?? NO_CASE;
  const outdated = Boolean(shown) && isOutdated(shown);
  const onRule = outdated ? (number) => $(`then-${number}`)?.focus() : showRule;
  $("argument-title").textContent = shown?.title ?? "In the present situation";
  $("to-present").hidden = !shown;
  $("outdated").hidden = !outdated;
  fill($("argument-lines"), paragraphs(argument.lines, onRule));
  $("argument-lines").classList.toggle("long", argument.nodes.length > 0 && argument.lines.join().length > 450);
  fill($("then"), outdated && argument.rules.length > 0 && asTheyWere(argument));
  for (const id of ["graph", "graph-tools", "legend"]) $(id).hidden = !argument.nodes.length;
  if (argument.nodes.length) drawGraph(chosenPart(argument), onRule);
}

function drawGraph(graph, onRule) {
  const mayFit = drawnAs !== "outline" && graph.nodes.length <= (drawnAs ? Infinity : MOST_IN_DIAGRAM);
  const isDiagram = mayFit && (drawDiagram($("graph"), graph, onRule) || drawnAs === "diagram");
  if (!isDiagram) drawOutline($("graph"), graph, onRule);
  for (const each of $("drawn-as").children) each.ariaPressed = String((each.dataset.as === "diagram") === isDiagram);
}

/** All of a small graph, or else what bears on the conclusion that is chosen. */
function chosenPart({ nodes: plain, edges, goals, rules }) {
  const texts = new Map(rules.map((rule) => [String(rule.number), rule.text]));
  const nodes = plain.map((node) => ({ ...node, title: texts.get(node.rule) }));
  const tops = nodes.filter((node) => goals.includes(node.id));
  $("goal").hidden = nodes.length <= MOST_AT_ONCE || tops.length < 2;
  if ($("goal").hidden) return { nodes, edges, goals };
  const goal = tops.find((node) => node.label === goalLabel) ?? tops[0];
  const option = (node, at) =>
    element(
      "option",
      { value: node.label, selected: node === goal },
      `${at + 1} of ${tops.length}: ${capitalised(node.label)}`,
    );
  fill($("goal"), tops.map(option));
  const isRule = new Set(nodes.filter((node) => node.kind === "rule").map((node) => node.id));
  const kept = new Set([goal.id]);
  for (const id of kept) {
    for (const { source, target } of edges) {
      if (target === id) kept.add(source);
      else if (source === id && isRule.has(id)) kept.add(target); // Its conclusion, and the rules that it beats.
    }
  }
  return {
    nodes: nodes.filter((node) => kept.has(node.id)),
    edges: edges.filter(({ source, target }) => kept.has(source) && kept.has(target)),
    goals: [goal.id],
  };
}

function asTheyWere({ rules, marks }) {
  const today = new Map(state.view.rules?.rules.map((rule) => [rule.number, rule.text]));
  const item = ({ number, text, why }) =>
    element(
      "li",
      { id: `then-${number}`, tabindex: -1 },
      element("div", { class: "heading" }, element("h3", {}, `Rule ${number}`), marks[number] && badge(marks[number])),
      paragraphs(text.split("\n"), null),
      marks[number] !== "fired" && why.length > 0 && element("small", {}, why[0]),
      today.get(number) !== text &&
        element(
          "small",
          { class: "since" },
          today.has(number) ? `Today rule ${number} is: ${today.get(number)}` : "It is gone today.",
        ),
    );
  return [element("h2", {}, "The rules as they were"), element("ul", { class: "records" }, rules.map(item))];
}

$("to-present").onclick = () => showArgument(null);
$("goal").onchange = () => {
  goalLabel = $("goal").value;
  draw();
};
for (const each of $("drawn-as").children) {
  each.onclick = () => {
    drawnAs = each.dataset.as;
    draw();
  };
}
listen("view", draw);
listen("tab", draw);
addEventListener("resize", draw);
