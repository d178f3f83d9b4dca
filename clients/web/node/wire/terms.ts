/** A table's terms (specs/messages.md, Terms). */

import { type Bytes, hex, same } from "../bytes.ts";
import { digest } from "../crypto/hashing.ts";
import { readKey } from "../crypto/signing.ts";
import { Malformed } from "../errors.ts";
import { type Game, maxSeats, OPTIONS, readGame } from "../rules/game.ts";
import { type Payout, readPayout } from "../rules/scoring.ts";
import { pack, unpack, type Value } from "./encoding.ts";
import { readName } from "./names.ts";
import { bin32, distinct, flag, int, list, must, oneOf, optional, text, tuple } from "./shape.ts";

export const VERSION = 2;
export const MAX_SEATS = 7;
export const MAX_STAKE = 1_000_000;
export const MAX_HANDS = 1000;
export const MAX_GONE = 32;

export interface Member {
  readonly name: string;
  readonly key: Bytes;
  readonly nonce: Bytes;
  readonly opening: number;
  readonly runner: number | null;
}

/** Someone who was a member at an earlier table. */
export interface Gone {
  readonly name: string;
  readonly key: Bytes;
  readonly table: Bytes;
  readonly total: number;
  readonly carried: boolean;
  readonly welcome: boolean;
}

export interface Parent {
  readonly table: Bytes;
  readonly step: number;
  readonly prev: Bytes;
  readonly hands: number;
  readonly gone: readonly Gone[];
}

export interface TermsFields {
  readonly game: Game;
  readonly stake: number;
  readonly hands: number;
  readonly timeout: number;
  readonly dealer: number | null;
  readonly members: readonly Member[];
  readonly absence: "vote" | "wait";
  readonly patience: number;
  readonly payout: Payout;
  readonly parent: Parent | null;
}

export interface Terms extends TermsFields {
  readonly bytes: Bytes;
  readonly id: Bytes;
}

/** The seat that has this key, or -1. */
export function seatWith({ members }: Terms, key: Bytes): number {
  return members.findIndex((member) => same(member.key, key));
}

/** This key's entry in `gone`, if it has one. */
export function entryOf({ parent }: Terms, key: Bytes): Gone | undefined {
  return parent?.gone.find((entry) => same(entry.key, key));
}

/** The members, and then all who have gone from earlier tables. */
export function peopleOf({ members, parent }: Terms): (Member | Gone)[] {
  return [...members, ...(parent?.gone ?? [])];
}

export function readTerms(bytes: Bytes): Terms {
  const [version, options, stakeField, hands, timeoutField, dealer, seated, ...rest] = tuple(
    unpack(bytes),
    11,
  );
  const [absence, patience, payout, parent] = rest;
  must(version === VERSION);
  const game = readOptions(options);
  const stake = int(stakeField, 0, MAX_STAKE);
  const timeout = int(timeoutField, 1, 86_400);
  const members = list(seated, maxSeats(game), (member) => readMember(member, game, stake));
  const last = members.length - 1;
  must(members.length >= 2);
  must(distinct(members.map(({ name }) => name)) && distinct(members.map(({ key }) => hex(key))));
  must(members.every(({ runner }, seat) => runner === null || (runner !== seat && runner <= last)));
  return {
    game,
    stake,
    hands: int(hands, 0, stake ? MAX_HANDS : 0),
    timeout,
    dealer: optional(dealer, (seat) => int(seat, 0, last)),
    members,
    absence: oneOf(absence, ["vote", "wait"]),
    patience: int(patience, 1, timeout),
    payout: readPayout(payout, game, stake),
    parent: optional(parent, readParent),
    bytes,
    id: digest("table", bytes),
  };
}

export function readOptions(value: unknown): Game {
  const pairs = list(value, Infinity, (pair) => tuple(pair, 2));
  const names = pairs.map(([name]) => text(name));
  const option = names.find((name) => !OPTIONS.some((known) => known === name));
  if (option !== undefined) throw new Malformed("unknown-option-of-the-game", { option });
  must(names.join() === OPTIONS.join());
  return readGame(Object.fromEntries(pairs));
}

function readMember(value: unknown, game: Game, stake: number): Member {
  const [name, key, nonce, opening, runner] = tuple(value, 5);
  return {
    name: readName(name),
    key: readKey(key),
    nonce: bin32(nonce),
    opening: stake ? int(opening, -(2 ** 50), 2 ** 50) : int(opening, 0, game.target - 1),
    runner: optional(runner, int),
  };
}

function readParent(value: unknown): Parent {
  const [table, step, prev, hands, entries] = tuple(value, 5);
  const gone = list(entries, MAX_GONE, readGone);
  must(distinct(gone.map(({ key }) => hex(key))));
  return {
    table: bin32(table),
    step: int(step),
    prev: bin32(prev),
    hands: int(hands, 0, MAX_HANDS),
    gone,
  };
}

function readGone(value: unknown): Gone {
  const [name, key, table, total, carried, welcome] = tuple(value, 6);
  return {
    name: readName(name),
    key: readKey(key),
    table: bin32(table),
    total: int(total, Number.MIN_SAFE_INTEGER),
    carried: flag(carried),
    welcome: flag(welcome),
  };
}

/** The terms with these fields, checked like anyone's. */
export function makeTerms(fields: TermsFields): Terms {
  const { game, stake, hands, timeout, dealer, absence, patience, payout, parent } = fields;
  const options = OPTIONS.map((name) => [name, game[name]]);
  const members = fields.members.map((m) => [m.name, m.key, m.nonce, m.opening, m.runner]);
  const first = [VERSION, options, stake, hands, timeout, dealer, members];
  return readTerms(pack([...first, absence, patience, payout, parent && writeParent(parent)]));
}

function writeParent({ table, step, prev, hands, gone }: Parent): Value {
  const entries = gone.map((g) => [g.name, g.key, g.table, g.total, +g.carried, +g.welcome]);
  return [table, step, prev, hands, entries];
}
