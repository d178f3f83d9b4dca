"""The arena's report."""

from collections.abc import Mapping, Sequence

from spar_clients.text.bots import failure_kind, quoted
from spar_clients.text.catalogue import _, ngettext
from spar_clients.text.phrases import game_title
from spar_protocol import Rules, printable

Interval = tuple[float, float, float]
"""Mean, low and high."""


def progress_label() -> str:
    return _("hands")


def heading(rules: Rules, seed: int, hands: int, seats: int) -> list[str]:
    return [
        _(
            "{game}, seed {seed}: {hands}, {replays}",
            game=game_title(rules),
            seed=seed,
            hands=ngettext("{n} hand", "{n} hands", hands),
            replays=ngettext("each deal played {n} time", "each deal played {n} times", seats),
        ),
        _("In brackets: 95% intervals."),
    ]


def estimates(win_rate: Interval, points: Interval, lead: Interval) -> list[str]:
    def row(label: str, interval: Interval, form: str) -> str:
        mean, low, high = (format(value, form) for value in interval)
        return _row(label, mean, _("({low} to {high})", low=low, high=high))

    return [
        row(_("hands won"), win_rate, ".1%"),
        row(_("points a hand"), points, ".2f"),
        row(_("lead in points"), lead, "+.2f"),
    ]


def conduct(mean_ms: float, max_ms: float, failures: Mapping[str, int]) -> list[str]:
    failed = ", ".join(f"{times} {failure_kind(kind)}" for kind, times in failures.items() if times)
    return [
        _row(_("ms a move"), f"{mean_ms:.2f}", _("slowest {ms:.1f}", ms=max_ms)),
        _row(_("failures"), failed or _("none")),
    ]


def verdict(clear_winner: str | None, seats: int) -> str:
    if clear_winner is None:
        return _("Too close to call: more --hands would narrow the intervals.")
    if seats == 2:
        return _("{bot} scores more than the other bot.", bot=printable(clear_winner))
    return _("{bot} scores more than the others' average.", bot=printable(clear_winner))


def stray_output(bot: str, lines: Sequence[str]) -> list[str]:
    advice = _("bot {bot} should print debug text on standard error:", bot=printable(bot))
    return [advice, *quoted("stray", lines)]


def stopped_early() -> str:
    return _("Stopped early: a bot failed hand after hand. `spar bot check BOT` says what to mend.")


def _row(label: str, figure: str, note: str = "") -> str:
    return f"  {label:14} {figure:>6}  {note}".rstrip()
