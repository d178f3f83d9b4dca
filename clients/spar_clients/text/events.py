"""The words inside events, and so the one way from an event to its JSON line."""

from collections.abc import Mapping
from typing import Any

from spar_node import Notice
from spar_protocol import Event, Result


def notice_message(notice: Notice) -> str:
    return notice.message


def cheat_reason(cheat: Mapping[str, Any]) -> str:
    return str(cheat.get("reason", "?"))


def json_line(event: Event) -> dict[str, Any]:
    line = event.to_json()
    if isinstance(event, Notice):
        line["message"] = notice_message(event)
    elif isinstance(event, Result) and event.cheat:
        line["cheat"]["reason"] = cheat_reason(event.cheat)
    return line
