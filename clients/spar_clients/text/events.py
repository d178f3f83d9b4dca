"""The words inside events, and so the one way from an event to its JSON line."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from spar_clients.text.catalogue import ENGLISH, N_, speaking, translated
from spar_clients.text.errors import describe, filled
from spar_protocol import Event, Notice, Result, SparError

NOTICES: dict[str, str] = {
    "looking-for-the-table": N_("Looking for table {number} on this network..."),
    "table-cannot-be-announced": N_("This table cannot be announced: friends need --at."),
    "code-changed-after-wrong-guesses": N_("Too many wrong guesses, so the code has changed."),
    "number-was-taken": N_("Another table here has the number {number}, so the code has changed."),
    "number-is-shared": N_(
        "More than one machine answers to table {number}. If the words are right, add --at with "
        "the address on the opener's screen."
    ),
    "address-changed": N_("This machine's network has changed."),
    "fixed-address-is-gone": N_(
        "This machine no longer has the address {address}, so nobody can call it. Without "
        "--listen, Spar follows a change of network."
    ),
    "looking-for-the-opener-again": N_("The network has lost the opener. Looking again..."),
    "you-may-have-a-seat": N_("If this is the code of your unfinished table, type: spar resume"),
    "first-dealer-is-not-here": N_(
        "Nobody here is called {dealer}, so the first dealer is drawn by lot."
    ),
    "nobody-else-is-staying": N_("Nobody else is staying for another table."),
    "others-played-on-without-you": N_("The others played on without you."),
    "new-table-never-began": N_(
        "The new table never began: {players:and} did not sign its terms. The last result stands."
    ),
    "stalled-table-carries-on": N_("The stalled table has moved again, so play carries on."),
    "older-programs-at-the-table": N_(
        "This table uses an older protocol, because of the program of {players:and}."
    ),
    "no-later-table-came": N_(
        "You have no seat at a later table: {cause}. The last result stands."
    ),
    "you-sit-this-one-out": N_("The others have begun a table, and you sit this one out."),
    "latecomer-declined": N_("{by} said no, so {player} is not let in."),
    "latecomer-has-gone": N_("{player} is no longer waiting for a seat."),
    "door-closed": N_(
        "After {guesses} wrong codes, the code no longer lets anyone in. The game goes on."
    ),
    "cannot-propose-that": N_("That cannot be proposed: {cause}."),
    "proposal-not-understood": N_("You sit out what {player} proposes: {cause}."),
    "proposal-over-max-stake": N_(
        "One hand of what is proposed could cost {cost}, which is over --max-stake {most}."
    ),
}
REASONS: dict[str, str] = {
    "equivocation": N_("signed two different messages for one step"),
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
    "revoke": N_("did not follow suit, and did not prove that they could not"),
    "bad-ack": N_("signed a false winner or score"),
    "bad-audit": N_("revealed a seed that does not match what they did in the hand"),
    "after-goodbye": N_("signed a fold, and also something that the fold rules out"),
}


def notice_message(notice: Notice) -> str:
    with suppress(KeyError):
        return filled(NOTICES[notice.code], notice.values)
    return notice.message


def cheat_reason(cheat: Mapping[str, Any]) -> str:
    reason = REASONS.get(cheat.get("fault", ""))
    return translated(reason) if reason else str(cheat.get("reason", "?"))


def with_reason(cheat: Mapping[str, Any]) -> dict[str, Any]:
    return {**cheat, "reason": cheat_reason(cheat)}


def with_words(event: Event) -> Event:
    """The same event, with sentences where the node has only spelled out a code."""
    if isinstance(event, Notice):
        return replace(event, message=notice_message(event))
    if isinstance(event, Result) and event.cheat:
        return replace(event, cheat=with_reason(event.cheat))
    return event


def json_line(event: Event) -> dict[str, Any]:
    """The same in every language."""
    with speaking(ENGLISH):
        line = with_words(event).to_json()
        if isinstance(event, Notice):
            line["values"] = {name: _plain(value) for name, value in event.values.items()}
    return line


def _plain(value: object) -> object:
    if isinstance(value, SparError):
        return {"code": value.code, "message": describe(value)}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value
