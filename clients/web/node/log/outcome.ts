/** How a table stands or has ended, by seat (FAULT-7, FAULT-8 and OUT-23). */

import { range } from "../bytes.ts";
import { payForCheating } from "../rules/scoring.ts";
import { afterStakeHand, standingAfter } from "./advance.ts";
import type { Log } from "./log.ts";
import { LAST_HAND, type Standing } from "./position.ts";

export type How = "folded" | "voted";

export interface Outcome extends Standing {
  readonly status: "cheated" | "finished" | "left" | "continued" | "unfinished";
  /** For each seat that has gone, how. */
  readonly out: readonly (How | null)[];
  /** The seats that have gone, or have called the last hand. */
  readonly left: readonly number[];
  readonly void: boolean;
  /** Whether a hand was anted and has no result. */
  readonly unsettled: boolean;
}

export function outcomeOf(log: Log): Outcome {
  const { verdict, position, open } = log;
  const { hand } = position;
  const seats = range(log.terms.members.length);
  const out = seats.map((seat) => howGone(log, seat));
  const called = (seat: number) => verdict === null && hand?.calls[seat] === LAST_HAND;
  const left = seats.filter((seat) => out[seat] !== null || called(seat));

  const settled = verdict
    ? withVerdict(log, verdict.seat)
    : { ...position.standing, void: hand?.fate === "void" };
  const [gone, complete] = [out.some((how) => how !== null), open.kind === "end"];
  let status: Outcome["status"] = complete ? "continued" : "unfinished";
  if (gone || (complete && left.length > 0)) status = "left";
  if (settled.decided && (complete || gone)) status = "finished";
  if (verdict) status = "cheated";
  // Until `agree` closes, the openings bind nobody.
  const totals = log.agreed ? settled.totals : seats.map(() => 0);
  return { ...settled, totals, status, out, left, unsettled: !verdict && hand?.fate === "anted" };
}

export function howGone(log: Log, seat: number): How | null {
  const step = log.wentOutAt(seat) ?? (log.open.dropped(seat) ? log.open : undefined);
  if (step !== undefined) return log.foldStandsIn(seat, step) ? "folded" : "voted";
  return (log.folds.get(seat)?.step ?? Infinity) <= log.open.number ? "folded" : null;
}

function withVerdict(log: Log, cheat: number): Standing & { void: boolean } {
  const { position, terms } = log;
  const { hand } = position;
  if (hand === null || hand.fate === "dealing") return { ...position.standing, void: false };
  const onlyTheCheatIsOwed = hand.score !== null && log.awaited.every((seat) => seat === cheat);
  if (hand.fate === "counts" || onlyTheCheatIsOwed) {
    return { ...standingAfter(position, false), void: false };
  }
  if (terms.stake === 0) return { ...hand.before, void: true };
  const totals = payForCheating(terms, hand.before.totals, cheat);
  return { ...afterStakeHand(terms, hand.before, totals, [cheat], false), void: true };
}
