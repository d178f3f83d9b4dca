"""A moment in the past, as a person writes it after `--since`."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from spar_clients.reading.pasted import plain
from spar_clients.text.errors import bad_input

_MAX_LENGTH = 64
_UNITS = {
    timedelta(seconds=1): "s|secs?|seconde?s?",
    timedelta(minutes=1): "m|mins?|minutes?",
    timedelta(hours=1): "h|hours?|heures?",
    timedelta(days=1): "d|days?|j|jours?",
    timedelta(weeks=1): "w|weeks?|semaines?",
}
_DAYS_BACK = {"today": 0, "aujourd'hui": 0, "yesterday": 1, "hier": 1}


def read_moment(written: str, now: datetime) -> datetime | None:
    """None for `all`. Dates and times of day are local, unless they name a zone."""
    text = plain(written[: _MAX_LENGTH + 1]).strip().lower().replace("’", "'")
    if text in ("all", "tout"):
        return None
    with suppress(ValueError, OverflowError, OSError):
        if len(written) <= _MAX_LENGTH:
            moment = _moment(text, now.astimezone()).astimezone()
            if moment > now:
                raise bad_input("since-is-in-the-future", given=written)
            return moment
    raise bad_input("unreadable-since", given=written)


def _moment(text: str, now: datetime) -> datetime:
    for unit, words in _UNITS.items():
        if found := re.fullmatch(rf"(\d+(?:\.\d+)?) ?(?:{words})(?: ago)?", text):
            return now - float(found[1]) * unit
    # With no zone, a step back over a change of the clocks keeps the time of day.
    clock = now.replace(tzinfo=None)
    midnight = clock.replace(hour=0, minute=0, second=0, microsecond=0)
    if text in _DAYS_BACK:
        return midnight - timedelta(days=_DAYS_BACK[text])
    if found := re.fullmatch(r"(\d\d?)[:h](\d\d)", text):
        today = midnight.replace(hour=int(found[1]), minute=int(found[2]))
        return today if today <= clock else today - timedelta(days=1)
    return datetime.fromisoformat(text.upper())
