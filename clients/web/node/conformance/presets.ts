/** The named games (RULE-24). A node in play needs none, since terms spell a game out. */

import type { Game } from "../rules/game.ts";
import { gameFromJson } from "../rules/json.ts";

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

/** From a preset's name, or an object with exactly the twelve options. */
export function presetOrGame(value: unknown): Game {
  return gameFromJson(typeof value === "string" ? { ...PRESETS.get(value), name: value } : value);
}
