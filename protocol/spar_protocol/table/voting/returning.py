"""Coming back to a later table, from both sides (specs/leaving.md, Coming back)."""

from spar_protocol import limits
from spar_protocol.errors import Malformed
from spar_protocol.match.secrets import nonce_of
from spar_protocol.match.terms import Terms
from spar_protocol.table.log import Log
from spar_protocol.table.successor import Lineage, Successor
from spar_protocol.versions import read_terms
from spar_protocol.wire.voting import Elsewhere, Knock


class Callers:
    """The former members who have asked us for a seat, and whether our player will have them."""

    def __init__(self, terms: Terms) -> None:
        seated = [member.key for member in terms.members]
        gone = terms.parent.gone if terms.parent else ()
        self.names = {
            each.key: each.name for each in gone if each.welcome and each.key not in seated
        }
        self.admitted: dict[str, bool] = {}
        self._knocks: dict[bytes, tuple[bytes, float]] = {}

    def knock(self, key: bytes, nonce: bytes, now: float) -> None:
        if key in self.names:
            self._knocks[key] = nonce, now

    def unanswered(self) -> str | None:
        for key in self._knocks:
            if self.names[key] not in self.admitted:
                return self.names[key]
        return None

    def waiting(self, now: float) -> dict[bytes, bytes]:
        """Those whom we admit and who are still there: their nonces, by key."""
        return {
            key: nonce
            for key, (nonce, when) in self._knocks.items()
            if self.admitted.get(self.names[key]) and now - when <= limits.KNOCK
        }


class Comeback:
    """Our own wait for a seat. We keep calling the old table, whose players say where they are."""

    def __init__(self, log: Log, me: int, secret: bytes, now: float) -> None:
        self._log, self._me, self._secret = log, me, secret
        self.knock = Knock(nonce_of(secret))
        self._began = self.heard = now

    def is_hopeless(self, now: float) -> bool:
        return now - self.heard >= limits.CONTACT or now - self._began >= limits.LOBBY

    def seat_at(self, elsewhere: Elsewhere) -> Successor | None:
        """The table that they sit at, if it has a seat for us."""
        old, terms = self._log.terms, read_terms(elsewhere.terms)
        me = old.members[self._me]
        ours = [m for m in terms.members if m[:3] == (me.name, me.key, self.knock.nonce)]
        if not ours:
            return None
        tally, earlier = self._log.tally, old.parent.gone if old.parent else ()
        # If we came back to a table at which no hand counts, our entry from before it stands.
        standing = (each.total for each in earlier if each.key == me.key and not tally.hands)
        total = next(standing, tally.totals[self._me])
        gone = [each for each in terms.parent.gone if each.key == me.key] if terms.parent else []
        if terms.version is not old.version or not gone or gone[0].total != total:
            raise Malformed(code="terms-misstate-your-total")
        if ours[0].opening != total * gone[0].carried or ours[0].runner is not None:
            raise Malformed(code="terms-misstate-your-total")
        lineage = Lineage(old.table.hex(), rematch=not gone[0].carried, accepted=False)
        return Successor(terms, self._secret, lineage)
