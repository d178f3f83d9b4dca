"""Files of format version 1, which every later release must open. Never regenerate them.

The keys and secrets in tests/fixtures/version-1 come from a fixed seed and guard nothing.
"""

import shutil
import socket
from functools import partial
from pathlib import Path

import trio

from spar_clients import BotPlayer
from spar_node import Home, resume_table
from spar_protocol import Dealt

FIXTURES = Path(__file__).parent / "fixtures" / "version-1"


def test_the_record_verifies(command):
    ran = command("verify", FIXTURES / "match.spar", "--json")
    result = ran.lines[-1]
    assert (ran.status, result["winner"], result["totals"]) == (0, "Ama", {"Ama": 5, "Kofi": -5})
    assert result["table"] == "1d59205548721d91eaa190934f29755b1b5f4559de41964aa6920d8761c980c9"


async def test_the_unfinished_journals_play_on_with_the_same_keys_and_cards(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    ama, kofi = Home(tmp_path / "ama"), Home(tmp_path / "kofi")
    assert ama.key.hex() == "afe0e92d471494a0d333da065dd6944fab65ef594729534a009f2cddb2a35399"
    assert ama.saved().note["bot"] == "steady"
    assert [table["game"] for table in ama.history()] == ["sipa"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    cards, results = set(), []

    class Watching(BotPlayer):
        def notice(self, event):
            if isinstance(event, Dealt):
                cards.add(" ".join(map(str, event.cards)))

    async def resume(**where):
        async with Watching("steady") as player:
            results.append(await resume_table(player, **where))

    with trio.fail_after(60):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(partial(resume, home=ama, listen=address))
            nursery.start_soon(partial(resume, home=kofi, at=address))
    assert cards == {"8S QS AH JH 6S", "6D KD 9H 9C 7H"}
    assert [result.status for result in results] == ["finished"] * 2
    assert results[0].totals == results[1].totals
