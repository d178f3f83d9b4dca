/** A game's options, and its deal (specs/rules.md). Here a seat is a place round the table. */

import { at, range } from "../bytes.ts";
import { int, list, must, oneOf, text, tuple } from "../wire/shape.ts";
import { type Card, CARDS, rankOf } from "./cards.ts";

/** The options, under their names and with their values as the terms have them. */
export interface Game {
  readonly bonus: readonly (readonly [rank: number, points: number])[];
  readonly cards: number;
  readonly direction: "clockwise" | "counter-clockwise";
  readonly discards: "up" | "down";
  readonly first_card: "dealer" | "next";
  readonly name: string;
  readonly next_dealer: "rotate" | "winner";
  readonly ranks: readonly number[];
  readonly run: number;
  readonly scoring: "every-trick" | "last-trick";
  readonly target: number;
  readonly without: readonly Card[];
}

// prettier-ignore
export const OPTIONS = [
  "bonus", "cards", "direction", "discards", "first_card", "name",
  "next_dealer", "ranks", "run", "scoring", "target", "without",
] as const;

const PACKETS = [[1], [2], [3], [2, 2], [3, 2], [3, 3], [3, 2, 2]];

export function readGame(options: Readonly<Record<string, unknown>>): Game {
  const cards = int(options.cards, 1, 7);
  const game: Game = {
    bonus: list(options.bonus, Infinity, (entry) => {
      const [rank, points] = tuple(entry, 2);
      return [int(rank), int(points, 1, 100)] as const;
    }),
    cards,
    direction: oneOf(options.direction, ["clockwise", "counter-clockwise"]),
    discards: oneOf(options.discards, ["up", "down"]),
    first_card: oneOf(options.first_card, ["dealer", "next"]),
    name: text(options.name),
    next_dealer: oneOf(options.next_dealer, ["rotate", "winner"]),
    ranks: list(options.ranks, Infinity, (rank) => int(rank, 3, 14)),
    run: int(options.run, 1, cards),
    scoring: oneOf(options.scoring, ["every-trick", "last-trick"]),
    target: int(options.target, 1, 1000),
    without: list(options.without, Infinity, (card) => int(card, 0, CARDS - 1)),
  };
  const bonusRanks = game.bonus.map(([rank]) => rank);
  must(/^[a-z0-9-]{1,32}$/.test(game.name));
  must([game.ranks, game.without, bonusRanks].every(strictlyRising));
  must([...bonusRanks, ...game.without.map(rankOf)].every((rank) => game.ranks.includes(rank)));
  must(maxSeats(game) >= 2);
  return game;
}

function strictlyRising(values: readonly number[]): boolean {
  return values.slice(1).every((value, i) => value > at(values, i));
}

export function packOf(game: Game): Card[] {
  return range(CARDS).filter((c) => game.ranks.includes(rankOf(c)) && !game.without.includes(c));
}

export function maxSeats(game: Game): number {
  return Math.min(7, Math.floor(packOf(game).length / game.cards));
}

/** Every seat in the direction of play, starting from `first`. */
export function roundFrom(game: Game, seats: number, first: number): number[] {
  const stride = game.direction === "clockwise" ? 1 : seats - 1;
  return range(seats).map((i) => (first + i * stride) % seats);
}

export function nextSeat(game: Game, seats: number, seat: number): number {
  return at(roundFrom(game, seats, seat), 1);
}

/** Who gets each card, from the top (RULE-6). */
export function dealOrder(game: Game, seats: number, dealer: number): number[] {
  const first = game.first_card === "dealer" ? dealer : nextSeat(game, seats, dealer);
  return at(PACKETS, game.cards - 1).flatMap((size) =>
    roundFrom(game, seats, first).flatMap((seat) => range(size).map(() => seat)),
  );
}
