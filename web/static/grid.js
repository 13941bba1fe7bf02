// A decision table as a grid of cells, which writes itself back as the text of a rule.

import { button, element, fill, table } from "./dom.js";

export function gridEditor(grid, onEdit) {
  const rows = [grid.header, ...grid.rows].map((row) => [...row]);
  const lead = element("input", { value: grid.lead, "aria-label": "What the table gives", oninput: onEdit });
  const frame = element("div", { class: "grid scrolling" });

  /** `change` gives the cell to go to afterwards, if any. */
  const reshaping = (change) => (event) => {
    const place = change(event);
    draw();
    if (place) frame.querySelector(`[data-key="${place.join(" ")}"]`)?.focus();
    onEdit();
  };
  const blankRow = () => rows[0].map(() => "");

  /** Cells copied from a spreadsheet spread out from this one. */
  function paste(event, top, left) {
    const copied = event.clipboardData.getData("text").replace(/\r?\n$/, "");
    if (!/[\t\n]/.test(copied)) return;
    event.preventDefault();
    reshaping(() => {
      copied.split(/\r?\n/).forEach((line, down) =>
        line.split("\t").forEach((text, across) => {
          if (left + across >= rows[0].length) rows.forEach((row) => row.push(""));
          (rows[top + down] ??= blankRow())[left + across] = text;
        }),
      );
    })();
  }

  const cell = (at, column) =>
    element("input", {
      value: rows[at][column],
      "aria-label": at ? `Row ${at}, ${rows[0][column] || `column ${column + 1}`}` : `Heading ${column + 1}`,
      "data-key": `${at} ${column}`,
      placeholder: at ? "any" : "input",
      oninput: ({ target }) => {
        rows[at][column] = target.value;
        target.setCustomValidity(target.value.includes("|") ? "A cell cannot hold the mark |." : "");
        onEdit();
      },
      onpaste: (event) => paste(event, at, column),
      onkeydown: ({ key }) => {
        const step = { ArrowDown: 1, Enter: 1, ArrowUp: -1 }[key];
        if (step) frame.querySelector(`[data-key="${at + step} ${column}"]`)?.focus();
      },
    });
  const tool = (sign, label, change, disabled) =>
    button(sign, reshaping(change), { "aria-label": label, title: label, class: "icon", disabled });

  function draw() {
    const heading = (_, column) => {
      const remove = () => void rows.forEach((row) => row.splice(column, 1));
      return element(
        "th",
        {},
        element("div", {}, cell(0, column), tool("×", `Remove column ${column + 1}`, remove, rows[0].length < 2)),
      );
    };
    const line = (row, at) => {
      const raise = () => (rows.splice(at - 1, 2, row, rows[at - 1]), [at - 1, 0]);
      const tools = [
        tool("↑", `Move row ${at} up`, raise, at === 1),
        tool("+", `Add a row above row ${at}`, () => (rows.splice(at, 0, blankRow()), [at, 0])),
        tool("×", `Remove row ${at}`, () => (rows.splice(at, 1), [Math.min(at, rows.length - 1), 0]), rows.length < 3),
      ];
      return [...row.map((_, column) => element("td", {}, cell(at, column))), element("td", { class: "tools" }, tools)];
    };
    fill(frame, table([...rows[0].map(heading), element("td")], rows.map(line).slice(1)));
  }

  draw();
  const addRow = reshaping(() => [rows.push(blankRow()) - 1, 0]);
  const addColumn = reshaping(() => (rows.forEach((row) => row.unshift("")), [0, 0]));
  const note = grid.file ? ` Keeping it puts the table in the policy, in place of ${grid.file}.` : "";
  const help = element("small", {}, `The first row that fits wins.${note}`);
  const tools = element(
    "div",
    { class: "toolbar" },
    button("Add a row", addRow),
    button("Add a column", addColumn),
    help,
  );
  return { parts: [lead, frame, tools], text: () => [lead.value.trim(), ...written(rows)].join("\n") };
}

/** In aligned columns, so that the file stays pleasant to read. Empty rows and columns are left out. */
function written(all) {
  const isUsed = (_, column) => all.some((row) => row[column].trim());
  const rows = all.map((row) => row.map((text) => text.trim()).filter(isUsed)).filter((row) => row.some(Boolean));
  if (!rows.length) return [];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const [header, ...body] = rows.map(
    (row) => `| ${row.map((text, column) => text.padEnd(widths[column])).join(" | ")} |`,
  );
  return [header, `|${widths.map((width) => "-".repeat(width + 2)).join("|")}|`, ...body];
}
