"""Bad timing on purpose: a last card that is held back, and a node that hears nothing."""

from collections import defaultdict

import trio

from spar_node import PlayAgain, read_record
from spar_node.table.playing import Table
from spar_protocol import Played, Result
from spar_protocol.effects import Send
from tests.node.party import PATIENCE, SMALL, Person

TIMEOUT = 4


class Stage:
    """Reaches into the nodes of a `Party`."""

    def __init__(self, party, monkeypatch):
        self.party = party
        self.tables = {}
        """By person, the table that it sits at now."""
        self.muted = {}
        """By person, the frames that it would have sent."""
        self.last_card = trio.Event()
        """Set it to let the slow player play."""
        self._slow, self._found = None, trio.Event()
        self._last = None
        self._deaf = {}
        choose, carry_out = Person.choose, Table.carry_out

        async def choose_slowly(person, view):
            if len(person.all(Played)) == self._last and not self._slow:
                self._slow = person
                self._found.set()
                await self.last_card.wait()
            return await choose(person, view)

        async def carry_out_unless_muted(table, effect):
            person = table.node.player
            self.tables[person] = table
            if isinstance(effect, Send) and person in self.muted:
                self.muted[person].append(effect.frame)
            else:
                await carry_out(table, effect)

        monkeypatch.setattr(Person, "choose", choose_slowly)
        monkeypatch.setattr(Table, "carry_out", carry_out_unless_muted)
        for name in ("link_up", "receive", "link_down"):
            monkeypatch.setattr(Table, name, self._once_hearing(getattr(Table, name)))

    def _once_hearing(self, method):
        async def delayed(table, *arguments):
            if table.node.player in self._deaf:
                await self._deaf[table.node.player].wait()
            await method(table, *arguments)

        return delayed

    def deafen(self, person):
        """What comes for it waits until the event that is returned is set."""
        self._deaf[person] = trio.Event()
        return self._deaf[person]

    async def up_to_the_last_card(self, **terms):
        """Three seats, first the one that holds back the first hand's last card."""
        self._last = 3 * SMALL.cards - 1
        people = await self.party.table(3, held=False, stake=10, **terms)
        with trio.fail_after(PATIENCE):
            await self._found.wait()
        for person in people:
            await person.expect(Played, times=self._last)
        return sorted(people, key=lambda person: person is not self._slow)

    async def stalled_on_the_last_card(self, hands):
        """As above, once the other two are asked to play on. Each answers twice by `say`."""
        slow, *others = await self.up_to_the_last_card(
            hands=hands, timeout=TIMEOUT, again=[None, None]
        )
        for person in others:
            assert not (await person.expect(PlayAgain)).rematch
        return slow, *others

    def send(self, sender, receiver, frame):
        self.tables[sender]._links[self.tables[receiver].start.seat].send(frame)


def name(person):
    return person.home.path.name


def verified(record):
    *_, result = read_record(record)
    return result


def standing(result):
    return result.table, result.hands, result.totals, result.winner


def hands_on_record(*people):
    """How many hands all their records hold between them. They must agree on each table."""
    tables = defaultdict(list)
    for person in people:
        told = {result.table: standing(result) for result in person.all(Result)}
        for past in person.home.history():
            checked = standing(verified(past["record"]))
            assert checked == (past["table"], past["hands"], past["totals"], past["winner"])
            assert checked == told.get(past["table"], checked)
            tables[past["table"]].append(checked)
    assert all(each == first for first, *rest in tables.values() for each in rest), tables
    return sum(hands for (_, hands, _, _), *_ in tables.values())


def journals(person):
    return sorted(path.name for path in (person.home.path / "tables").iterdir())
