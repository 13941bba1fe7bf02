// Finding items by some of their words, in any order and any form.

const IDLE = new Set(["a", "an", "the", "rule", "rules", "about"]);

const wordsOf = (text) =>
  text
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [];
const stem = (word) => (word.length > 4 ? word.replace(/(ies|ing|es|ed|s|e|y)$/, "") : word.replace(/(?<=...)s$/, ""));

/** The items that have every word, or failing that the most of them. `isWhole` tells which. */
export function search(items, typed, textOf) {
  const all = wordsOf(typed);
  const telling = all.filter((word) => !IDLE.has(word));
  const sought = (telling.length ? telling : all).map(stem);
  if (!sought.length) return { found: items, isWhole: true };
  const scores = items.map((item) => {
    const words = wordsOf(textOf(item));
    const has = (part) => words.some((word) => (/^\d+$/.test(part) ? word === part : word.startsWith(part)));
    return sought.filter(has).length;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 1);
  return { found: items.filter((_, at) => scores[at] === best), isWhole: best === sought.length };
}
