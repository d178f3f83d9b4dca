/** How a table's ending is put to a person. */

import type { Result } from "../../messages.ts";
import { entry } from "../game.ts";
import { lastHand, whoWent } from "./absences.ts";
import { _, N_, ngettext, translated } from "./catalogue.ts";
import { listed } from "./phrases.ts";
import { ranking } from "./scores.ts";

const REASONS = {
  equivocation: N_("signed two different messages for one step"),
  "out-of-turn": N_("spoke in a step that was not theirs"),
  "wrong-kind": N_("sent the wrong kind of message for the step"),
  "bad-payload": N_("signed a message that is not well formed"),
  "bad-commitment": N_("revealed a value other than the one they had committed to"),
  "bad-key": N_("offered a hand key without proving that they know its secret"),
  "bad-shuffle": N_("did not prove that their shuffle kept the same cards"),
  "bad-share": N_("gave a false share for someone's card"),
  "bad-slot": N_("played from a place in the deck that is not theirs, or was already played"),
  "wrong-face": N_("played a card face up that must go face down, or the other way round"),
  "not-held": N_("played a card that they do not hold"),
  revoke: N_("did not follow suit, and did not prove that they could not"),
  "bad-ack": N_("signed a false winner or score"),
  "bad-audit": N_("revealed a seed that does not match what they did in the hand"),
  "after-goodbye": N_("signed a fold, and also something that the fold rules out"),
};

export function headline({ status, winner, hands, agreed }: Result): string {
  if (!agreed) return _("Not every player signed the terms, so nobody owes anything under them.");
  if (winner !== null && status === "finished") {
    return ngettext(
      "{winner} wins the match after {n} hand.",
      "{winner} wins the match after {n} hands.",
      hands,
      { winner },
    );
  }
  if (winner !== null)
    return _("The match was already decided, and that stands: {winner} wins.", { winner });
  if (status === "finished") {
    return ngettext(
      "After {n} hand the highest balances are level, so nobody wins.",
      "After {n} hands the highest balances are level, so nobody wins.",
      hands,
    );
  }
  if (status === "left" || status === "cheated") {
    return ngettext(
      "The table ends after {n} hand, before anyone had won.",
      "The table ends after {n} hands, before anyone had won.",
      hands,
    );
  }
  return ngettext(
    "{n} hand played; the match is undecided.",
    "{n} hands played; the match is undecided.",
    hands,
  );
}

/** Who left the table, and what that did to its totals. */
export function departures(result: Result): string[] {
  const wasStopped = whatStoppedIt(result).length > 0;
  const gone = result.protocol > 1 ? whoWent(result) : wasStopped ? [] : whoLeft(result);
  return [...gone, ...(result.agreed ? lastHand(result) : [])];
}

/** What the totals rest on. A record proves nothing of earlier tables. */
export function smallPrint(result: Result, fromRecord: boolean): string[] {
  const [scores, departed] = [
    ranking(result.openings, result.stake),
    ranking(result.departed, result.stake),
  ];
  if (!result.agreed)
    return scores
      ? [_("The terms claim to carry over {scores}. That binds nobody.", { scores })]
      : [];
  const { unaudited } = result;
  return [
    unaudited.length &&
      ngettext(
        "The part that {players} took in the last deal was not audited.",
        "The parts that {players} took in the last deal were not audited.",
        unaudited.length,
        { players: listed(unaudited) },
      ),
    scores &&
      (result.parent && !fromRecord
        ? _("Carried over from the last table: {scores}", { scores })
        : _("Carried over from an earlier table, which this record does not prove: {scores}", {
            scores,
          })),
    departed &&
      (fromRecord
        ? _("At earlier tables only, which this record does not prove: {scores}", {
            scores: departed,
          })
        : _("At earlier tables only: {scores}", { scores: departed })),
  ].filter((line): line is string => Boolean(line));
}

/** In protocol version 1, which has one way of leaving. */
function whoLeft({ left, status, agreed, winner }: Result): string[] {
  const values = { players: listed(left) };
  if (!left.length) return [];
  if (status === "left" && agreed && winner === null) {
    return [
      ngettext(
        "{players} left the table, which forfeits the match.",
        "{players} left the table, which forfeits the match.",
        left.length,
        values,
      ),
    ];
  }
  return [ngettext("{players} left the table.", "{players} left the table.", left.length, values)];
}

export function whatStoppedIt({ status, cheat, awaited }: Result): string[] {
  const values = { players: listed(awaited) };
  if (cheat) {
    const reason = translated(entry(REASONS, cheat.fault) ?? cheat.fault);
    return [
      _("{player} is proved to have cheated at step {step}: {reason}", { ...cheat, reason }),
      _("Key: {key}", cheat),
    ];
  }
  if (status === "continued")
    return [_("This table ends here so that another player can sit down.")];
  if (status === "stalled") {
    if (!awaited.length)
      return [_("The table stalled. Nobody is blamed: a lost connection looks the same.")];
    return [
      _(
        "The table stalled while waiting for {players}. Nobody is blamed: a lost connection looks the same.",
        values,
      ),
    ];
  }
  if (status !== "unfinished") return [];
  return [
    awaited.length
      ? _("The record stops early while waiting for {players}.", values)
      : _("The record stops early."),
  ];
}
