"""The ways in which a signed message can be a lie (specs/faults.md)."""

from dataclasses import dataclass

from spar_protocol.wire.frames import Fork
from spar_protocol.wire.signed import Message

REASONS = {
    "equivocation": "signed two different messages for one step",
    "out-of-turn": "spoke in a step that was not theirs",
    "wrong-kind": "sent the wrong kind of message for the step",
    "bad-payload": "signed a message that is not well formed",
    "bad-commitment": "revealed a value other than the one they had committed to",
    "bad-key": "offered a hand key without proving that they know its secret",
    "bad-shuffle": "did not prove that their shuffle kept the same cards",
    "bad-share": "gave a false share for someone's card",
    "bad-slot": "played from a place in the deck that is not theirs, or was already played",
    "wrong-face": "played a card face up that must go face down, or the other way round",
    "not-held": "played a card that they do not hold",
    "revoke": "did not follow suit, and did not prove that they could not",
    "bad-ack": "signed a false winner or score",
    "bad-audit": "revealed a seed that does not match what they did in the hand",
}


class Lie(Exception):
    """Raised by a check, with one of the classes above. It never leaves the Log."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Lie(fault)


@dataclass(frozen=True)
class Fault:
    kind: str
    evidence: Message | Fork
    """A message proves the fault together with the log that its `prev` names."""

    @property
    def message(self) -> Message:
        return self.evidence.first if isinstance(self.evidence, Fork) else self.evidence
