// An argument as an outline, which stays readable at any size and any width.

import { element, fill } from "./dom.js";
import { box } from "./graph.js";

const DEEPEST_INDENT = 8;

export function drawOutline(frame, graph, onRule) {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const edges = graph.edges.map((edge) => ({
    ...edge,
    source: nodes.get(edge.source),
    target: nodes.get(edge.target),
  }));
  const into = Map.groupBy(edges, (edge) => edge.target);
  const opened = new Set();

  /** A node is opened once. Later it only stands for itself, so that shared steps and circles end. */
  function item(node, depth, tie) {
    const isNew = !opened.has(node);
    opened.add(node);
    const own = into.get(node) ?? [];
    const beaten = edges.filter(({ source, kind }) => source === node && kind === "attack" && node.kind === "rule");
    const supports = own.filter((edge) => edge.kind === "support").map((edge) => [edge.source]);
    const rivals = new Map([
      ...beaten.map((edge) => [edge.target, edge.target.status === "out" ? "beats" : "against"]),
      ...own
        .filter((edge) => edge.kind === "attack")
        .map(({ source }) => [
          source,
          source.kind !== "rule" ? "stopped by" : wins(source, node) ? "loses to" : "against",
        ]),
    ]);
    // A step's own grounds come before its rivals can claim them.
    const below = isNew ? supports.map(([each]) => item(each, depth + 1)) : [];
    for (const [rival, word] of isNew ? rivals : []) if (!opened.has(rival)) below.push(item(rival, depth + 1, word));
    const note = !isNew && own.length ? "as above" : node.kind === "rule" && node.title?.split("\n")[0];
    return element(
      "li",
      { class: tie && "rival" },
      element("div", {}, tie && element("em", {}, tie), box(node, edges, onRule), note && element("small", {}, note)),
      below.length > 0 && element("ul", { class: depth >= DEEPEST_INDENT && "deep" }, below),
    );
  }

  const tops = graph.goals.filter((id) => nodes.has(id)).map((id) => item(nodes.get(id), 0));
  fill(frame, element("ul", { class: "outline" }, tops));
}

const wins = (rival, node) => rival.status === "in" && node.status === "out";
