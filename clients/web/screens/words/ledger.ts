/** What the evening's ledger keeps apart, and what it may lack. */

import type { Ledger } from "../../messages.ts";
import { _, ngettext } from "./catalogue.ts";
import { listed } from "./phrases.ts";
import { ranking } from "./scores.ts";

const shortId = (table: string): string => table.slice(0, 8);

export function keptApart({
  table,
  hand: number,
  why,
  stake,
  balances,
}: Ledger["unsettled"][number]): string {
  const hand = _("Hand {number} of table {table}", { number, table: shortId(table) });
  const scores = ranking(balances, stake);
  if (why === "unacknowledged") {
    const losers = Object.keys(balances).filter((name) => (balances[name] ?? 0) < 0);
    return ngettext(
      "{hand}: {players} was voted out, and has not acknowledged it. On the voters' word: {scores}",
      "{hand}: {players} were voted out, and have not acknowledged it. On the voters' word: {scores}",
      losers.length,
      { hand, scores, players: listed(losers) },
    );
  }
  if (why === "played-again")
    return _("{hand} was signed, but then played again: {scores}", { hand, scores });
  if (why === "disputed")
    return _("{hand}: its records disagree from there on. Nothing shows which is true.", { hand });
  return _("{hand} has no result, so a stake of {stake} is unsettled.", { hand, stake });
}

export function doubts({ incomplete = [], skipped }: Ledger): string[] {
  const lines = incomplete.map((table) =>
    _(
      "Table {table} follows one whose record is not here, so others may count more hands. Give everyone's records to `spar ledger` to count them all.",
      {
        table: shortId(table),
      },
    ),
  );
  if (!skipped) return lines;
  return [
    ...lines,
    ngettext(
      "CAREFUL: {n} file could not be used, so hands may be missing.",
      "CAREFUL: {n} files could not be used, so hands may be missing.",
      skipped,
    ),
  ];
}
