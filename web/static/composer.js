// The line that one types in: completions, the read-back, and earlier sentences on the Up key.

import { call } from "./api.js";
import { addRules } from "./change.js";
import { $, element, fill } from "./dom.js";
import { saved, state } from "./session.js";
import { say } from "./talk.js";

const PAUSE = 120;
const MOST = 6;

export function startComposer() {
  const earlier = () => saved.turns.map((turn) => turn.sentence).filter((each) => each && !each.includes("\n"));
  const input = $("sentence");
  let [options, chosen, recalled, timer] = [[], -1, 0, 0];

  function offer(found, place = -1) {
    [options, chosen] = [found.slice(0, MOST), place];
    const item = ([phrase], at) =>
      element(
        "li",
        {
          id: `option-${at}`,
          role: "option",
          "aria-selected": String(at === chosen),
          onpointerdown: (event) => take(event, at),
        },
        phrase,
      );
    fill($("completions"), options.map(item));
    $("completions").hidden = !options.length;
    input.ariaExpanded = String(options.length > 0);
    input.setAttribute("aria-activedescendant", chosen < 0 ? "" : `option-${chosen}`);
  }

  function take(event, at) {
    event.preventDefault();
    const [phrase, replaced] = options[at];
    const letters = [...input.value];
    input.value = letters.slice(0, letters.length - replaced).join("") + phrase;
    typed();
  }

  function typed() {
    const text = input.value;
    sessionStorage.draft = text;
    clearTimeout(timer);
    offer([]);
    $("reading").classList.add("stale");
    if (!text.trim()) return fill($("reading"));
    timer = setTimeout(async () => {
      const hint = await call("hint", { sentence: text }).catch(() => ({ reading: "", completions: [] }));
      if (input.value !== text) return;
      fill($("reading"), hint.reading);
      $("reading").classList.remove("stale");
      if (document.activeElement === input && !recalled)
        offer(hint.completions.filter(([phrase, length]) => phrase.length > length));
    }, PAUSE);
  }

  input.addEventListener("input", () => {
    recalled = 0;
    typed();
  });
  input.value = sessionStorage.draft ?? "";

  /** Several lines, or one that is worth a look first, go to the preview. */
  function previewed(event, text) {
    if (state.view.kind === "model") return;
    event.preventDefault();
    addRules(text, () => {
      input.value = "";
      typed();
    });
  }

  input.addEventListener("paste", (event) => {
    const [pasted, { value, selectionStart, selectionEnd }] = [event.clipboardData.getData("text"), input];
    if (pasted.trim().includes("\n"))
      previewed(event, value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
  });
  input.addEventListener("blur", () => offer([]));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Escape") offer([]);
    else if (options.length && event.key === "Tab" && !event.shiftKey) take(event, Math.max(chosen, 0));
    else if (event.key === "Enter" && event.shiftKey) previewed(event, input.value);
    else if (event.key === "Enter" && chosen >= 0) take(event, chosen);
    else if (step && options.length) {
      event.preventDefault();
      offer(options, ((chosen + 1 + step + options.length + 1) % (options.length + 1)) - 1);
    } else if (step && (recalled || !input.value)) {
      event.preventDefault();
      recalled = Math.max(0, Math.min(earlier().length, recalled - step));
      input.value = recalled ? earlier().at(-recalled) : "";
      typed();
    }
  });
  $("composer").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = input.value.trim();
    [input.value, recalled] = ["", 0];
    typed();
    if (text) say(text);
  });
}
