/** The fewest payments that settle some balances (specs/records.md, Payments). */

import { at, range } from "../bytes.ts";

const MAX_SEARCHED = 16;

interface Balance {
  readonly key: string;
  amount: number;
}

interface Payment {
  readonly from: string;
  readonly to: string;
  readonly amount: number;
}

const byText = (a: string, b: string) => Number(a > b) - Number(a < b);

export function payments(balances: ReadonlyMap<string, number>): Payment[] {
  const open = [...balances]
    .map(([key, amount]) => ({ key, amount }))
    .filter((b) => b.amount !== 0);
  const [pairs, rest]: [Balance[][], Balance[]] = [[], []];
  for (const balance of open.sort((a, b) => byText(a.key, b.key))) {
    const opposite = rest.findIndex(({ amount }) => amount === -balance.amount);
    if (opposite < 0) rest.push(balance);
    else pairs.push([...rest.splice(opposite, 1), balance]);
  }
  return [...pairs, ...(rest.length > MAX_SEARCHED ? [rest] : mostGroups(rest))]
    .flatMap(settle)
    .sort((a, b) => b.amount - a.amount || byText(a.from, b.from) || byText(a.to, b.to));
}

/** As many groups as can be that each add up to 0. A set of balances is a number, with a bit each. */
function mostGroups(balances: readonly Balance[]): Balance[][] {
  const within = (set: number) => range(balances.length).filter((i) => set & (1 << i));
  const addsToZero = (set: number) =>
    within(set).reduce((sum, i) => sum + at(balances, i).amount, 0) === 0;
  const most = [0];
  const mostWithout = (set: number) => within(set).map((i) => at(most, set ^ (1 << i)));
  const all = 2 ** balances.length - 1;
  for (let set = 1; set <= all; set++) {
    most.push(Math.max(...mostWithout(set)) + Number(addsToZero(set)));
  }

  const groups: Balance[][] = [];
  for (let set = all; set > 0;) {
    if (addsToZero(set)) groups.push([]);
    const choices = mostWithout(set);
    const chosen = at(within(set), choices.indexOf(Math.max(...choices)));
    groups.at(-1)?.push(at(balances, chosen));
    set ^= 1 << chosen;
  }
  return groups;
}

function settle(group: readonly Balance[]): Payment[] {
  const first = (sign: number) =>
    at(
      [...group].sort((a, b) => sign * (a.amount - b.amount) || byText(a.key, b.key)),
      0,
    );
  const made = [];
  while (group.some(({ amount }) => amount < 0)) {
    const [lowest, highest] = [first(1), first(-1)];
    const amount = Math.min(-lowest.amount, highest.amount);
    lowest.amount += amount;
    highest.amount -= amount;
    made.push({ from: lowest.key, to: highest.key, amount });
  }
  return made;
}
