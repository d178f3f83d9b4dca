"""The table that follows another: a rematch, or playing on (specs/lobby.md, Playing again)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from spar_protocol.match.terms import Terms
from spar_protocol.table.log import Log


@dataclass(frozen=True)
class Lineage:
    """What a seat remembers of the tables before this one. Version 1's terms hold none of it."""

    parent: str | None = None
    """The id of the last table that began. None at a first table."""
    parent_stalled: bool = False
    """If so, the parent can be resumed, but only as long as no later table has begun."""
    rematch: bool = False
    first_hands: int | None = None
    """The `hands` of the first table, which a rematch is played for."""
    fallback_hands: int | None = None
    """The `hands` that a node which remembers no first table has written in these terms."""
    departed: Mapping[str, int] = field(default_factory=dict)
    accepted: bool = True
    """False if these are not the members or terms that our player said yes to."""


@dataclass(frozen=True)
class Successor:
    terms: Terms
    secret: bytes = field(repr=False)
    lineage: Lineage

    def fallback(self) -> "Successor | None":
        """The same table as a node with no memory of the first one has made it, if that differs."""
        hands = self.lineage.fallback_hands
        if hands is None or hands == self.terms.hands:
            return None
        lineage = replace(self.lineage, fallback_hands=None, accepted=False)
        return Successor(replace(self.terms, hands=hands), self.secret, lineage)


def company(terms: Terms, seats: Iterable[int]) -> list[int]:
    """A bot goes only where its runner does."""
    present = {None, *seats}
    return [s for s in terms.seats if s in present and terms.members[s].runner in present]


def is_rematch(log: Log, lineage: Lineage) -> bool:
    return log.match.tally.decided if log.agreed else lineage.rematch


def successor(
    log: Log, lineage: Lineage, nonces: Mapping[int, bytes], secret: bytes, accepted: bool
) -> Successor:
    """The next table, for the seats in `nonces`."""
    terms, tally = log.terms, log.match.tally
    lineage = replace(lineage, accepted=accepted, first_hands=lineage.first_hands or terms.hands)
    if log.agreed or not lineage.parent:
        lineage = replace(
            lineage,
            parent=terms.table.hex(),
            parent_stalled=not log.ended,
            rematch=tally.decided,
            fallback_hands=terms.hands if tally.decided else None,
        )
    if tally.decided:
        hands, totals = lineage.first_hands or 0, (0,) * len(tally.totals)
        lineage = replace(lineage, departed={})
    else:
        hands, totals = terms.hands and terms.hands - tally.hands, tally.totals
        gone = {terms.members[s].name: totals[s] for s in terms.seats if s not in nonces}
        lineage = replace(lineage, departed={**lineage.departed, **gone})
    seats = sorted(nonces)
    renumbered: dict[int | None, int] = {old: new for new, old in enumerate(seats)}
    members = tuple(
        terms.members[seat]._replace(
            nonce=nonces[seat],
            opening=totals[seat],
            runner=renumbered.get(terms.members[seat].runner),
        )
        for seat in seats
    )
    return Successor(replace(terms, members=members, hands=hands, dealer=None), secret, lineage)
