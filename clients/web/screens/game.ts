/** The little of the rules that the screens need in order to explain. A node decides everything. */

import type { ByName, Card, Conditions, Played, Rules, TrickWon } from "../messages.ts";

export const RANKS = "3456789TJQKA";

export const rankOf = (card: Card): string => card.charAt(0);
export const suitOf = (card: Card): string => card.charAt(1);
export const height = (card: Card): number => RANKS.indexOf(rankOf(card));

/** A player may be called `constructor`, so an inherited property must not count. */
export function entry<T>(byName: ByName<T>, name: string): T | undefined {
  return Object.hasOwn(byName, name) ? byName[name] : undefined;
}

export const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

export function sorted(cards: readonly Card[]): Card[] {
  return [...cards].sort((a, b) => suitOf(a).localeCompare(suitOf(b)) || height(a) - height(b));
}

/** Rank and points, lowest rank first. */
export function bonuses(rules: Rules): [string, number][] {
  return Object.entries(rules.bonus).sort(([a], [b]) => height(a) - height(b));
}

export function pack(rules: Rules): Card[] {
  const cards = rules.ranks.flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
  return cards.filter((card) => !rules.without.includes(card));
}

export const mostSeats = (rules: Rules): number =>
  Math.min(7, Math.floor(pack(rules).length / rules.cards));

export function winningPlay(trick: readonly Played[]): Played | undefined {
  const led = suitOf(trick[0]?.card ?? "");
  const following = trick.filter(({ card }) => card && suitOf(card) === led);
  return following.sort((a, b) => height(b.card ?? "") - height(a.card ?? ""))[0];
}

/** The bonus cards with which the last trick's winner took the closing tricks, in order. */
export function closingRun(rules: Rules, taken: readonly TrickWon[]): Card[] {
  const run: Card[] = [];
  for (const { winner, card } of taken.slice(-rules.run).reverse()) {
    if (winner !== taken.at(-1)?.winner || !rules.bonus[rankOf(card)]) break;
    run.unshift(card);
  }
  return run;
}

/** The points that each trick of a finished hand gives to its winner. */
export function awards(rules: Rules, taken: readonly TrickWon[]): number[] {
  const worth = (card: Card) => rules.bonus[rankOf(card)] ?? 1;
  if (rules.scoring === "every-trick") return taken.map(({ card }) => worth(card));
  const last = sum(closingRun(rules, taken).map(worth)) || 1;
  return taken.map((_trick, index) => (index === taken.length - 1 ? last : 0));
}

/** The most that one hand can cost a seat. */
export function mostCost({ rules, stake, payout }: Conditions): number {
  if (payout !== "points") return stake;
  const values = pack(rules).map((card) => rules.bonus[rankOf(card)] ?? 0);
  return stake * (sum(values.sort((a, b) => a - b).slice(-rules.run)) || 1);
}

/** What each player has gained or lost. */
export function gains(before: ByName<number>, after: ByName<number>): ByName<number> {
  return Object.fromEntries(
    Object.entries(after).map(([name, total]) => [name, total - (entry(before, name) ?? 0)]),
  );
}

/** The largest first, until no more can be settled. */
export function payments(
  balances: ByName<number>,
): { payer: string; payee: string; amount: number }[] {
  const open = Object.entries(balances).map(([name, amount]) => ({ name, amount }));
  const paid = [];
  while (open.some(({ amount }) => amount < 0) && open.some(({ amount }) => amount > 0)) {
    const payer = open.reduce((a, b) => (b.amount < a.amount ? b : a));
    const payee = open.reduce((a, b) => (b.amount > a.amount ? b : a));
    const amount = Math.min(-payer.amount, payee.amount);
    payer.amount += amount;
    payee.amount -= amount;
    paid.push({ payer: payer.name, payee: payee.name, amount });
  }
  return paid;
}
