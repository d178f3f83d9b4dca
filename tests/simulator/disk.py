"""A journal in the real format, on a disk that forgets what was not synced."""

import io

from spar_protocol.table.journal import Chain, Start, magic, read_entry


class Disk:
    def __init__(self, start):
        self._chain = Chain()
        self._data = bytearray(magic(start.terms.version.number) + self._chain.frame(start.write()))
        self._safe = len(self._data)

    def append(self, entry):
        self._data += self._chain.frame(entry.write())

    def sync(self):
        self._safe = len(self._data)

    def lose_power(self, rng):
        """Any part of the unsynced tail may have landed, and zeros may stand for the rest."""
        size = len(self._data)
        landed = rng.choice((self._safe, size, rng.randint(self._safe, size)))
        self._data[landed:] = bytes(rng.choice((0, size - landed)))

    def entries(self):
        _, *rest = Chain().read(io.BytesIO(self._data))
        return map(read_entry, rest)

    def reopen(self):
        """As the node does: read it all, and cut off a torn end."""
        self._chain = Chain()
        first, *rest = self._chain.read(io.BytesIO(self._data))
        del self._data[self._chain.length :]
        self.sync()
        return Start.read(first), [read_entry(data) for data in rest]


class Table:
    """One seat at one table: its journal, and what its node has done with it."""

    def __init__(self, booking, seat, lineage):
        terms = self.terms = booking.terms
        self.id, self.seat, self.lineage = terms.table, seat, lineage
        self.keys = [member.key for member in terms.members]
        self.disk = Disk(Start(terms, seat, booking.secret, booking.link_key, b"{}"))
        self.is_first = lineage.parent is None
        self.state = "unfinished"
        """Or `aside`, or `erased`."""
        self.sitting = self.result = self.record = None
        self.sat = self.stopped = self.closed = None
        """When the node last sat down, first told a result, and last hung up."""
        self.notices = []
        self.knocked = False
        """Whether its node came to it as a caller."""
