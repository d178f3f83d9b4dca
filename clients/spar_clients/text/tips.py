"""The lessons that teach the game as it comes up."""

from spar_clients.text.catalogue import _, ngettext
from spar_clients.text.house_rules import differences
from spar_clients.text.phrases import a_rank, card_name, spelled, suit_name
from spar_clients.text.rules import scoring
from spar_protocol import Card, Rules, View


def welcome(rules: Rules) -> list[str]:
    tricks = _(
        "Everyone plays one card in turn: that is a trick, and a hand has {number}. "
        "The highest card of the first card's suit takes it.",
        number=spelled(rules.cards),
    )
    lines = [*differences(rules), f"{tricks} {scoring(rules)}"]
    if rules.scoring == "every-trick":
        lines.append(
            _("`ghana` is the version in which only the last trick scores (--rules ghana).")
        )
    return lines


def tip(topic: str, card: Card | None, view: View) -> str:
    """The words for a `Lesson`."""
    return _("Tip: {lesson}", lesson=_lesson(topic, card, view))


def _lesson(topic: str, card: Card | None, view: View) -> str:
    match topic:
        case "lead" if view.tricks:
            return _("You won that trick, so you lead. The others must follow your suit if able.")
        case "lead":
            return _(
                "You sit after the dealer, so you lead. The others must follow your suit if able."
            )
        case "bonus" if card:
            return ngettext(
                "Winning with {a_rank} scores {n} point. "
                "It wins if nobody else has a higher one of its suit.",
                "Winning with {a_rank} scores {n} points. "
                "It wins if nobody else has a higher one of its suit.",
                dict(view.rules.bonus)[card.rank],
                a_rank=a_rank(card.rank),
            )
        case "follow" if card and max(view.legal) > card:
            return _(
                "So far {card} is winning. You can beat it, but need not.", card=card_name(card)
            )
        case "follow" if card:
            return _("So far {card} is winning. You cannot beat it.", card=card_name(card))
        case "discard" if card:
            return _(
                "Only {suit} can win this trick, so give up a card you can spare.",
                suit=suit_name(card.suit),
            )
    return _("Only the last trick scores: keep a card that can win it.")
