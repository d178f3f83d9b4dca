"""Views and events from the JSON that we wrote ourselves, for a hosted Python bot."""

import json
from functools import lru_cache
from typing import Any

from spar_protocol import (
    Card,
    Dealt,
    Event,
    Out,
    Play,
    Played,
    Result,
    Rules,
    Scored,
    Seated,
    Trick,
    TrickWon,
    View,
    Void,
)

GAME_EVENTS = (Seated, Dealt, Played, TrickWon, Scored, Out, Void, Result)
"""All that a bot is told. A node's other events hold such things as the table's code."""
_BY_NAME: dict[str, type[Event]] = {kind.event: kind for kind in GAME_EVENTS}


def view_from(data: dict[str, Any]) -> View:
    return View(
        rules=_rules(data["rules"]),
        players=tuple(data["players"]),
        seat=data["seat"],
        dealer=data["dealer"],
        turn=data["turn"],
        cards=_cards(data["cards"]),
        legal=_cards(data["legal"]),
        discarded=_cards(data["discarded"]),
        trick=_plays(data["trick"]),
        tricks=tuple(Trick(_plays(trick["plays"]), trick["winner"]) for trick in data["tricks"]),
        totals=tuple(data["totals"]),
        stake=data["stake"],
        payout=data["payout"],
        out=tuple((seat, at) for seat, at in data["out"]),
    )


def event_from(data: dict[str, Any]) -> Event:
    values = {key: _tupled(value) for key, value in data.items() if key not in ("type", "event")}
    for key, decode in (("card", Card.parse), ("cards", _cards), ("rules", _rules)):
        if written := data.get(key):
            values[key] = decode(written)
    return _BY_NAME[data["event"]](**values)


def _tupled(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tupled(item) for key, item in value.items()}
    return tuple(value) if isinstance(value, list) else value


def _cards(written: list[str]) -> tuple[Card, ...]:
    return tuple(map(Card.parse, written))


def _plays(written: list[dict[str, Any]]) -> tuple[Play, ...]:
    return tuple(Play(play["seat"], play["card"] and Card.parse(play["card"])) for play in written)


def _rules(data: dict[str, Any]) -> Rules:
    return _same_rules(json.dumps(data))


@lru_cache(maxsize=16)
def _same_rules(written: str) -> Rules:
    return Rules.from_json(json.loads(written))
