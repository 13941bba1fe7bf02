// Which panel is on view. A wide page has one in the centre; a phone has one in all.

import { $, announce } from "./dom.js";

const BESIDE = ["dialogue", "facts", "rules"];

const page = document.body.dataset;
export const narrow = matchMedia("(max-width: 760px)");

/** Whether the user has picked a panel since their last sentence. A late reply then leaves it on view. */
export const choice = { isRecent: false };

export const isOpen = (tab) => Boolean($(tab).offsetParent);

export function openTab(tab) {
  page.tab = tab;
  if (!BESIDE.includes(tab)) page.centre = tab;
  mark();
}

/** Put a panel in the centre, without taking a phone's user away from what they are doing. */
export function offerTab(tab) {
  page.centre = tab;
  if (!BESIDE.includes(page.tab)) page.tab = tab;
  mark();
}

function mark() {
  const current = narrow.matches ? page.tab : page.centre;
  for (const each of document.querySelectorAll("nav button")) each.ariaCurrent = String(each.dataset.tab === current);
  announce("tab");
}

for (const each of document.querySelectorAll("nav button"))
  each.onclick = () => {
    choice.isRecent = true;
    openTab(each.dataset.tab);
  };
narrow.onchange = mark;
