"""Which hands of one table count, however many records of it there are."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spar_protocol.events import Played, Scored
from spar_protocol.match.terms import Terms
from spar_protocol.table.comparison import Testimony, compare, disputed_votes
from spar_protocol.table.log import Accepted, Log


class ScoreSheet(Testimony):
    """A checked record, with its totals hand by hand."""

    def __init__(self, name: str, log: Log, messages: Iterable[Accepted]) -> None:
        self.totals = [tuple(member.opening for member in log.terms.members)]
        """By seat: before the first hand, and after each that counts."""
        self.played_since: set[str] = set()
        """Who has played a card since the last certified hand."""
        super().__init__(name, log, self._noting(messages))
        self.certified = len(self.totals) - 1
        """How many hands every active seat has signed the score of. One more may count."""
        if self.result.hands > self.certified:
            self.totals.append(log.tally.totals)

    def _noting(self, messages: Iterable[Accepted]) -> Iterator[Accepted]:
        for accepted in messages:
            for event in accepted.events:
                if isinstance(event, Played):
                    self.played_since.add(event.player)
                elif isinstance(event, Scored):
                    self.totals.append(tuple(event.totals[name] for name in self.terms.names()))
                    self.played_since.clear()
            yield accepted

    @property
    def terms(self) -> Terms:
        return self.log.terms

    def change(self, start: int, end: int) -> dict[str, int]:
        """What each key won from after hand `start` to after hand `end`."""
        rows = zip(self.terms.members, self.totals[start], self.totals[end], strict=True)
        return {member.key.hex(): after - before for member, before, after in rows}


class Account(NamedTuple):
    """One table, as its records together tell of it."""

    sheet: ScoreSheet
    hands: int
    """How many of the sheet's hands count. If not all, the records disagree on the next."""
    conflict: bool


def account_of(sheets: Sequence[ScoreSheet]) -> Account:
    """A record can be cut short, and have more added. It cannot gain a certified hand."""
    _, backdated = disputed_votes(sheets)
    rivals = [each for each in sheets if each not in backdated] or list(sheets)
    certified = max(each.certified for each in rivals)
    rivals = sorted((each for each in rivals if each.certified == certified), key=_fullest_first)
    found = compare(rivals)
    if not found.conflict:
        rivals = [each for each in rivals if each.result.hands == rivals[0].result.hands]
    elif found.supported:
        rivals = [each for each in rivals if each.name == found.supported]
    hands = min(each.result.hands for each in rivals)
    while any(each.totals[: hands + 1] != rivals[0].totals[: hands + 1] for each in rivals):
        hands -= 1
    return Account(rivals[0], hands, compare(sheets).conflict)


def _fullest_first(sheet: ScoreSheet) -> tuple[int, int, bool, int, bool]:
    """Where one has a seat's fold and another a vote on it, the seat's own word is the better."""
    log = sheet.log
    return -sheet.result.hands, -log.step, not log.fault, len(sheet.result.voters), not log.ended
