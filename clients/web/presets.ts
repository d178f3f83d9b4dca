/** The eleven games (RULE-24). A node in play needs none, since terms spell a game out. */

import type { Rules } from "./messages.ts";

const spar: Rules = {
  name: "spar",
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
const ghana = {
  ...spar,
  name: "ghana",
  scoring: "last-trick",
  first_card: "next",
  next_dealer: "winner",
};
const agram = {
  ...ghana,
  name: "agram",
  ranks: [..."3456789TA"],
  cards: 6,
  direction: "counter-clockwise",
  bonus: {},
  target: 1,
};
const mali = { ...agram, name: "agram-mali", ranks: [..."789TJQKA"], cards: 5 };

export const OPTIONS = Object.keys(spar) as (keyof Rules)[];

export const PRESETS: readonly Rules[] = [
  spar,
  { ...spar, name: "spar-7", cards: 7 },
  { ...spar, name: "spar-36", without: [] },
  { ...spar, name: "spar-pairs", scoring: "last-trick", run: 2 },
  ghana,
  {
    ...spar,
    name: "jeu-de-carte",
    ranks: mali.ranks,
    discards: "down",
    scoring: "last-trick",
    bonus: { 7: 2 },
    target: 24,
  },
  { ...mali, name: "sipa", discards: "down", bonus: { 7: 2 }, run: 3, target: 10 },
  agram,
  { ...agram, name: "sink-sink", cards: 5 },
  mali,
  {
    ...mali,
    name: "fapfap",
    ranks: [..."3456789T"],
    without: ["TS"],
    bonus: { 3: 2 },
    run: 2,
    target: 5,
  },
];
