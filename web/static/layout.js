// Where the nodes of an argument graph go: conclusions above what supports them, rivals side by side.

const ROW_GAP = 24;
const GAP = 12;
const RIVAL_GAP = 56;

/** Sets x and y, the centre of each node, from its width and height. Gives each edge the points that it passes. */
export function layOut(nodes, edges) {
  const found = levelled(nodes, edges);
  const rows = [];
  const place = (node) => (rows[node.level] ??= []).push(Object.assign(node, { above: [], below: [], rivals: [] }));
  found.forEach(place);
  for (const edge of edges) {
    const [top, bottom] = [edge.source, edge.target].sort((one, other) => one.level - other.level);
    if (top.level === bottom.level) {
      top.rivals.push(bottom);
      bottom.rivals.push(top);
    }
    // A long edge takes up room in each row that it crosses, so that it runs through no node.
    const chain = [top];
    for (let level = top.level + 1; level < bottom.level; level++) {
      chain.push({ level, width: 0, height: 0 });
      place(chain.at(-1));
    }
    chain.push(bottom);
    for (let at = 1; at < chain.length && top.level < bottom.level; at++) {
      chain[at].above.push(chain[at - 1]);
      chain[at - 1].below.push(chain[at]);
    }
    edge.through = top === edge.source ? chain : chain.reverse();
  }
  const filled = rows.filter(Boolean);
  filled.forEach((row) => spread(row, () => []));
  for (let round = 0; round < 6; round++) {
    for (const row of filled) spread(row, (node) => node.above);
    for (const row of filled.toReversed())
      spread(row, (node) => (round % 2 ? [...node.above, ...node.below] : node.below));
  }
  const all = filled.flat();
  const left = Math.min(...all.map((node) => node.x - node.width / 2));
  let height = 0;
  for (const row of filled) {
    const tallest = Math.max(...row.map((node) => node.height));
    row.forEach((node) => Object.assign(node, { x: node.x - left, y: height + tallest / 2, reach: tallest / 2 }));
    height += tallest + ROW_GAP;
  }
  return { width: Math.max(...all.map((node) => node.x + node.width / 2)), height: height - ROW_GAP };
}

/** Gives each node a level, and returns the nodes in the order of a walk from the top. */
function levelled(nodes, edges) {
  const under = new Map(nodes.map((node) => [node, []]));
  const rivalry = ({ source, target, kind }) => kind === "attack" && source.kind === "rule" && target.kind === "rule";
  for (const edge of edges) if (!rivalry(edge)) under.get(edge.target).push(edge.source);
  const [entered, finished] = [new Set(), []];
  const walk = (node) => {
    if (entered.has(node)) return;
    entered.add(node);
    under.get(node).forEach(walk);
    finished.push(node);
  };
  nodes.forEach(walk);
  // Following this order leaves out the edges that close a cycle.
  const order = new Map(finished.toReversed().map((node, at) => [node, at]));
  const lower = (node) => under.get(node).filter((each) => order.get(each) > order.get(node));
  const sink = () =>
    order.forEach((_, node) => lower(node).forEach((each) => (each.level = Math.max(each.level, node.level + 1))));
  nodes.forEach((node) => (node.level = 0));
  sink();
  for (let round = 0; round < 2; round++) {
    for (const { source, target } of edges.filter(rivalry))
      source.level = target.level = Math.max(source.level, target.level);
    sink();
  }
  for (const node of finished)
    if (lower(node).length) node.level = Math.min(...lower(node).map((each) => each.level)) - 1;
  return [...entered];
}

/** Moves the nodes of a row as near to their neighbours as they can get without overlapping. */
function spread(row, neighbours) {
  for (const node of row) {
    const near = neighbours(node);
    node.wanted = near.length ? near.reduce((sum, each) => sum + each.x, 0) / near.length : (node.x ?? 0);
  }
  row.sort((one, other) => one.wanted - other.wanted);
  // Nodes that would overlap join into a block, which stands at the mean of what they want.
  const blocks = [];
  let offset = 0;
  row.forEach((node, at) => {
    const before = row[at - 1];
    if (before) offset += (before.width + node.width) / 2 + (node.rivals.includes(before) ? RIVAL_GAP : GAP);
    node.offset = offset;
    const block = { members: [node], sum: node.wanted - offset };
    const mean = ({ sum, members }) => sum / members.length;
    while (blocks.length && mean(blocks.at(-1)) > mean(block)) {
      const last = blocks.pop();
      Object.assign(block, { members: [...last.members, ...block.members], sum: last.sum + block.sum });
    }
    blocks.push(block);
  });
  for (const { members, sum } of blocks) members.forEach((node) => (node.x = sum / members.length + node.offset));
}
