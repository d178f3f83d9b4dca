"""How house rules differ from the game that they are based on."""

from spar_clients.text.catalogue import _
from spar_clients.text.phrases import card_name, listed
from spar_clients.text.signs import rank_sign
from spar_protocol import PRESETS, Rules


def differences(rules: Rules) -> list[str]:
    """From the game of the same name. Rules do not keep their base, so else from the nearest."""
    if rules.title == rules.name:
        return []
    bases = [PRESETS[rules.name]] if rules.name in PRESETS else PRESETS.values()
    base = min(bases, key=lambda each: len(_changes(rules, each)))
    if changes := _changes(rules, base):
        return [_("What differs from {game}:", game=base.name), *changes]
    return [_("The rules are those of {game}.", game=base.name)]


def _changes(rules: Rules, base: Rules) -> list[str]:
    usual = _options(base)
    return [
        "  " + _("{option}: {value} (instead of {usual})", option=o, value=value, usual=usual[o])
        for o, value in _options(rules).items()
        if value != usual[o]
    ]


def _options(rules: Rules) -> dict[str, str]:
    words = {
        "clockwise": _("clockwise"),
        "counter-clockwise": _("counter-clockwise"),
        "dealer": _("the dealer"),
        "next": _("the next player"),
        "rotate": _("the next player"),
        "winner": _("the hand's winner"),
        "up": _("face up"),
        "down": _("face down"),
        "every-trick": _("every trick"),
        "last-trick": _("last trick"),
    }
    without = listed(map(card_name, rules.without)) if rules.without else _("nothing")
    bonus = ", ".join(f"{rank_sign(rank)}={worth}" for rank, worth in rules.bonus)
    return {
        _("Ranks"): " ".join(map(rank_sign, rules.ranks)),
        _("Taken out of the pack"): without,
        _("Cards in a hand"): str(rules.cards),
        _("Turns"): words[rules.direction],
        _("First to get cards"): words[rules.first_card],
        _("Next dealer"): words[rules.next_dealer],
        _("Cards that do not follow suit"): words[rules.discards],
        _("What scores"): words[rules.scoring],
        _("Points for winning with a rank"): bonus or _("no bonus"),
        _("Closing tricks that add up"): str(rules.run),
        _("Points that win the match"): str(rules.target),
    }
