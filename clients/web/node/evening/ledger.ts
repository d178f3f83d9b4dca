/**
 * Who owes whom after an evening (specs/records.md). A guest has one record of each table, its own,
 * so there are none to compare. Keys and table ids are in hex, which sorts as their bytes do.
 */

import type { Ledger } from "../../messages.ts";
import { at, hex, present, range, utf8 } from "../bytes.ts";
import type { Log } from "../log/log.ts";
import { outcomeOf } from "../log/outcome.ts";
import { mostCost } from "../rules/scoring.ts";
import type { Account } from "../store/evening.ts";
import { likeness } from "../wire/names.ts";
import { entryOf } from "../wire/terms.ts";
import { payments } from "./payments.ts";

export function accountOf(log: Log): Account {
  const { terms, position } = log;
  const outcome = outcomeOf(log);
  const { hand } = position;
  const paid = outcome.hands === hand?.number && !(log.verdict && outcome.void);
  const members = terms.members.map(({ name, key, opening }, seat) => {
    const total = at(outcome.totals, seat);
    const forfeited = paid && hand.forfeiters.includes(seat) && outcome.out[seat] === "voted";
    const entry = entryOf(terms, key);
    return {
      name,
      key: hex(key),
      opening,
      total,
      forfeit: forfeited ? mostCost(terms) : 0,
      lostLastHand: paid && total < at(hand.before.totals, seat),
      acknowledges: entry ? { table: hex(entry.table), total: entry.total } : null,
    };
  });
  const { hands, unsettled } = outcome;
  const parent = terms.parent && hex(terms.parent.table);
  const [table, agreed, final] = [hex(terms.id), log.agreed, log.ended];
  return { table, parent, agreed, stake: terms.stake, hands, unsettled, final, members };
}

/** Null if nothing was played for a stake. */
export function ledgerOf(accounts: readonly Account[]): Ledger | null {
  const begun = accounts.filter(({ agreed }) => agreed);
  const forMoney = begun.filter(({ stake }) => stake > 0);
  if (forMoney.length === 0) return null;
  const names = namesOfKeys(forMoney);
  const byName = (amounts: Iterable<readonly [string, number]>) =>
    Object.fromEntries([...amounts].map(([key, amount]) => [present(names.get(key)), amount]));

  const balances = new Map<string, number>();
  const unsettled = forMoney.flatMap((account) => {
    const { table, stake, hands, members } = account;
    const apart = unacknowledged(account, begun);
    members.forEach(({ key, opening, total }, seat) => {
      balances.set(key, (balances.get(key) ?? 0) + total - opening - at(apart, seat));
    });
    if (account.unsettled)
      return [{ table, hand: hands + 1, why: "no-result", stake, balances: {} }];
    const amounts = members.map(({ key }, seat) => [key, at(apart, seat)] as const);
    const moved = byName(amounts.filter(([, amount]) => amount !== 0));
    const entry = { table, hand: hands, why: "unacknowledged", stake, balances: moved };
    return apart.some((amount) => amount !== 0) ? [entry] : [];
  });

  const isMissing = (table: string | null | undefined) =>
    !!table && !begun.some((account) => account.table === table);
  const incomplete = begun.filter(
    ({ parent, members }) =>
      isMissing(parent) || members.some((m) => isMissing(m.acknowledges?.table)),
  );
  return {
    balances: byName([...balances].sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1))),
    debts: payments(balances).map(({ from, to, amount }) => ({
      from: present(names.get(from)),
      to: present(names.get(to)),
      amount,
    })),
    unsettled,
    incomplete: incomplete.map(({ table }) => table),
  };
}

/** By seat: the forfeits that rest on the voters' word alone, and the gain from them. */
function unacknowledged({ table, members }: Account, all: readonly Account[]): number[] {
  const signed = all.flatMap((account) => account.members);
  const owed = members.map(({ key, total, forfeit }) => {
    const acknowledged = signed.some(
      (m) => m.key === key && m.acknowledges?.table === table && m.acknowledges.total === total,
    );
    return acknowledged ? 0 : forfeit;
  });
  const sum = owed.reduce((total, each) => total + each, 0);
  const gainers = range(members.length).filter((seat) => !at(members, seat).lostLastHand);
  return owed.map((forfeit, seat) => {
    const rank = gainers.indexOf(seat);
    if (rank < 0) return 0 - forfeit;
    return Math.floor(sum / gainers.length) + Number(rank < sum % gainers.length);
  });
}

function namesOfKeys(accounts: readonly Account[]): Map<string, string> {
  const members = accounts.flatMap((account) => account.members);
  const uses = (key: string, name: string) =>
    members.filter((member) => member.key === key && member.name === name).length;
  const plain = new Map<string, string>();
  for (const { key, name } of members) {
    const best = plain.get(key) ?? name;
    const better = (uses(key, name) - uses(key, best) || Number(precedes(name, best))) > 0;
    plain.set(key, better ? name : best);
  }
  let names = plain;
  for (const digits of [8, 64]) {
    const alike = [...names.values()].map(likeness);
    const marked = [...names].map(([key, name]): [string, string] => {
      const shared = alike.filter((each) => each === likeness(name)).length > 1;
      return [key, shared ? `${plain.get(key)} (${key.slice(0, digits)})` : name];
    });
    names = new Map(marked);
  }
  return names;
}

/** By code point, which is the order of UTF-8 and not that of JavaScript's strings. */
function precedes(a: string, b: string): boolean {
  return hex(utf8(a)) < hex(utf8(b));
}
