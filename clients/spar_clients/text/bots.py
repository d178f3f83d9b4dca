"""What `spar bot check` finds, and how a bot's own output is quoted."""

from collections.abc import Mapping, Sequence

from spar_clients.text.catalogue import N_, _, ngettext, translated
from spar_protocol import printable

QUOTED_LINES = 12
_SOURCES = {
    "stdout": N_("stdout"),
    "stray": N_("stdout, not an answer"),
    "stderr": N_("stderr"),
    "raised": N_("raised"),
}
_FAILURES = {
    "start": N_("start"),
    "crash": N_("crash"),
    "timeout": N_("timeout"),
    "illegal": N_("illegal"),
    "stray-output": N_("stray-output"),
    "no-exit": N_("no-exit"),
}


def failure_kind(kind: str) -> str:
    return translated(_FAILURES.get(kind, kind))


def quoted(source: str, lines: Sequence[str]) -> list[str]:
    label = translated(_SOURCES[source])
    return [f"  {label} | {printable(line.expandtabs(4))}" for line in lines[-QUOTED_LINES:]]


def quotations(by_source: Mapping[str, Sequence[str]]) -> list[str]:
    """What the bot wrote or raised, and then advice for any `hints`."""
    lines = [line for key in _SOURCES for line in quoted(key, by_source.get(key, ()))]
    return lines + [line for cause in by_source.get("hints", ()) for line in _hint(cause)]


def _hint(cause: str) -> list[str]:
    """Why a file that works as a script failed as a bot."""
    if cause == "keyboard":
        return [
            _("A bot has no keyboard, so input() and breakpoint() cannot work in it."),
            _(
                "To debug it, use print(), which `spar bot check` shows, or run it in a script of "
                "your own: spar_clients.run_arena([choose, 'random'])"
            ),
        ]
    if cause == "main":
        return [_("A bot's file is imported, so the code under its __main__ test does not run.")]
    return []


def wrote_stray_lines(lines: Sequence[str]) -> str:
    return "\n".join([_("it wrote lines that are no answer"), *quoted("stdout", lines)])


def did_not_exit() -> str:
    return _("it was still running after its input had ended")


def advice(kind: str, exit_seconds: float) -> str:
    return {
        "start": _("It must start, and answer hello, before it can play."),
        "crash": _(
            "Mend the error above. A face-down card is null (None), a lead meets an empty "
            "trick, and a program must skip the types and keys that it does not know."
        ),
        "timeout": _("Answer each turn on one line, with its id, within its seconds, and flush."),
        "illegal": _("Play one of the legal cards. Return the card itself, not its position."),
        "stray-output": _("Standard output is for answers only: print the rest on standard error."),
        "no-exit": _("Exit within {seconds:g} s when standard input ends.", seconds=exit_seconds),
    }[kind]


def trial(game: str, hands: int, slowest_ms: float, kinds: Sequence[str]) -> str:
    figures = ngettext(
        "{n:3} hand, slowest move {ms:6.1f} ms",
        "{n:3} hands, slowest move {ms:6.1f} ms",
        hands,
        ms=slowest_ms,
    )
    return f"{game:13}{figures}  " + (", ".join(map(failure_kind, kinds)) or _("ok"))


def to_mend(message: str, advice: str) -> str:
    return "\n".join(["", message, _("To mend: {advice}", advice=advice)])


def ready(bot: str, standard_error: Sequence[str]) -> str:
    return "\n".join(
        [*quoted("stderr", standard_error), "", _("{bot} is ready to play.", bot=printable(bot))]
    )
