/**
 * Where a table stands when a step opens. It holds no secret and is never changed, so the log can
 * judge a late message against an old one, or go back to it.
 */

import { at, type Bytes, present, range } from "../bytes.ts";
import type { Pair, Point } from "../crypto/group.ts";
import { digest } from "../crypto/hashing.ts";
import { type Card, suitOf } from "../rules/cards.ts";
import { packOf } from "../rules/game.ts";
import type { Score } from "../rules/scoring.ts";
import type { Tricks } from "../rules/tricks.ts";
import type { Header } from "../wire/signed.ts";
import type { Terms } from "../wire/terms.ts";

/** `end` is the last step of a complete log, which has no speakers. */
export type Kind =
  "agree" | "lot" | "commit" | "shuffle" | "cut" | "deal" | "play" | "ack" | "open" | "end";

/** The calls that an `ack` can carry. */
export const [GO_ON, LAST_HAND, LET_IN] = [0, 1, 2];

/** What the hands that count come to. */
export interface Standing {
  readonly hands: number;
  /** By seat. */
  readonly totals: readonly number[];
  readonly decided: boolean;
  readonly winner: number | null;
}

export interface HandKey {
  readonly X: Point;
  readonly seedCommitment: Bytes;
  readonly cutCommitment: Bytes;
}

export interface SlotPlay {
  readonly seat: number;
  readonly slot: number;
  readonly card: Card | null;
  /** The suit led, if the play was off suit. */
  readonly lacked: number | null;
}

/** The present hand. Its lists are empty until the step that fills them has closed. */
export interface Hand {
  readonly number: number;
  readonly dealer: number;
  readonly before: Standing;
  /** From `cut` it is anted, until it counts or is void. */
  readonly fate: "dealing" | "anted" | "counts" | "void";
  readonly keys: readonly HandKey[];
  readonly Y: Point | null;
  /** The first deck, then each seat's shuffle. */
  readonly decks: readonly (readonly Pair[])[];
  /** The seat that each dealt slot belongs to. */
  readonly owners: readonly number[];
  /** The dealt slots: [U, V] after the cut, and [U, Z] after the deal. */
  readonly slots: readonly Pair[];
  /** By seat, for the slots of the others. */
  readonly shares: readonly (readonly Point[])[];
  /** This one counts places, not seats. */
  readonly tricks: Tricks | null;
  readonly plays: readonly SlotPlay[];
  /** By seat, once the last trick is finished. */
  readonly score: Score | null;
  /** By seat, from the last `ack`. */
  readonly calls: readonly number[];
  /** The seats that went out before their last card. */
  readonly forfeiters: readonly number[];
}

export interface Position {
  readonly terms: Terms;
  readonly kind: Kind;
  readonly speakers: readonly number[];
  /** The seats that no step has marked out. */
  readonly active: readonly number[];
  readonly lotCommitments: readonly Bytes[];
  readonly lot: Bytes | null;
  /** The seat at each place, clockwise. */
  readonly places: readonly number[];
  readonly standing: Standing;
  readonly hand: Hand | null;
}

export function firstPosition(terms: Terms): Position {
  const all = range(terms.members.length);
  const totals = terms.members.map(({ opening }) => opening);
  return {
    terms,
    kind: "agree",
    speakers: all,
    active: all,
    lotCommitments: [],
    lot: null,
    places: [],
    standing: { hands: 0, totals, decided: false, winner: null },
    hand: null,
  };
}

/** Whether a step of this kind can close without a speaker (OUT-1), or only end the table. */
export function goesOnWithout(kind: Kind): boolean {
  return kind === "deal" || kind === "play" || kind === "ack" || kind === "open";
}

export function contextOf(terms: Terms, { step, seat, prev }: Header): Bytes {
  return digest("context", terms.id, step, seat, prev);
}

export function commitment(
  { terms, hand }: Position,
  purpose: "lot" | "seed" | "cut",
  seat: number,
  value: Bytes,
): Bytes {
  const { key } = at(terms.members, seat);
  return digest("commit", purpose, terms.id, hand?.number ?? 0, key, value);
}

/** The slots that a seat gives shares for. */
export function othersSlots(hand: Hand, seat: number): number[] {
  return range(hand.owners.length).filter((slot) => hand.owners[slot] !== seat);
}

export function unplayedSlots(hand: Hand, seat: number): number[] {
  return range(hand.owners.length).filter(
    (slot) => hand.owners[slot] === seat && !hand.plays.some((play) => play.slot === slot),
  );
}

/** The slots and cards of the void proof that is due with a play, if one is (STEP-11). */
export function voidDue(
  hand: Hand,
  { seat, slot, card }: Omit<SlotPlay, "lacked">,
): { slots: number[]; cards: Card[] } | null {
  const tricks = present(hand.tricks);
  if (!tricks.isOffSuit(card)) return null;
  if (hand.plays.some((play) => play.seat === seat && play.lacked === tricks.led)) return null;
  const slots = unplayedSlots(hand, seat).filter((each) => card === null || each !== slot);
  const cards = packOf(tricks.game).filter(
    (each) => suitOf(each) === tricks.led && !hand.plays.some((play) => play.card === each),
  );
  return slots.length > 0 && cards.length > 0 ? { slots, cards } : null;
}

/** The winner and the state that the `ack` of the last finished trick must hold (STEP-12). */
export function certificate({ places, hand }: Position): [number, Bytes] {
  const { number, tricks, score } = present(hand);
  const { taken } = present(tricks);
  const trick = present(taken.at(-1));
  const plays = trick.plays.map(({ seat, card }) => [at(places, seat), card]);
  const winner = at(places, trick.winner);
  const scored = score && [score.points, score.totals];
  return [winner, digest("state", number, taken.length, plays, winner, scored)];
}
