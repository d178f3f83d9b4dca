/** Table codes (specs/lobby.md, Codes). */

import { SparError } from "../errors.ts";
import { WORDS } from "./words.ts";

const MAX_TYPED = 200;

/** The written form of what was typed, whatever its case and punctuation. */
export function parseCode(typed: string): string {
  const [digits = "", ...words] = typed.toLowerCase().match(/\d+|\p{L}+/gu) ?? [];
  const number = /^\d+$/.test(digits) ? Number(digits) : 0;
  if (typed.length > MAX_TYPED || number < 1 || number > 999 || words.length !== 3) {
    throw new SparError("not-a-table-code");
  }
  const word = words.find((each) => !WORDS.includes(each));
  if (word === undefined) return [number, ...words].join("-");
  const nearest = WORDS.reduce((a, b) => (distance(word, b) < distance(word, a) ? b : a));
  if (distance(word, nearest) > 2) throw new SparError("not-a-code-word", { word });
  throw new SparError("misspelt-code-word", { word, nearest });
}

export function numberOf(code: string): number {
  return parseInt(code, 10);
}

/** How many letters must be added, taken out or changed to make one word the other. */
function distance(a: string, b: string): number {
  let row = [...Array(b.length + 1).keys()];
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1];
    for (const [j, other] of [...b].entries()) {
      const [left = 0, above = 0, diagonal = 0] = [next[j], row[j + 1], row[j]];
      next.push(Math.min(left + 1, above + 1, diagonal + Number(letter !== other)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
