/** The lessons that teach the game as it comes up. */

import type { Choose, Rules } from "../../messages.ts";
import { height, rankOf, suitOf } from "../game.ts";
import { _, ngettext } from "./catalogue.ts";
import { aRank, cardName, spelled, suitName } from "./phrases.ts";
import { differences, scoring } from "./rules.ts";

export function welcome(rules: Rules): string[] {
  const tricks = _(
    "Everyone plays one card in turn: that is a trick, and a hand has {number}. The highest card of the first card's suit takes it.",
    { number: spelled(rules.cards) },
  );
  const ghana = _("`ghana` is the version in which only the last trick scores (--rules ghana).");
  return [
    ...differences(rules),
    tricks,
    scoring(rules),
    ...(rules.scoring === "every-trick" ? [ghana] : []),
  ];
}

export function tip({ lesson, view }: Choose, rules: Rules): string {
  if (!lesson) return "";
  const { topic, card } = lesson;
  if (topic === "lead") {
    return view.cards.length < rules.cards
      ? _("You won that trick, so you lead. The others must follow your suit if able.")
      : _("You sit after the dealer, so you lead. The others must follow your suit if able.");
  }
  if (!card) return _("Only the last trick scores: keep a card that can win it.");
  if (topic === "bonus") {
    return ngettext(
      "Winning with {a_rank} scores {n} point. It wins if nobody else has a higher one of its suit.",
      "Winning with {a_rank} scores {n} points. It wins if nobody else has a higher one of its suit.",
      rules.bonus[rankOf(card)] ?? 1,
      { a_rank: aRank(rankOf(card)) },
    );
  }
  if (topic === "discard") {
    return _("Only {suit} can win this trick, so give up a card you can spare.", {
      suit: suitName(suitOf(card)),
    });
  }
  return view.legal.some((own) => height(own) > height(card))
    ? _("So far {card} is winning. You can beat it, but need not.", { card: cardName(card) })
    : _("So far {card} is winning. You cannot beat it.", { card: cardName(card) });
}
