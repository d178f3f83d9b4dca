/** Proofs of cheating: lies, forks and conflicts (specs/faults.md, OUT-21 and OUT-22). */

import { type Bytes, same } from "../bytes.ts";
import { pack, unpack } from "../wire/encoding.ts";
import { bin, must, tagOf, tuple } from "../wire/shape.ts";
import { type Ballot, type Fold, FOLD_REACH, type Message } from "../wire/signed.ts";
import { type Checked, readSigned, type Signed } from "../wire/signed.ts";
import type { Terms } from "../wire/terms.ts";
import type { Fault } from "./checks.ts";

export interface Verdict {
  readonly tag: "verdict";
  readonly fault: Fault;
  readonly seat: number;
  readonly step: number;
  /** The frame that proves it. */
  readonly frame: Bytes;
  /** The proof, if it is one message, which needs the log beside it. */
  readonly lie: Message | null;
}

/** All that a log can be given. */
export type Item = Signed | Verdict;

export function readItem(frame: unknown, terms: Terms, checked?: Checked): Item {
  const read = (part: unknown) => readSigned(part, terms, checked);
  let verdict;
  if (tagOf(frame) === "fork") {
    const [, ...parts] = tuple(frame, 5);
    verdict = fork(read(["message", ...parts.slice(0, 2)]), read(["message", ...parts.slice(2)]));
  } else if (tagOf(frame) === "conflict") {
    const [, first, second] = tuple(frame, 3);
    verdict = conflict(read(unpack(bin(first))), read(unpack(bin(second))));
  } else {
    return read(frame);
  }
  must(verdict !== null);
  return verdict;
}

export function lie(message: Message, fault: Fault): Verdict {
  const { seat, step, frame } = message;
  return { tag: "verdict", fault, seat, step, frame, lie: message };
}

/** The proof that two messages make, if they are a fork. */
export function fork(a: Signed, b: Signed): Verdict | null {
  if (a.seat !== b.seat || !samePlace(a, b) || same(a.id, b.id)) return null;
  const frame = pack(["fork", a.body, a.signature, b.body, b.signature]);
  return { tag: "verdict", fault: "equivocation", seat: a.seat, step: a.step, frame, lie: null };
}

/** The proof that two signed things make, if they are a pair in the table of OUT-21. */
function conflict(first: Signed, second: Signed): Verdict | null {
  const fault =
    first.seat === second.seat && (pairFault(first, second) ?? pairFault(second, first));
  if (!fault) return null;
  const frame = pack(["conflict", first.frame, second.frame]);
  return { tag: "verdict", fault, seat: first.seat, step: first.step, frame, lie: null };
}

export function firstConflict(held: readonly (Signed | undefined)[], second: Signed) {
  for (const first of held) {
    const proof = first && conflict(first, second);
    if (proof) return proof;
  }
  return null;
}

function pairFault(a: Signed, b: Signed): Fault | null {
  if (a.tag === "fold") {
    if (b.tag === "fold" && !same(a.id, b.id)) return "equivocation";
    if (b.tag === "message" && b.step >= a.first) return "after-goodbye";
    if (b.tag === "drop" && disowns(a, b)) return "after-goodbye";
  }
  if (a.tag === "drop" && samePlace(a, b)) {
    if (b.tag === "drop" && a.target !== b.target) return "equivocation";
    if (b.tag === "keep" && a.target === b.target) return "equivocation";
  }
  return null;
}

function samePlace(a: Signed, b: Signed): boolean {
  return a.step === b.step && same(a.prev, b.prev);
}

export function disowns(fold: Fold, { step, target }: Pick<Ballot, "step" | "target">): boolean {
  const named = fold.drops.some((drop) => drop.step === step && drop.target === target);
  return step >= fold.step - FOLD_REACH && !named;
}

/** Whether a new proof takes the place of the one that is held. */
export function outranks(fresh: Verdict, held: Verdict): boolean {
  if ((fresh.lie === null) !== (held.lie === null)) return fresh.lie === null;
  return fresh.seat < held.seat;
}
