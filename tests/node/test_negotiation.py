"""Which version a table runs, and who is told whose program is the older."""

import pytest
import trio

from spar_node import Lobby, Notice, Offer, Unreachable
from spar_protocol import BadInput
from tests.node.party import BY_LAST_TRICK, finish

pytestmark = pytest.mark.usefixtures("voters")
OLDER = "older-programs-at-the-table"


def told(person):
    """The version of each set of terms, and before it the players who were named for it."""
    return [
        event.protocol if isinstance(event, Offer) else event.values["players"]
        for event in person.events
        if isinstance(event, Offer) or (isinstance(event, Notice) and event.code == OLDER)
    ]


@pytest.mark.parametrize(
    ("insisted", "expected"),
    [
        ((None, None, None), [[2], [2], [2]]),
        ((2, None, 2), [[2], [2], [2]]),
        ((1, None, None), [[1], [("Ama",), 1], [("Ama",), 1]]),
        ((None, 1, None), [[("Kofi",), 1], [1], [("Kofi",), 1]]),
        ((None, 1, 1), [[("Kofi", "Esi"), 1], [1], [1]]),
        ((1, 1, None), [[1], [1], [("Ama",), 1]]),
    ],
)
async def test_a_table_runs_the_highest_version_that_all_speak(party, clock, insisted, expected):
    ama = party.open(3, protocol=insisted[0])
    kofi = await party.join(ama, "Kofi", protocol=insisted[1])
    await kofi.expect(Lobby)
    people = ama, kofi, await party.join(ama, "Esi", protocol=insisted[2])
    assert (await finish(*people)).protocol == expected[0][-1]
    assert list(map(told, people)) == expected


@pytest.mark.parametrize(
    "option",
    [{"protocol": 2}, {"payout": "points"}, {"hands": 0}, {"absence": "wait"}, {"patience": 30}],
    ids=lambda option: next(iter(option)),
)
async def test_an_option_that_was_asked_for_turns_an_older_joiner_away(party, clock, option):
    ama = party.open(rules=BY_LAST_TRICK, **option)
    error = await (await party.join(ama, "Kofi", protocol=1)).end()
    assert isinstance(error, Unreachable)
    assert (error.code, error.values) == ("other-protocol-version", {"theirs": 2, "ours": 1})
    assert ama.all(Lobby)[-1].players == ("Ama",)
    if "protocol" not in option:
        assert isinstance(
            await party.open(rules=BY_LAST_TRICK, protocol=1, **option).end(), BadInput
        )


async def test_a_joiner_that_insists_on_version_2_is_refused_by_version_1(party, clock):
    error = await (await party.join(party.open(protocol=1), "Kofi", protocol=2)).end()
    assert (error.code, error.values) == ("other-protocol-version", {"theirs": 1, "ours": 2})


async def test_a_joiner_that_insists_on_version_2_signs_nothing_older(party, clock):
    ama = party.open(3)
    kofi = await party.join(ama, "Kofi", protocol=2)
    await party.join(ama, "Esi", protocol=1)
    error = await kofi.end()
    assert (error.code, error.values) == ("other-protocol-version", {"theirs": 1, "ours": 2})
    assert kofi.all(Offer) == kofi.home.unfinished() == []


async def test_a_lobby_goes_back_to_version_2_when_the_older_guest_leaves(party, clock):
    ama = party.open(3)
    kofi = await party.join(ama, "Kofi")
    esi = await party.join(ama, "Esi", protocol=1, accepts=None)
    await ama.expect(Lobby, lambda lobby: lobby.deciding == ("Esi",))
    await esi.kill()
    await trio.sleep(1)
    yaw = await party.join(ama, "Yaw")
    assert (await finish(ama, kofi, yaw)).protocol == 2
    assert told(ama) == told(kofi) == [("Esi",), 1, 2]
    assert told(yaw) == [2]
