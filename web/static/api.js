// Talking to the server.

import { $ } from "./dom.js";
import { clientName, personName, personSecret } from "./session.js";

/** No answer came, so the request may or may not have been carried out. */
export class Unanswered extends Error {}

/** The token in a printed address, or the text itself. */
const tokenIn = (text) => (new URLSearchParams(text.split("?")[1]).get("token") ?? text).replace(/[^!-~]/g, "");

if (new URLSearchParams(location.search).has("token")) {
  sessionStorage.token = tokenIn(location.search);
  history.replaceState(null, "", location.pathname);
}

let unlocking = null;
let accepted = null;

function askForToken(refused) {
  unlocking ??= new Promise((resolve) => {
    const why =
      refused === accepted ? "The server has a new token, as after a restart." : "That is not this server's token.";
    $("wrong-token").textContent = refused ? why : "";
    $("token").value = "";
    $("unlock").showModal();
    $("unlock").onclose = () => {
      sessionStorage.token = tokenIn($("token").value.trim());
      unlocking = null;
      resolve();
    };
  });
  return unlocking;
}

/** GET, or with a body POST. A refusal is thrown, in the server's words. */
export async function request(path, body, query = {}) {
  const token = sessionStorage.token ?? "";
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
  const who = personName() ? { who: personName() } : {};
  const search = new URLSearchParams({ client: clientName(), person: personSecret(), ...who, ...query });
  const sent = { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await fetch(`api/${path}?${search}`, sent).catch(unanswered);
  if (response.status === 401) {
    if (token === (sessionStorage.token ?? "")) await askForToken(token);
    return request(path, body, query);
  }
  accepted = token;
  if (response.ok) return response;
  const found = await response.json().catch(() => null);
  if (!found?.error && response.status > 500) unanswered(); // A proxy speaks for a server that is away.
  throw Object.assign(new Error(found?.error ?? "The server failed. Its terminal says why."), {
    status: response.status,
  });
}

export async function call(path, body, query) {
  const response = await request(path, body, query);
  return response.status === 204 ? null : response.json().catch(unanswered);
}

function unanswered() {
  throw new Unanswered("The server does not answer. Is advisee serve still running? I keep trying.");
}
