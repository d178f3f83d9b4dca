/** The line that says what the table is waiting for. */

import type { Card, Lobby, Rules, View, Waiting } from "../../messages.ts";
import { suitOf } from "../game.ts";
import { _, ngettext } from "./catalogue.ts";
import { duration, listed, suitName } from "./phrases.ts";

/** English has one form for one player and for several; other languages have more. */
function owed(step: string, n: number, who: { players: string }): string {
  switch (step) {
    case "agree":
      return ngettext(
        "Waiting for {players} to sign the terms",
        "Waiting for {players} to sign the terms",
        n,
        who,
      );
    case "lot":
      return ngettext(
        "Waiting for {players} to draw lots",
        "Waiting for {players} to draw lots",
        n,
        who,
      );
    case "commit":
      return ngettext(
        "Waiting for {players} to start the hand",
        "Waiting for {players} to start the hand",
        n,
        who,
      );
    case "shuffle":
      return ngettext(
        "Waiting for {players} to shuffle",
        "Waiting for {players} to shuffle",
        n,
        who,
      );
    case "cut":
      return ngettext("Waiting for {players} to cut", "Waiting for {players} to cut", n, who);
    case "deal":
      return ngettext(
        "Waiting for {players} to help deal",
        "Waiting for {players} to help deal",
        n,
        who,
      );
    case "play":
      return ngettext("Waiting for {players} to play", "Waiting for {players} to play", n, who);
    case "ack":
      return ngettext(
        "Waiting for {players} to sign the trick",
        "Waiting for {players} to sign the trick",
        n,
        who,
      );
    case "open":
      return ngettext(
        "Waiting for {players} to show the shuffle",
        "Waiting for {players} to show the shuffle",
        n,
        who,
      );
    case "end":
      return ngettext(
        "Waiting for {players} to confirm the result",
        "Waiting for {players} to confirm the result",
        n,
        who,
      );
  }
  return ngettext("Waiting for {players} to answer", "Waiting for {players} to answer", n, who);
}

export function waiting({ players, step, offline }: Waiting): string {
  const status = owed(step, players.length, { players: listed(players) });
  return offline.length
    ? _("{status} (no connection to {players})", { status, players: listed(offline) })
    : status;
}

export function lobbyStatus({ seats, players, deciding }: Lobby): string {
  if (deciding.length) {
    return ngettext(
      "Waiting for {players} to accept.",
      "Waiting for {players} to accept.",
      deciding.length,
      { players: listed(deciding) },
    );
  }
  const free = seats - players.length;
  return free > 0
    ? ngettext("Waiting for {n} more player.", "Waiting for {n} more players.", free)
    : "";
}

export function yourTurn(view: View, lead: Card | null | undefined, rules: Rules): string {
  if (!lead) return _("Your turn: lead any card");
  const suit = suitName(suitOf(lead));
  if (suitOf(view.legal[0] ?? "") === suitOf(lead)) return _("Your turn: follow {suit}", { suit });
  if (rules.discards === "down")
    return _("Your turn: you have no {suit}, so play any card, face down", { suit });
  return _("Your turn: you have no {suit}, so play any card", { suit });
}

export function clock(waited: number, most: number): string {
  const values = { time: duration(waited), limit: duration(most) };
  if (!most) return values.time;
  return waited <= most
    ? _("{time} of {limit}", values)
    : _("{time}, past the limit of {limit}", values);
}
