"""Two bots play a match with the real protocol, on this machine:  python examples/two_seats.py"""

import tempfile
from pathlib import Path

import trio

from spar_clients import BotPlayer, load_rules
from spar_node import Home, Opened, join_table, open_table


def highest(view):
    return max(view.legal, key=lambda card: card.rank)


async def guest(opened, home):
    async with BotPlayer("steady") as player:
        await join_table(player, opened.code, at=opened.address, name="Kofi", home=home)


async def main(folder):
    # Each seat needs a key of its own, so each gets a home. Without one, yours is used.
    async with trio.open_nursery() as nursery:

        class Host(BotPlayer):
            def notice(self, event):
                super().notice(event)
                if isinstance(event, Opened):
                    nursery.start_soon(guest, event, Home(folder / "kofi"))

        async with Host(highest) as player:
            result = await open_table(
                player,
                players=2,
                rules=load_rules("spar"),
                name="Ama",
                listen="127.0.0.1:0",
                announce=False,
                home=Home(folder / "ama"),
            )
    print(f"{result.status}: {result.winner} wins, {dict(result.totals)}")


with tempfile.TemporaryDirectory() as temporary:
    trio.run(main, Path(temporary))
