/** What the next table is to be: its `change`, if it has one, and its seats (specs/evening.md). */

import type { Conditions } from "../../messages.ts";
import { type Bytes, hex } from "../bytes.ts";
import { type Game, OPTIONS } from "../rules/game.ts";
import { gameFromJson, gameToJson } from "../rules/json.ts";
import { type Payout, readPayout } from "../rules/scoring.ts";
import { pack, unpack } from "../wire/encoding.ts";
import { bin, int, list, must, tuple } from "../wire/shape.ts";
import { MAX_HANDS, MAX_SEATS, MAX_STAKE, readOptions } from "../wire/terms.ts";

const MAX_CHANGE = 2048;

/** The fields of the terms that can change between two tables. */
export interface Wagered {
  readonly game: Game;
  readonly stake: number;
  readonly hands: number;
  readonly payout: Payout;
}

export interface Change extends Wagered {
  readonly bytes: Bytes;
}

export interface Plan {
  readonly change: Change | null;
  readonly seats: readonly number[];
}

export function readChange(value: unknown): Change {
  const bytes = bin(value);
  must(bytes.length <= MAX_CHANGE);
  const [options, stakeField, hands, payout] = tuple(unpack(bytes), 4);
  const [game, stake] = [readOptions(options), int(stakeField, 0, MAX_STAKE)];
  const length = int(hands, 0, stake ? MAX_HANDS : 0);
  return { game, stake, hands: length, payout: readPayout(payout, game, stake), bytes };
}

export function makeChange({ game, stake, hands, payout }: Wagered): Change {
  return readChange(pack([OPTIONS.map((name) => [name, game[name]]), stake, hands, payout]));
}

/** What a player proposes, checked like a peer's. */
export function changeFromJson({ rules, stake, hands, payout }: Conditions): Change {
  const game = gameFromJson(rules);
  return makeChange({
    game,
    stake: int(stake),
    hands: int(hands),
    payout: readPayout(payout, game, stake),
  });
}

export function conditionsOf({ game, stake, hands, payout }: Wagered): Conditions {
  return { rules: gameToJson(game), stake, hands, payout };
}

/** A rising array of seats at a table of this size. */
export function readSeats(value: unknown, size: number): number[] {
  const seats = list(value, MAX_SEATS, (seat) => int(seat, 0, size - 1));
  must(seats.every((seat, i) => seat > (seats[i - 1] ?? -1)));
  return seats;
}

export function sameChange(a: Change | null, b: Change | null): boolean {
  return (a && hex(a.bytes)) === (b && hex(b.bytes));
}

export function samePlan(a: Plan | null | undefined, b: Plan): boolean {
  return !!a && sameChange(a.change, b.change) && a.seats.join() === b.seats.join();
}
