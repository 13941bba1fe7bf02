// Talking to the server. Each tab is a client of its own, and stays one across reloads.

import { $ } from "./dom.js";

sessionStorage.client ??= crypto.getRandomValues(new Uint32Array(4)).join("-");

// The printed address carries the token. Keep it, and take it out of the address bar.
const printed = new URLSearchParams(location.search).get("token");
if (printed) {
  sessionStorage.token = printed.replace(/[^!-~]/g, "");
  history.replaceState(null, "", location.pathname);
}

let unlocking = null;

function askForToken() {
  unlocking ??= new Promise((resolve) => {
    $("token").value = "";
    $("unlock").showModal();
    $("unlock").onclose = () => {
      sessionStorage.token = $("token").value.replace(/[^!-~]/g, "");
      unlocking = null;
      resolve();
    };
  });
  return unlocking;
}

/** GET, or with a body POST. A refusal is thrown, in the server's words. */
export async function call(path, body) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.token ?? ""}` };
  const request = { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await fetch(`api/${path}?client=${sessionStorage.client}`, request).catch(() => {
    throw new Error("The server does not answer. Is advisee serve still running?");
  });
  if (response.status === 401) return askForToken().then(() => call(path, body));
  const found = await response.json().catch(() => null);
  if (!response.ok) throw new Error(found?.error ?? "The server failed. Its terminal says why.");
  return found;
}
