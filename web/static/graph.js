// Drawing an argument graph: nodes are elements, so that they wrap and take the keyboard, over edges in SVG.

import { capitalised, element, fill } from "./dom.js";
import { layOut } from "./layout.js";

const STATUS = { in: "holds", out: "defeated", open: "open" };
const SMALLEST = 0.93;
const MARGIN = 4;

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Draws the nodes, and says whether they fit the frame's width at a size that can be read. */
export function drawDiagram(frame, graph, onRule) {
  const nodes = new Map(graph.nodes.map((node) => [node.id, { ...node }]));
  const edges = graph.edges.map((edge) => ({
    ...edge,
    source: nodes.get(edge.source),
    target: nodes.get(edge.target),
  }));
  for (const node of nodes.values()) node.box = box(node, edges, onRule);
  const sheet = element(
    "div",
    { class: "sheet" },
    [...nodes.values()].map((node) => node.box),
  );
  fill(frame, sheet);
  hug([...nodes.values()].map((node) => node.box));
  for (const node of nodes.values())
    Object.assign(node, { width: node.box.offsetWidth, height: node.box.offsetHeight });
  const { width, height } = layOut([...nodes.values()], edges);
  for (const node of nodes.values()) {
    Object.assign(node.box.style, { left: `${node.x - node.width / 2}px`, top: `${node.y - node.height / 2}px` });
  }
  const ends = [marker("support", "M0 1L8 5L0 9z"), marker("attack", "M5.5 -1h2.5v12h-2.5z")];
  const lines = edges.map((edge) =>
    svg("path", { class: edge.kind, d: course(edge), "marker-end": `url(#${edge.kind})` }),
  );
  sheet.prepend(svg("svg", { width, height, "aria-hidden": true }, ...ends, ...lines));
  const zoom = Math.min(1, Math.max(SMALLEST, (frame.clientWidth - 2 * MARGIN) / width));
  Object.assign(sheet.style, { width: `${width}px`, height: `${height}px`, zoom });
  return width * zoom <= frame.clientWidth;
}

/** A rule leads to itself, and a conclusion to the rule that draws it. */
export function box(node, edges, onRule) {
  const rule = node.rule || edges.find((edge) => edge.target === node && edge.kind === "support")?.source.rule;
  const ties = edges.filter((edge) => edge.source === node).map((edge) => `${edge.kind}s ${edge.target.label}`);
  const attributes = {
    class: `node ${node.kind} ${node.status}${node.label.length > 60 ? " wordy" : ""}`,
    "aria-label": [node.label, node.kind === "fact" ? "a fact" : STATUS[node.status], ...ties].join("; "),
    ...(rule ? { title: node.title, "data-key": node.id, onclick: () => onRule(Number(rule)) } : { role: "img" }),
  };
  return element(rule ? "button" : "span", attributes, capitalised(node.label));
}

/** A box whose text wraps keeps its greatest width, unless it is told the width of its longest line. */
function hug(boxes) {
  const range = document.createRange();
  const widths = boxes.map((each) => (range.selectNodeContents(each), range.getBoundingClientRect().width));
  boxes.forEach((each, at) =>
    Object.assign(each.style, { boxSizing: "content-box", width: `${Math.ceil(widths[at])}px` }),
  );
}

function marker(kind, shape) {
  const size = {
    refX: 8,
    refY: 5,
    markerWidth: 10,
    markerHeight: 10,
    markerUnits: "userSpaceOnUse",
    overflow: "visible",
  };
  return svg("marker", { id: kind, orient: "auto", ...size }, svg("path", { d: shape }));
}

function course({ source, target, through }) {
  if (source.level === target.level) {
    const side = Math.sign(target.x - source.x);
    const [start, end] = [source.x + (side * source.width) / 2, target.x - side * (target.width / 2 + 3)];
    // A long attack bows, to pass the rules that stand between.
    const bow = Math.abs(end - start) > 150 ? side * 56 : 0;
    return `M${start} ${source.y}Q${(start + end) / 2} ${source.y + bow} ${end} ${target.y}`;
  }
  const way = Math.sign(target.y - source.y);
  const toward = (node, other) =>
    node.x + Math.max(-0.3 * node.width, Math.min(0.3 * node.width, (other.x - node.x) / 4));
  let path = `M${toward(source, through[1])} ${source.y + (way * source.height) / 2}`;
  for (let at = 1; at < through.length; at++) {
    const [from, to] = [through[at - 1], through[at]];
    const [x0, y0, x1] = [toward(from, to), from.y + way * from.reach, toward(to, from)];
    const y1 = to.y - way * (to === target ? to.height / 2 + 1 : to.reach);
    path += `L${x0} ${y0}C${x0} ${y0 + way * 12} ${x1 + (x0 - x1) / 6} ${y1 - way * 14} ${x1} ${y1}`;
  }
  return path;
}
