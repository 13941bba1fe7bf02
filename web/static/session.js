// What the browser keeps. A tab has a dialogue with the served rules and one with each demo, and they outlast a reload.

const KEPT_TURNS = 200;
const KEPT_ARGUMENTS = 10;

export const random = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

sessionStorage.client ??= random();

/** What the server last sent. `shown` is the answer whose argument is drawn, or null for the present situation. */
export const state = { demo: null, status: {}, view: { facts: [], values: [] }, shown: null };

/** The transcript, and what is needed to carry on after the server has lost the dialogue. */
export const saved = {};

const place = () => `dialogue ${state.demo ?? ""}`;

export function enter(demo) {
  Object.assign(state, { demo, status: {}, shown: null });
  sessionStorage.demo = demo ?? "";
  const blank = { turns: [], dialogue: null, title: null, situation: [], check: null };
  Object.assign(saved, blank, JSON.parse(sessionStorage[place()] ?? "{}"));
}

export function save() {
  const turns = saved.turns.slice(-KEPT_TURNS);
  const light = (most) => turns.map((turn, at) => (at < turns.length - most ? { ...turn, answer: null } : turn));
  for (const most of [KEPT_ARGUMENTS, 0]) {
    try {
      return (sessionStorage[place()] = JSON.stringify({ ...saved, turns: light(most) }));
    } catch {
      // The browser's store is full: try again with less.
    }
  }
}

export const clientName = () => [sessionStorage.client, state.demo].filter(Boolean).join(" ");

/** Null until it has been asked for, and empty if it was declined. */
export const personName = () => sessionStorage.name ?? localStorage.name ?? null;

/** It makes a person's decisions theirs, in every tab of this browser. Each name has its own. */
export const personSecret = () => (localStorage[`secret ${personName() ?? ""}`] ??= random());

export function rename(name) {
  if (name && !personName()) {
    localStorage[`secret ${name}`] ??= personSecret();
    localStorage.removeItem("secret ");
  }
  sessionStorage.name = localStorage.name = name;
}

enter(sessionStorage.demo || null);
