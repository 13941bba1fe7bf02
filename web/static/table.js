// A table of situations with its decisions. The file stays in the browser, and goes along with each request.

import { call, request } from "./api.js";
import { showArgument } from "./argument.js";
import { $, afterPause, button, counted, element, fill, listen, quiet, showRule, table } from "./dom.js";
import { state } from "./session.js";
import { isOpen, openTab } from "./tabs.js";
import { complain, order } from "./talk.js";

const MAX_BYTES = 5_000_000;
const PAGE = 50;
const ENCODINGS = {
  cp1252: "Western (Windows)",
  "utf-16": "UTF-16",
  cp1250: "Central European",
  cp1251: "Cyrillic",
  "shift-jis": "Japanese",
  gb18030: "Chinese",
};

let sheet = null; // The file as the server takes it.
let sought = { start: 0, only: null };
let drawnFor = null;
let asked = 0;

async function choose(file) {
  if (!file) return;
  openTab("table");
  if (file.size > MAX_BYTES)
    return complain(new Error(`${file.name} is larger than 5 MB. For such a table, run: advisee decide`));
  const reader = new FileReader();
  reader.onerror = () => complain(new Error(`I cannot read ${file.name}. Is it a file, and still there?`));
  reader.onload = () => {
    sheet = {
      name: file.name,
      content: reader.result
        .split(",")
        .at(-1)
        .replace(/^data:$/, ""),
      columns: {},
    };
    $("table-search").value = "";
    $("table-title").textContent = file.name;
    $("drop").classList.add("used");
    showRows(null);
    fill($("table-notes"), quiet("Deciding…"));
    seek({ only: null });
  };
  reader.readAsDataURL(file);
}

async function seek(change = {}) {
  sought = { ...sought, start: 0, ...change };
  drawnFor = state.status.version;
  const number = ++asked;
  const found = await call("table", { ...sheet, ...sought, search: $("table-search").value }).catch((error) => error);
  if (number !== asked) return;
  const failed = found instanceof Error;
  fill($("table-notes"), failed ? refusal(found.message) : notes(found));
  showRows(failed || !found.columns.length ? null : found);
}

function refusal(text) {
  const options = Object.entries(ENCODINGS).map(([name, label]) =>
    element("option", { value: name, selected: name === sheet.encoding }, label),
  );
  const onchange = ({ target }) => {
    sheet.encoding = target.value || null;
    seek();
  };
  const forget = () => {
    sheet.columns = {};
    seek();
  };
  return [
    element("p", { class: "error", role: "alert" }, text),
    (sheet.encoding || /encoding/.test(text)) &&
      element("select", { "aria-label": "Encoding", onchange }, element("option", { value: "" }, "UTF-8"), options),
    Object.keys(sheet.columns).length > 0 && button("Choose the columns again", forget),
  ];
}

function notes({ notes: lines, unmatched, unused, columns }) {
  const chosen = Object.entries(sheet.columns);
  const match = (input, column) => {
    const onchange = ({ target }) => {
      delete sheet.columns[column];
      if (target.value) sheet.columns[target.value] = input;
      seek();
    };
    const options = [column, ...unused]
      .filter(Boolean)
      .map((each) => element("option", { value: each, selected: each === column }, each));
    return element(
      "label",
      {},
      input,
      element("select", { onchange, "data-key": input }, element("option", { value: "" }, "no column"), options),
    );
  };
  const matches = [...chosen.map(([column, input]) => match(input, column)), ...unmatched.map((input) => match(input))];
  const summary = unmatched.length
    ? `${counted(unmatched.length, "input")} without a column, and so unknown in every row`
    : "The columns that you chose";
  const open =
    unmatched.length > 0 &&
    ($("table-notes").querySelector("details")?.open ?? (unmatched.length < 7 || !columns.length));
  return [
    matches.length > 0 &&
      element(
        "details",
        { class: unmatched.length > 0 && "notice", open },
        element("summary", {}, summary),
        element("div", { class: "matches" }, matches),
      ),
    ...lines.map(quiet),
  ];
}

function showRows(found) {
  for (const each of [$("table-tools"), $("table-rows"), ...document.querySelectorAll("[data-download]")])
    each.hidden = !found;
  if (!found) return;
  const { rows, matching, total } = found;
  // The first column mostly says which row it is. The decisions follow, so that they are on view.
  const placed = found.columns.map((column, at) => ({ ...column, at })).filter(({ role }) => role !== "rule");
  const isFilled = ({ role, at }) => role !== "gap" || rows.some((row) => row.cells[at]);
  const columns = [...new Set([placed[0], ...placed.filter(({ role }) => role !== "given"), ...placed])].filter(
    isFilled,
  );
  const cell =
    (cells) =>
    ({ role, at }) => {
      const rule = found.columns[at + 1]?.role === "rule" && cells[at + 1];
      const source = /^\d+$/.test(rule) ? button(`rule ${rule}`, () => showRule(rule), { class: "link" }) : rule;
      const answer =
        role === "decision"
          ? element(cells[at] ? "b" : "i", { "data-answer": cells[at] }, cells[at] || "unknown")
          : cells[at];
      return element("td", { class: role }, answer, source && element("small", {}, source));
    };
  const line = ({ number, cells }) => [
    element(
      "th",
      { scope: "row" },
      button(String(number), () => openRow(number), {
        "aria-label": `Open row ${number}`,
        title: "Open as the situation",
      }),
    ),
    ...columns.map(cell(cells)),
  ];
  fill($("table-rows"), table([element("th", {}, "Row"), ...columns.map(heading)], rows.map(line)));
  const { start } = sought;
  const range = matching
    ? `${(start + 1).toLocaleString()}–${(start + rows.length).toLocaleString()} of ${matching.toLocaleString()}`
    : "No rows";
  const turn = (label, to) =>
    button(label, () => seek({ start: to }), { disabled: to < 0 || to >= matching, "data-key": label });
  fill(
    $("table-pages"),
    element("small", {}, matching < total ? `${range} that match` : range),
    matching > PAGE && [turn("Previous", start - PAGE), turn("Next", start + PAGE)],
  );
}

/** A decision's heading counts its answers, and each count shows only those rows. */
function heading({ name, role, tally }) {
  const count = ([answer, rows]) => {
    const isOn = sought.only?.[0] === name && sought.only[1] === answer;
    const label = `${answer || "unknown"} ${rows.toLocaleString()}`;
    return button(label, () => seek({ only: isOn ? null : [name, answer] }), {
      "aria-pressed": String(isOn),
      "data-key": `${name} ${answer}`,
    });
  };
  const isLost = sought.only?.[0] === name && !tally.some(([answer]) => answer === sought.only[1]);
  const counts = [...tally, ...(isLost ? [[sought.only[1], 0]] : [])].map(count);
  return element("th", { class: role }, name, counts.length > 0 && element("div", { class: "tally" }, counts));
}

async function openRow(number) {
  try {
    const { argument, sentences } = await call(`table/rows/${number}`, sheet);
    const reply = sentences && (await order(["New situation.", ...sentences].join(" ")));
    const isPresent = reply && !reply.refused;
    const caveat =
      "I cannot state this row in sentences that are sure to mean the same, so your facts stay as they were.";
    showArgument({
      title: `Row ${number} of ${sheet.name}`,
      argument: { ...argument, lines: [...argument.lines, ...(isPresent ? [] : [caveat])] },
    });
  } catch (error) {
    complain(error);
  }
}

async function download(kind) {
  try {
    const href = URL.createObjectURL(await (await request(`table/decided.${kind}`, sheet)).blob());
    element("a", { href, download: `${sheet.name.replace(/\.[^.]*$/, "")} decided.${kind}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    complain(error);
  }
}

const keepUp = () => sheet && isOpen("table") && drawnFor !== state.status.version && seek();

$("table-file").onchange = ({ target }) => {
  choose(target.files[0]);
  target.value = ""; // So that the same file can be chosen again once it is edited.
};
$("table-search").oninput = afterPause(() => seek(), 250);
for (const each of document.querySelectorAll("[data-download]")) each.onclick = () => download(each.dataset.download);
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  if (state.view.kind !== "model") choose(event.dataTransfer.files[0]);
});
listen("view", keepUp);
listen("tab", keepUp);
