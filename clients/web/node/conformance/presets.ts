/** The named games (RULE-24), and a game written as JSON. Terms always spell a game out. */

import { parseCard, parseRank } from "../rules/cards.ts";
import { type Game, OPTIONS, readGame } from "../rules/game.ts";
import { list, must } from "../wire/shape.ts";

const spar = {
  ranks: [..."6789TJQKA"],
  without: ["AS"],
  cards: 5,
  direction: "clockwise",
  first_card: "dealer",
  next_dealer: "rotate",
  discards: "up",
  scoring: "every-trick",
  bonus: { 6: 3, 7: 2 },
  run: 1,
  target: 10,
};
const lastTrick = { ...spar, scoring: "last-trick" };
const ghana = { ...lastTrick, first_card: "next", next_dealer: "winner" };
const leftwards = { ...ghana, direction: "counter-clockwise" };
const fromSeven = { ranks: [..."789TJQKA"], bonus: { 7: 2 }, discards: "down" };
const sinkSink = { ...leftwards, ranks: [..."3456789TA"], bonus: {}, target: 1 };
const toTen = { ranks: [..."3456789T"], without: ["TS"], bonus: { 3: 2 } };

const PRESETS = new Map<string, object>([
  ["spar", spar],
  ["spar-7", { ...spar, cards: 7 }],
  ["spar-36", { ...spar, without: [] }],
  ["spar-pairs", { ...lastTrick, run: 2 }],
  ["ghana", ghana],
  ["jeu-de-carte", { ...lastTrick, ...fromSeven, target: 24 }],
  ["sipa", { ...leftwards, ...fromSeven, run: 3 }],
  ["agram", { ...sinkSink, cards: 6 }],
  ["sink-sink", sinkSink],
  ["agram-mali", { ...sinkSink, ranks: fromSeven.ranks }],
  ["fapfap", { ...leftwards, ...toTen, run: 2, target: 5 }],
]);

export function object(value: unknown): Record<string, unknown> {
  must(typeof value === "object" && value !== null && !Array.isArray(value));
  return value as Record<string, unknown>;
}

/** From a preset's name, or an object with exactly the twelve options. */
export function gameFromJson(value: unknown): Game {
  const options = object(
    typeof value === "string" ? { ...PRESETS.get(value), name: value } : value,
  );
  must(Object.keys(options).sort().join() === OPTIONS.join());
  return readGame({
    ...options,
    ranks: list(options.ranks, Infinity, parseRank),
    without: list(options.without, Infinity, parseCard),
    bonus: Object.entries(object(options.bonus))
      .map(([rank, points]) => [parseRank(rank), points] as const)
      .sort(([a], [b]) => a - b),
  });
}
