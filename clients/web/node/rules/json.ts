/** A game as JSON, where ranks and cards are letters (specs/rules.md, Options). */

import type { Rules } from "../../messages.ts";
import { list, must } from "../wire/shape.ts";
import { parseCard, parseRank, writeCard, writeRank } from "./cards.ts";
import { type Game, OPTIONS, readGame } from "./game.ts";

export function gameToJson(game: Game): Rules {
  return {
    ...game,
    ranks: game.ranks.map(writeRank),
    without: game.without.map(writeCard),
    bonus: Object.fromEntries(game.bonus.map(([rank, points]) => [writeRank(rank), points])),
  };
}

export function gameFromJson(value: unknown): Game {
  const options = object(value);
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

function object(value: unknown): Record<string, unknown> {
  must(typeof value === "object" && value !== null && !Array.isArray(value));
  return value as Record<string, unknown>;
}
