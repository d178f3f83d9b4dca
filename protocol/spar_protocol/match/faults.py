"""The ways in which a signed message can be a lie (specs/faults.md)."""

from dataclasses import dataclass

from spar_protocol.wire.frames import Fork
from spar_protocol.wire.signed import Message, Signed
from spar_protocol.wire.voting import Conflict

FAULTS = (
    *("equivocation", "out-of-turn", "wrong-kind", "bad-payload", "bad-commitment", "bad-key"),
    *("bad-shuffle", "bad-share", "bad-slot", "wrong-face", "not-held", "revoke", "bad-ack"),
    *("bad-audit", "after-goodbye"),
)


class Lie(Exception):
    """Raised by a check, with one of `FAULTS`. It never leaves the Log."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Lie(fault)


@dataclass(frozen=True)
class Fault:
    kind: str
    evidence: Message | Fork | Conflict
    """A message proves the fault together with the log that its `prev` names."""

    @property
    def message(self) -> Signed:
        return self.evidence if isinstance(self.evidence, Message) else self.evidence.first
