"""The arena's report."""

from collections.abc import Mapping, Sequence

from spar_clients.text.bots import failure_kind, quoted
from spar_clients.text.catalogue import _, ngettext
from spar_clients.text.phrases import game_title
from spar_protocol import Rules, printable

Interval = tuple[float, float, float]
"""Mean, low and high."""


def progress_label(matches: bool) -> str:
    return _("matches") if matches else _("hands")


def games(number: int, matches: bool) -> str:
    if matches:
        return ngettext("{n} match", "{n} matches", number)
    return ngettext("{n} hand", "{n} hands", number)


def heading(rules: Rules, seed: int, number: int, seats: int, matches: bool) -> list[str]:
    return [
        _(
            "{game}, seed {seed}: {hands}, {replays}",
            game=game_title(rules),
            seed=seed,
            hands=games(number, matches),
            replays=ngettext("each deal played {n} time", "each deal played {n} times", seats),
        ),
        _("In brackets: 95% intervals."),
    ]


def estimates(win_rate: Interval, points: Interval, lead: Interval, matches: bool) -> list[str]:
    def row(label: str, interval: Interval, form: str) -> str:
        mean, low, high = (format(value, form) for value in interval)
        return _row(label, mean, _("({low} to {high})", low=low, high=high))

    return [
        row(_("matches won") if matches else _("hands won"), win_rate, ".1%"),
        row(_("points a match") if matches else _("points a hand"), points, ".2f"),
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


def match_verdict(clear_winner: str | None) -> str:
    if clear_winner is None:
        return _("Too close to call: more --matches would narrow the intervals.")
    return _("{bot} wins more than its share of matches.", bot=printable(clear_winner))


def failed(bot: str, times: int, played: int, matches: bool) -> str:
    return _(
        "{bot} failed in {times} of {games}.",
        bot=printable(bot),
        times=times,
        games=games(played, matches),
    )


def no_verdict() -> str:
    return _("A failure scores nothing, so these figures do not show who plays better.")


def stray_output(bot: str, lines: Sequence[str]) -> list[str]:
    advice = _("bot {bot} should print debug text on standard error:", bot=printable(bot))
    return [advice, *quoted("stray", lines)]


def stopped_early() -> str:
    return _("Stopped early: a bot failed hand after hand. `spar bot check BOT` says what to mend.")


def _row(label: str, figure: str, note: str = "") -> str:
    return f"  {label:14} {figure:>6}  {note}".rstrip()
