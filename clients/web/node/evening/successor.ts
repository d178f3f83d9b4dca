/** The terms of the table that follows (specs/lobby.md, The new table; OUT-24; EVE-6; EVE-7). */

import { at, hex, present, range, same } from "../bytes.ts";
import { unlessMalformed } from "../errors.ts";
import type { Identity } from "../lobby/proposal.ts";
import type { Log } from "../log/log.ts";
import { outcomeOf } from "../log/outcome.ts";
import { maxSeats } from "../rules/game.ts";
import { likeness } from "../wire/names.ts";
import { type Gone, makeTerms, MAX_GONE, type Member } from "../wire/terms.ts";
import type { Parent, Terms } from "../wire/terms.ts";
import type { Onward } from "./answers.ts";
import type { Change, Wagered } from "./plan.ts";

/** What would be played with no change: the rest of the match, or a rematch. */
export function sameAgain(log: Log): Wagered {
  const { game, stake, payout, hands, parent } = log.terms;
  const outcome = outcomeOf(log);
  const left = hands === 0 ? 0 : hands - outcome.hands;
  return { game, stake, payout, hands: outcome.decided ? (parent?.hands ?? hands) : left };
}

/** Less any whose runner is not among them. That is applied once, not down a chain. */
export function withTheirRunners({ members }: Terms, seats: readonly number[]): number[] {
  return seats.filter((seat) => seats.includes(at(members, seat).runner ?? seat));
}

/** `yeses` are in order of seat, and all for `change`. Null if they make no table. */
export function successorOf(log: Log, change: Change | null, yeses: readonly Onward[]) {
  const { terms } = log;
  const stay = withTheirRunners(
    terms,
    yeses.map(({ seat }) => seat),
  );
  const answers = yeses.filter(({ seat }) => stay.includes(seat));
  const afresh = change !== null || outcomeOf(log).decided;
  const wagered = change ?? sameAgain(log);
  const parent = parentOf(log, stay, afresh, change);

  const members = answers.map(({ seat, nonce }): Member => {
    const { name, key, runner } = at(terms.members, seat);
    const opening = afresh ? 0 : at(finalTotals(log), seat);
    const newRunner = runner !== null && stay.includes(runner) ? stay.indexOf(runner) : null;
    return { name, key, nonce: present(nonce), opening, runner: newRunner };
  });
  for (const caller of namedByAll(answers)) {
    const entry = parent.gone.find(({ key }) => same(key, caller.key));
    const others = [...members, ...parent.gone.filter((each) => each !== entry)];
    const matchGoesOn = wagered.stake === 0 && members.some(({ opening }) => opening > 0);
    const passedOver =
      members.some(({ key }) => same(key, caller.key)) ||
      (entry !== undefined && (entry.name !== caller.name || !entry.welcome)) ||
      others.some(({ name }) => likeness(name) === likeness(caller.name)) ||
      (matchGoesOn && !entry?.carried) ||
      members.length >= maxSeats(wagered.game);
    if (!passedOver) {
      members.push({ ...caller, opening: entry?.carried ? entry.total : 0, runner: null });
    }
  }
  return unlessMalformed(() => makeTerms({ ...terms, ...wagered, dealer: null, members, parent }));
}

/** At a table that never began these are the openings, though its result shows 0. */
function finalTotals(log: Log): readonly number[] {
  return log.agreed ? outcomeOf(log).totals : log.position.standing.totals;
}

function namedByAll(answers: readonly Onward[]): Identity[] {
  const label = ({ name, key, nonce }: Identity) => `${hex(key)} ${hex(nonce)} ${name}`;
  const names = (answer: Onward, caller: Identity) =>
    answer.callers.some((each) => label(each) === label(caller));
  return (answers[0]?.callers ?? [])
    .filter((caller) => answers.every((answer) => names(answer, caller)))
    .sort((a, b) => (label(a) < label(b) ? -1 : 1));
}

function parentOf(
  log: Log,
  stay: readonly number[],
  afresh: boolean,
  change: Change | null,
): Parent {
  const { terms } = log;
  const { hands } = outcomeOf(log);
  // Each hand has one `deal`, and those that count come first.
  const deal = log.steps.filter(({ kind }) => kind === "deal")[hands - 1];
  const own = { table: terms.id, step: deal?.number ?? 0, prev: deal?.prev ?? terms.id };
  const { table, step, prev } = hands === 0 && terms.parent ? terms.parent : own;

  const stayers = stay.map((seat) => hex(at(terms.members, seat).key));
  const kept = (terms.parent?.gone ?? []).filter(({ key }) => !stayers.includes(hex(key)));
  const gone = new Map<string, Gone>(kept.map((entry) => [hex(entry.key), entry]));
  for (const seat of range(terms.members.length).filter((each) => !stay.includes(each))) {
    const { name, key, runner } = at(terms.members, seat);
    if (hands === 0 && gone.has(hex(key))) continue;
    const welcome = runner === null && log.verdict?.seat !== seat;
    const total = at(finalTotals(log), seat);
    gone.set(hex(key), { name, key, table: terms.id, total, carried: true, welcome });
  }
  const entries = [...gone.values()].slice(-MAX_GONE);
  return {
    table,
    step,
    prev,
    hands: change?.hands ?? terms.parent?.hands ?? terms.hands,
    gone: entries.map((entry) => ({ ...entry, carried: entry.carried && !afresh })),
  };
}
