/** Judges a written-down hand by the rules that the node plays by (specs/rules.md, Judging). */

import { PRESETS } from "../../presets.ts";
import { at, present } from "../bytes.ts";
import { unlessMalformed } from "../errors.ts";
import { parseCard } from "../rules/cards.ts";
import { type Game, maxSeats, packOf } from "../rules/game.ts";
import { gameFromJson } from "../rules/json.ts";
import { readPayout, scoreHand } from "../rules/scoring.ts";
import { Tricks } from "../rules/tricks.ts";
import { distinct, int, list, must, tuple, vector } from "../wire/shape.ts";

const MOST = 10 ** 12;

/** From a preset's name, or an object with exactly the twelve options. */
export function presetOrGame(value: unknown): Game {
  return gameFromJson(PRESETS.find(({ name }) => name === value) ?? value);
}

function readLine(line: Record<string, unknown>) {
  const game = presetOrGame(line.rules);
  const cards = (value: unknown) => list(value, Infinity, parseCard);
  const [hands, plays] = [list(line.hands, Infinity, cards), cards(line.plays)];
  const stake = int(line.stake ?? 0, 0, MOST);
  const totals = vector(line.totals ?? hands.map(() => 0), hands.length, (total) =>
    int(total, stake ? -MOST : 0, MOST),
  );
  const out = list(line.out ?? [], Infinity, (pair) => {
    const [seat, after] = tuple(pair, 2);
    return { seat: int(seat, 0, hands.length - 1), after: int(after, 0, plays.length) };
  });
  must(distinct(out.map(({ seat }) => seat)));
  const payout = readPayout(line.payout ?? "pot", game, stake);
  return { game, stake, payout, dealer: int(line.dealer, -MOST, MOST), hands, plays, totals, out };
}

export function judge(written: Record<string, unknown>): object {
  const line = unlessMalformed(() => readLine(written));
  if (line === null) return { error: "bad-input" };
  const { game, dealer, hands, plays } = line;
  const [seats, dealt] = [hands.length, hands.flat()];
  const fairlyDealt =
    seats >= 2 &&
    seats <= maxSeats(game) &&
    hands.every((held) => held.length === game.cards) &&
    distinct(dealt) &&
    dealt.every((card) => packOf(game).includes(card));
  if (!fairlyDealt || dealer < 0 || dealer >= seats) return { error: "bad-deal" };

  let hand = new Tricks(game, seats, dealer);
  for (let index = 0; index <= plays.length; index++) {
    const going = line.out.filter(({ after }) => after === index).map(({ seat }) => seat);
    going.sort((a, b) => Number(hand.hasPlayed(a)) - Number(hand.hasPlayed(b)));
    for (const seat of going) {
      if (!hand.mayGoOut(seat)) return { error: "bad-out", at: index };
      hand = hand.goOut(seat);
    }
    if (hand.abandoned) return { error: "abandoned" };
    const card = plays[index];
    if (card === undefined) break;
    const held = hand.over ? [] : at(hands, present(hand.turn));
    if (!held.includes(card)) return { error: "not-held", at: index };
    if (!hand.legal(held).includes(card)) return { error: "revoke", at: index };
    held.splice(held.indexOf(card), 1);
    hand = hand.play(card);
  }
  if (!hand.over) return { error: "incomplete" };
  const score = scoreHand(line, hand, line.totals);
  return {
    tricks: hand.taken.map(({ winner }) => winner),
    points: score.points,
    winner: score.winner,
    next_dealer: score.nextDealer,
    match_winner: score.matchWinner,
    ...(line.stake > 0 && { totals: score.totals }),
  };
}
